"""Small scenes, question sets and runs, for the scorer's tests."""

import json
from pathlib import Path

from scorer.rules.scenes import Scene
from sightline.bags.run_folder import RunInfo, write_run
from sightline.formats.trajectory import write_ply
from sightline.grammar import parse
from sightline.records import LegReport
from sightline.truth.scene import Box

SHARED = Path(__file__).parents[3] / "shared"


def box(identifier, label, x, y, length=0.5, width=0.5, *, bottom=0.0, height=0.8, yaw=0.0):
    return Box(identifier, (x, y, bottom + height / 2), (length, width, height), yaw, label)


def wall(identifier, x, y, length, width, **more):
    return box(identifier, "wall", x, y, length, width, **{"height": 2.8, **more})


def scene_of(*boxes, walls=()):
    return Scene("room", boxes, [*boxes, *walls] if walls else ())


def write_boxes(path, boxes):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = (f'{b.id} {" ".join(map(str, (*b.center, *b.size, b.yaw)))} "{b.label}"' for b in boxes)
    path.write_text("\n".join(lines) + "\n")


# Two plants, of which the reference visits 1, then a gap, then a sofa.
ROOM = (
    box(1, "potted plant", 3, 3),
    box(2, "potted plant", 3, -3),
    box(3, "table", 6, 2),
    box(4, "column", 6, -2),
    box(5, "sofa", 10, 0),
    box(6, "window", 3, 5),
)
TOUR = (
    "Go to the potted plant near the window, then take the path between the table and the column, "
    "and stop at the sofa."
)
TO_SOFA = "Go to the sofa."
RIGHT = [(0, 0), (3, 2), (6, 0), (9, 0)]
WRONG_PLANT = [(0, 0), (3, -2), (6, 0), (9, 0)]
STOPS_SHORT = [(0, 0), (3, 2), (6, 0), (8.2, 0)]  # 1.55 m from the sofa: 0.3 m beyond tau


def write_set(folder, boxes=ROOM, texts=(TOUR, TO_SOFA), referents=None):
    """q1 is no instruction; q2 is the first text, with a reference; q3 has none."""
    write_boxes(folder / "room" / "object_list.txt", boxes)
    questions = {"numerical": ["How many sofas?"], "instruction_following": list(texts)}
    (folder / "questions.json").write_text(json.dumps([{"scene": "room", "questions": questions}]))
    write_ply(folder / "room" / "trajectory_q2.ply", RIGHT)
    if referents is not None:
        (folder / "room" / "referents.json").write_text(json.dumps(referents))
    return folder / "room"


def write_run_folder(folder, scene_dir, points, question="q2", text=TOUR, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    write_ply(folder / "trajectory.ply", points)
    fields = {"outcome": "completed", "model": "stand-in", **fields}
    write_run(
        folder, RunInfo(instruction=text, scene_dir=str(scene_dir), question=question, **fields)
    )
    return folder


def tour_legs(plant, sofa):
    """The reports of TOUR, from a state and a position for each destination."""
    ends = (plant, ("done", (6, 0, 0.4)), sofa)
    return [
        LegReport(kind=leg.kind, text=leg.text, state=state, position=position)
        for leg, (state, position) in zip(parse(TOUR).legs, ends, strict=True)
    ]


def write_corpus(folder):
    """q2 three times (strict 6, 4, 4; any instance 6, 6, 4), and q3, which has no pin, once (6)."""
    scene_dir = write_set(folder / "set")
    for number, path in enumerate((RIGHT, WRONG_PLANT, STOPS_SHORT), start=1):
        cost = {"pass_number": number, "model_calls": 2 * number, "mission_seconds": 10.0 * number}
        write_run_folder(folder / "runs" / f"a{number}", scene_dir, path, **cost)
    write_run_folder(folder / "runs" / "b", scene_dir, RIGHT, "q3", TO_SOFA, pass_number=1)
    return folder / "runs"


def verdicts(reading):
    return [mark.verdict for mark in reading.marks]


def phrase(text):
    return parse(f"Go to {text}.").legs[0].phrases[0]
