"""Requests, views and replies for tests of the grounding logic."""

import json
import math

import cv2
import numpy as np

from grounding_node.grounder import ground
from sightline.geometry import Pose
from sightline.records import GroundingRequest, LaterStep, ModelReply, Wanted
from sightline.settings import Settings
from sightline.views import Pinhole, View


def wanted(name, noun=None):
    return Wanted(name=name, noun=noun or name, text=f"the {name}")


def request(**changes):
    """Step 2 looks for a red chair by a window. Step 3 will want a trash can and a fridge."""
    later = LaterStep(
        step=3,
        text="stop at the trash can near the fridge",
        wanted=(wanted("trash can"), wanted("fridge")),
    )
    fields = {
        "id": "m-1",
        "look": "m-look",
        "pictures": 1,
        "instruction": "Go to the sofa, go to the red chair near the window, and stop at the bin.",
        "step": 2,
        "step_text": "go to the red chair near the window",
        "candidates": (wanted("red chair", "chair"),),
        "anchors": (wanted("window"),),
        "later": (later,),
    }
    return GroundingRequest(**fields | changes)


def wall_view(image_index=0, size=(640, 480), yaw=0.0, depth_mm=2000, picture_format="png"):
    """A 90 degree camera, 0.85 m above the origin, square on to a blank wall."""
    width, height = size
    cos, sin = math.cos(yaw), math.sin(yaw)
    blank = np.full((height, width, 3), 128, np.uint8)
    return View(
        look="m-look",
        image_index=image_index,
        stamp=0.0,
        picture=cv2.imencode(f".{picture_format}", blank)[1].tobytes(),
        picture_format=picture_format,
        depth_mm=np.full((height, width), depth_mm, np.uint16),
        camera=Pinhole(width, height, width / 2, width / 2, (width - 1) / 2, (height - 1) / 2),
        map_from_camera=np.array(
            [[sin, 0, cos, 0], [-cos, 0, sin, 0], [0, -1, 0, 0.85], [0, 0, 0, 1]], float
        ),
        base=Pose(0.0, 0.0, yaw),
    )


def boxed(name="red chair", box=(400, 450, 600, 550), **fields):
    return {"name": name, "image_index": 0, "box_2d": list(box)} | fields


def grounded(content, views=None, asked=None, settings=None):
    """What `ground` makes of a reply with this content."""
    text = content if isinstance(content, str) else json.dumps(content)
    reply = ModelReply(request_id="m-1", model="scripted", text=text)
    return ground(asked or request(), views or [wall_view()], reply, settings or Settings())
