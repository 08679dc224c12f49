"""What the robot is doing, in plain words and room names."""

import pytest

from sightline.geometry import Pose
from sightline.records import LegReport, Status, Step, Thing
from sightline_cli.console.narration import doing
from sightline_cli.console.schema import Region
from sightline_cli.console.site import RoomNames

ROOMS = RoomNames(
    [
        Region(name=name, outline=((x, 0), (x + 4, 0), (x + 4, 4), (x, 4)), label_at=(x + 2, 2))
        for name, x in (("kitchen", 0), ("Room 204", 4))
    ]
)
DESK = Thing(name="desk", role="binding", position=(7.0, 2.0, 0.5))


@pytest.mark.parametrize(
    ("kind", "step", "words"),
    [
        ("goto", {"action": "look"}, "Looking round the kitchen"),
        ("goto", {"action": "explore", "route": [(6, 2)]}, "Searching Room 204"),
        ("goto", {"action": "approach", "route": [(30, 2)]}, "On its way"),
        (
            "goto",
            {"action": "approach", "route": [(6, 2)], "things": [DESK]},
            "On its way to the desk in Room 204",
        ),
        ("goto", {"action": "stand", "purpose": "blocked_way"}, "Something is in the way"),
        ("explore", {"action": "explore"}, "Exploring the kitchen"),
    ],
)
def test_it_names_the_room_where_it_knows_one(kind, step, words):
    leg = LegReport(kind=kind, text="", state="active", reason="3 viewpoints to go")
    status = Status(mission="m", instruction="", state="running", legs=[leg])
    taken = Step(number=1, time=0.0, leg=1, pose=Pose(2.0, 2.0, 0.0), reason="", **step)
    assert doing(status, taken, ROOMS) == words
