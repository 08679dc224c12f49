"""One event of every kind, with awkward values, and a comparison that sees every bit."""

import dataclasses
import math

import cv2
import numpy as np
from pydantic import BaseModel

from sightline import events, records
from sightline.geometry import Pose
from sightline.instruction import Constraint, Instruction, Phrase
from sightline.place import Name, Place
from sightline.spatial.rotations import matrix_from
from sightline.views import Pinhole, View

POSE = Pose(0.1 + 0.2, -1 / 3, 3.0999999999999996)


def small_view(index=0, look="m/1", stamp=1.25):
    random = np.random.default_rng(index)
    picture = cv2.imencode(".png", random.integers(0, 256, (12, 16, 3), np.uint8))[1].tobytes()
    depth = random.integers(0, 65536, (12, 16), np.uint16)
    placed = matrix_from((1 / 3, 2.0, 0.85), (-0.5, 0.5, -0.5, 0.5))
    camera = Pinhole(16, 12, 8.1, 8.2, 7.5, 5.5)
    return View(look, index, stamp, picture, "png", depth, camera, placed, POSE, floor_z=-0.07)


def every_event(time=0.1 * 3):
    wanted = records.Wanted(name="chair", noun="chair", text="the chair")
    reply = records.ModelReply(request_id="m/r1", model="m", text='{"here": "café \U0001f6cb"}\0')
    box = records.Detection(
        role="candidate",
        name="chair",
        image_index=0,
        box=(1, 2, 3, 4.5),
        origin=(0.0, 0.1),
        bearing=math.pi,
    )
    leg = Constraint(kind="goto", phrases=(Phrase(text="a bed", noun="bed"),), text="to a bed")
    parsed = records.ParseResult(request_id="m/p", instruction=Instruction(text="x", legs=(leg,)))
    zone = records.Zone(text="the rug", polygon=((0.0, 0.0), (1.0, 0.0), (1 / 3, 1.0)))
    return [
        events.Start(time, "m", "Go to the chair."),
        events.Barred(time, (Name(name="pit", region=((0, 0), (1 / 3, 0), (0, 1)), no_go=True),)),
        events.Recalled(time, 1.7e9, (Place(names=(Name(name="dock", position=(1 / 3, 2.0)),)),)),
        records.ParseRequest(id="m/p", text="x", problem="no verb"),
        events.Parsed(time, reply, parsed),
        events.Tick(time, None),
        events.Tick(time, POSE),
        events.Control(time, "pause", "asked"),
        events.Chosen(time, "m/question-1", 2),
        events.Health(time, ("the camera is stale",)),
        events.Scan(time, POSE, 0.1, -0.01, math.inf, np.array([1.1, np.inf, np.nan], np.float32)),
        events.Cloud(time, (0.1, 0.2, 0.3), np.arange(12, dtype=np.float32).reshape(4, 3) / 7),
        events.Cloud(time, (0.1, 0.2, 0.3), np.zeros((0, 3), np.float32)),
        events.Terrain(time, POSE, 0.1, np.array([[0, -1], [100, 0]], np.int8)),
        events.Map(time, POSE, 0.05, np.array([[-1, 0], [100, 50], [0, 0]], np.int8).T),
        events.Capture("m/1", 0, time),
        events.Captured(time, (small_view(0), small_view(1))),
        records.GroundingRequest(
            id="m/r1",
            look="m/1",
            pictures=2,
            instruction="Go to the chair.",
            step=1,
            step_text="go to the chair",
            candidates=(wanted,),
        ),
        events.Answer(time, reply, records.Grounding(request_id="m/r1", candidates=(box,))),
        records.Step(number=1, time=time, leg=1, pose=POSE, action="look", reason="why not"),
        events.KeepOuts((zone,), (0.1, 0.7)),
        events.Goto(1, POSE),
        events.BaseResult(time, 1, "aborted", 208),
        events.BasePlan(time, ((0.0, 0.1), (1.5, 2.0))),
        events.BaseRecovery(time),
        events.Halt("done"),
        records.Status(mission="m", instruction="x", state="ended", outcome="gave_up"),
    ]


def bits(value):
    """A value in a form that is equal only if types, shapes and numbers all are."""
    if isinstance(value, np.ndarray):
        return (value.dtype.str, value.shape, value.tobytes())
    if isinstance(value, BaseModel) or dataclasses.is_dataclass(value):
        return (type(value), {name: bits(field) for name, field in vars(value).items()})
    if isinstance(value, tuple | list):
        return (type(value), [bits(item) for item in value])
    return float(value).hex() if isinstance(value, float) else value
