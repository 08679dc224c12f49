"""Scripted detections and memories, for tests of the mission's reasoning."""

import math

import numpy as np
from support.looks import wall_view

from agent_node.belief.budget import Spent
from agent_node.belief.ctx import Ctx
from agent_node.belief.requests import about_a_look
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.floor_reading import Footing
from agent_node.place.recall import Recall
from agent_node.policy.assessment import Assessment
from agent_node.policy.attempts import Tried
from agent_node.policy.camera_geometry import CameraGeometry
from agent_node.policy.decide import decide
from agent_node.policy.goals.thing import ThingGoal
from agent_node.policy.questions.answers import best_so_far
from sightline.events import Scan
from sightline.geometry import Pose, bearing
from sightline.grammar import parse
from sightline.records import Detection, Grounding, Lift, Sighting
from sightline.settings.load import load_settings

CAMERA = CameraGeometry(math.pi / 2, (-0.75, 0.75), 0.85, 0.0, False)


def seen(name, x, y, size=0.5, bottom=0.0, role="candidate", origin=(0.0, 0.0), **fields):
    """A cube of that size, boxed from `origin`."""
    half, distance = size / 2, math.dist(origin, (x, y))
    lift = Lift(
        position=(x, y, bottom + half),
        outline=tuple((x + dx, y + dy) for dx in (-half, half) for dy in (-half, half)),
        extent=size,
        bottom=bottom,
        top=bottom + size,
        height=size,
        range=distance,
    )
    left, side = 300 + x + y, 320 * size / distance
    fields = {"image_index": 0, "box": (left, 200, left + side, 200 + side), "lift": lift} | fields
    return Detection(role=role, name=name, origin=origin, bearing=bearing(origin, (x, y)), **fields)


def sighting(step, name, x, y, what="", **fields):
    box = seen(name, x, y, role="sighting", **fields)
    return Sighting(step=step, what=what or f"a {name}", detection=box)


def scan_of_room(half=5.0, at=(0.0, 0.0), time=0.0):
    angles = np.arange(720) * math.tau / 720
    units = np.column_stack([np.cos(angles), np.sin(angles)]) + 1e-9
    ranges = ((np.sign(units) * half - at) / units).min(axis=1).astype(np.float32)
    return Scan(time, Pose(*at, 0.0), 0.0, math.tau / 720, 12.0, ranges)


def context(text, **settings):
    """A mission that stands in the middle of an empty, scanned room."""
    ctx = Ctx(parse(text), load_settings((), settings), (0.0, 0.0), Recall())
    ctx.floor.add_scan(scan_of_room())
    return ctx


def floor_seen(ctx):
    """As if depth had shown the whole room's floor from close by."""
    grid = ctx.floor.grid
    grid.layer("footing", np.int8(0))[:] = Footing.FLOOR
    grid.layer("footing_range", np.float32(0))[:] = 1.0
    return ctx


def request(ctx):
    return about_a_look(ctx, "", "", 0)


def show(ctx, *boxes, sightings=(), here="", view=None, sought=(), **fields):
    """Tell the mission of one answer. The default view sees next to nothing."""
    view = view or wall_view(depth_mm=300)
    object.__setattr__(view, "look", f"look-{len(ctx.visited)}")
    answer = Grounding(
        request_id="",
        here=here,
        rooms_here=(here,) if here else (),
        candidates=tuple(box for box in boxes if box.role == "candidate"),
        anchors=tuple(box for box in boxes if box.role == "anchor"),
        sightings=tuple(sightings),
        **fields,
    )
    ctx.learn(request(ctx), answer, [DepthFrame(view)], sought)


def searched(ctx):
    """As if the whole room had been looked over."""
    for name in ctx.coverage.detectability:
        for layer in ctx.coverage._left(name):
            layer *= 0.01
        ctx.coverage._sides[name]._span[:] = math.pi
    return ctx


def assess(ctx, x=0.0, y=0.0, attempts=(), seconds=0.0, calls=0):
    return Assessment(ctx, Pose(x, y, 0.0), CAMERA, Spent(seconds, calls, 6.0), Tried(attempts))


def next_action(ctx, *at, at_thing=ThingGoal, **spent):
    """As the executive would get it."""
    now = assess(ctx, *at, **spent)
    ctx.adopt(now.keep_outs, now.best, now.spent)
    ctx.guess, ctx.account = best_so_far(now)
    return decide(now, at_thing)


def best(ctx):
    return assess(ctx).best


def place(option):
    return [round(value, 1) for thing in option.things for value in thing.centre]


def build_wall(ctx, start, end, low=False):
    """As if scanned. The camera has seen over a low one."""
    cells = ctx.floor.grid.cells(np.linspace(start, end, 200))
    ctx.floor._scanned[cells], ctx.floor._seen_over[cells] = 4, low
    ctx.floor.revision += 1
