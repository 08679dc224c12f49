"""One run as a floor plan."""

import math
from functools import lru_cache

import numpy as np
import shapely

from scorer.atlas.axes import axes
from scorer.atlas.lettering import Lettering
from scorer.atlas.shapes import Label, Shape, Viewport, dot, line, rect
from scorer.metrics.answers import given_box
from scorer.metrics.object_accuracy import claims
from scorer.reporting.corpus import READINGS, ReadingName, reading_of
from scorer.reporting.run_report import ended_short
from scorer.rules.constraints import ConstraintMark, tolerance
from scorer.rules.scenes import FLOORS_AND_CEILINGS, Scene
from scorer.rules.targets import GateTarget, Ids, Target, is_about_rooms, sample, target_for
from scorer.runs import Run
from scorer.tasks import Role, Score
from sightline.bags.run_folder import RunInfo
from sightline.geometry import Array, Point
from sightline.instruction import Constraint
from sightline.language.labels import label_fits
from sightline.truth.scene import Box

Size = tuple[int, int]
# In pixels. A phone has a plan of its own, since a wide one's lettering would shrink with it.
SIZES: dict[str, Size] = {"wide": (680, 520), "narrow": (380, 340)}
MARGIN_M = 1.9  # room for a ring
OVERHEAD_M = 1.9  # lamps and beams above this would hide the floor
MOST_GATES = 12  # any two instances make a gate, and hundreds would hide the plan
TICK, CROSS = "\u2713", "\u2717"
BELOW = ("no_go",)
LAYERS = ("ring", "keep_out", "rival", "candidate", "pinned", "rival_gate", "gate", "barred_gate")
LAYERS_ABOVE = ("answer", "believed_zone", "reference", "driven", "view", "route", "leader")


@lru_cache(maxsize=64)
def ground(scene: Scene) -> tuple[Shape, ...]:
    """Furniture and walls. An annotation's walls bound whole rooms, so only solid ones show."""
    hidden = (*FLOORS_AND_CEILINGS, "wall")
    furniture = [
        rect("furniture", box)
        for box in scene.world or scene.boxes.values()
        if box.bottom < OVERHEAD_M and not any(label_fits(box.label, noun) for noun in hidden)
    ]
    rooms = [rect("room", room) for room in scene.regions.values()]
    return (*rooms, *furniture, *(rect("wall", box) for box in scene.walls))


def depth(shape: Shape) -> int:
    """Shapes are drawn in rising order of this."""
    order = (*BELOW, *LAYERS, *LAYERS_ABOVE)
    if shape.style in order:
        return order.index(shape.style)
    return len(order) + isinstance(shape, Label) + (shape.style in ("met", "missed"))


class RunPlan:
    """Tags keep their places through all of `scores`, so that a slider does not shake them."""

    def __init__(self, run: Run, scores: list[Score], size: Size = SIZES["wide"]) -> None:
        self._task = task = run.task
        self._roles, self._rooms = _roles(run, rooms=False), _roles(run, rooms=True)
        paths = [p[:, :2] for p in (run.trajectory.points, task.reference) if p is not None]
        self._start = (float(paths[0][0, 0]), float(paths[0][0, 1]))
        mistaken = {n: c.position[:2] for n, c in claims(run).items() if c.position and not c.right}
        self.view = fit(
            np.vstack(
                [*paths, *(box.corners for box in self._roles | self._rooms), *mistaken.values()]
            ),
            size,
        )
        self._lettering = Lettering(self.view)
        self._marks: dict[tuple[tuple[bool, Point, str, int], ...], list[Shape]] = {}
        for path, cost in zip(paths, (9.0, 3.0), strict=False):
            self._lettering.reserve(spaced(path, 10 / self.view.scale), (4, 4), cost)
        for box in self._roles:
            half = np.ptp(box.corners, axis=0) * self.view.scale / 2
            self._lettering.reserve(np.array(box.center[:2]), (half[0] + 1, half[1] + 1), 120.0)
        for gate in (t for n, pin in enumerate(task.pins or ()) for t in self._targets(n, pin)):
            if isinstance(gate, GateTarget):
                self._lettering.reserve(np.linspace(*gate.ends, 8), (4, 4), 15.0)
        readings = (reading_of(score, name) for score in scores for name in READINGS)
        spots = {mark.at for reading in readings if reading for mark in reading.marks if mark.at}
        self._lettering.reserve(np.array([*sorted(spots), paths[0][0], paths[0][-1]]), (10, 10))
        self._fixed = [
            *axes(self.view, self._lettering),
            *path_shapes(paths[0], task.reference, self.view),
            *self._boxes(),
        ]
        for index, at in mistaken.items():
            tag = self._lettering.place("mistaken", f"{index + 1} took this", at)
            self._fixed += [dot("mistaken", at), *tag]
        self._fixed += self._room_names() + answer_shapes(run.info, self._lettering)
        self._fixed += no_go_shapes(run.info, self.view, self._lettering)

    def shapes(self, score: Score, name: ReadingName) -> list[Shape]:
        """All but the ground, in the order to draw it."""
        shapes = list(self._fixed)
        if reading := reading_of(score, name):
            for index, mark in enumerate(reading.marks):
                shapes += self._limits(index, mark, score.tau, name)
            shapes += self._marked(reading.marks)
        return sorted(dict.fromkeys(shapes), key=depth)

    def _boxes(self) -> list[Shape]:
        shapes: list[Shape] = []
        for box, role in sorted(self._roles.items(), key=lambda item: item[1] != "pinned"):
            shapes += [rect(role, box), *self._tag(box, role)]
        return shapes

    def _room_names(self) -> list[Shape]:
        """Every room whose middle is in view is named, with no leader: it is not a point."""
        shapes: list[Shape] = []
        for room in self._task.scene.regions.values():
            x, y = self.view.to_pixels(np.array(room.center[:2]))
            if room in self._rooms:
                shapes += self._tag(room, self._rooms[room])[1:]
            elif 0 < x < self.view.width and 0 < y < self.view.height:
                shapes += self._lettering.place("room_tag", room.label, room.center[:2])[1:]
        return shapes

    def _tag(self, box: Box, role: Role) -> list[Shape]:
        text = f"{box.label} {box.id}" + ("" if role == "candidate" else f" \u00b7 {role}")
        return self._lettering.place(f"{role}_tag", text, box.center[:2])

    def _targets(self, index: int, pin: tuple[Ids, ...]) -> list[Target]:
        constraint = self._task.instruction.constraints[index]
        return [target_for(constraint, ids, self._task.scene, self._start) for ids in pin]

    def _limits(
        self, index: int, mark: ConstraintMark, tau: float, name: ReadingName
    ) -> list[Shape]:
        """The rings or gates that count on this reading."""
        task = self._task
        constraint = task.instruction.constraints[index]
        kind = constraint.kind
        pinned = task.pins[index] if task.pins else ()
        things = self._targets(index, pinned if name == "strict" else task.candidates[index])
        style = "keep_out" if kind == "avoid_near" else "ring"
        shapes: list[Shape] = [
            rect(style, t.box, tolerance(kind, t, tau, constraint.through))
            for t in things
            if not isinstance(t, GateTarget)
        ]
        main = {frozenset(ids) for ids in (*pinned, mark.ids)}
        gates = [thing for thing in things if isinstance(thing, GateTarget)]
        gates.sort(key=lambda gate: (frozenset(gate.ids) not in main, math.dist(*gate.ends)))
        for gate in gates[:MOST_GATES]:
            style = "gate" if frozenset(gate.ids) in main else "rival_gate"
            shapes.append(line("barred_gate" if kind == "avoid_between" else style, gate.ends))
        return shapes

    def _caption(self, mark: ConstraintMark, constraint: Constraint, number: int) -> str:
        ended = ended_short(mark, self._task, number - 1)
        return f"{'ended ' * ended}{_caption(mark, constraint)}"

    def _marked(self, marks: tuple[ConstraintMark, ...]) -> list[Shape]:
        numbered = enumerate(zip(marks, self._task.instruction.constraints, strict=True), start=1)
        key = tuple((m.ok, m.at, self._caption(m, c, n), n) for n, (m, c) in numbered if m.at)
        if key not in self._marks:
            lettering, shapes = self._lettering.fork(), []
            for ok, at, caption, number in key:
                style = "met" if ok else "missed"
                text = f"{number} {TICK if ok else CROSS} {caption}"
                shapes += [dot(style, at, str(number)), *lettering.place(style, text, at)]
            self._marks[key] = shapes
        return self._marks[key]


def answer_shapes(info: RunInfo | None, lettering: Lettering) -> list[Shape]:
    """The box that the robot gave for a `find`."""
    if (box := given_box(info)) is None:
        return []
    return [rect("answer", box), *lettering.place("answer_tag", "its answer", box.center[:2])]


def no_go_shapes(info: RunInfo | None, view: Viewport, lettering: Lettering) -> list[Shape]:
    """The place's standing zones, as far as the plan shows them."""
    frame = shapely.box(view.left, view.top, *view.to_metres(np.array([view.width, view.height])))
    shapes: list[Shape] = []
    for zone in (one for one in (info.keep_outs if info else ()) if len(one.no_go) > 2):
        shown = shapely.get_parts(shapely.make_valid(shapely.Polygon(zone.no_go)) & frame)
        for part in (part for part in shown if part.area):
            rim, inside = shapely.get_coordinates(part), part.representative_point()
            text = zone.text.removeprefix("the ") + f": {zone.state}" * (zone.state != "kept")
            lettering.reserve(spaced(rim, 10 / view.scale), (4, 4), 15.0)
            shapes.append(line("no_go", rim.tolist()))
            shapes += lettering.place("candidate_tag", text, (inside.x, inside.y))
    return shapes


def _caption(mark: ConstraintMark, constraint: Constraint) -> str:
    if constraint.kind == "leave_room":
        return "left" if mark.ok else mark.verdict
    if mark.limit is None and mark.verdict in ("met", "entered", "out of order"):
        measured = "inside" if is_about_rooms(constraint) else "crossed"
    else:
        measured = f"{mark.distance:.2f} m"
    plain = mark.verdict in ("met", "too far")
    return measured if plain else f"{measured}, {mark.verdict}"


def _roles(run: Run, rooms: bool) -> dict[Box, Role]:
    """A box that one constraint pins is pinned, though it be a rival for another."""
    task, roles = run.task, dict[Box, Role]()
    for index, constraint in enumerate(task.instruction.constraints):
        if is_about_rooms(constraint) == rooms:
            named = {task.boxes(index)[one]: role for one, role in task.roles(index).items()}
            roles |= {box: role for box, role in named.items() if roles.get(box) != "pinned"}
    return roles


def fit(points: Array, size: Size, margin_m: float = MARGIN_M) -> Viewport:
    low, high = points.min(axis=0) - margin_m, points.max(axis=0) + margin_m
    scale = float(min(size / (high - low)))
    x, y = ((low + high) / 2).tolist()
    return Viewport(x - size[0] / scale / 2, y + size[1] / scale / 2, scale, *size)


def path_shapes(points: Array, reference: Array | None, view: Viewport) -> list[Shape]:
    shapes: list[Shape] = [dot("end", points[-1]), dot("start", points[0])]
    for style, path in (("reference", reference), ("driven", points)):
        if path is not None and len(path) > 1:
            drawn = shapely.LineString(path[:, :2]).simplify(
                0.3 / view.scale, preserve_topology=False
            )
            shapes.append(line(style, shapely.get_coordinates(drawn)))
    return shapes


def spaced(path: Array, step: float) -> Array:
    """One point of the path for each cell of the floor that it enters."""
    points = sample(path)
    return np.asarray(points[np.unique(points // step @ (1, 1j), return_index=True)[1]])
