"""The place, as the console shows and changes it."""

import json
import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
import shapely
from pydantic import TypeAdapter
from support.places import CHAIRS, HOME, errand, known_home
from support.sim_worlds import room

from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.spatial.rigid import Rigid
from sightline_cli.console import schema, site
from sightline_cli.drawing import place as drawing
from sightline_sim.sensing.sensors import Scanner


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(drawing, "time", SimpleNamespace(time=lambda: 0.0))  # the errands' date
    return known_home(tmp_path)


def shown(folder):
    return json.loads(site.survey(folder, "1").json)


def change(folder, kind, **fields):
    wanted = TypeAdapter(schema.Change).validate_python({"change": kind, **fields})
    return site.change(folder, wanted)


def test_its_plan_has_the_floor_and_the_walls_where_they_are(home):
    rings = shown(home)["solid"]

    def is_solid(*xy):
        return sum(shapely.Polygon(ring).contains(shapely.Point(xy)) for ring in rings) % 2

    assert any(is_solid(1.85 + step / 50, -2.0) for step in range(10))
    assert not is_solid(0.0, 0.0) and not is_solid(2.0, 0.0)


def test_a_thing_that_is_tapped_is_the_one_that_the_robot_goes_to(home):
    far = CHAIRS[1].center[:2]
    change(home, "add_thing", name="chair", at=CHAIRS[0].center[:2])
    change(home, "add_thing", name="chair", at=far)
    tapped = min(shown(home)["things"], key=lambda thing: math.dist(thing["position"][:2], far))
    (leg,) = errand(home, tapped["errand"]).status.legs
    assert leg.state == "done" and math.dist(leg.position[:2], far) < 0.5


def test_a_thing_is_corrected_and_that_is_undone(home):
    (sofa,) = (thing for thing in shown(home)["things"] if thing["noun"] == "sofa")
    change(home, "relabel", thing=sofa["id"], name="bench")
    assert [one["told"] for one in shown(home)["corrections"]] == ['Renamed "sofa" to "bench"']
    change(home, "undo", thing=sofa["id"])
    with pytest.raises(InputError, match="no name"):  # it would forget every sofa
        change(home, "forget_name", name="sofa")
    change(home, "remove_thing", thing=sofa["id"])
    assert "sofa" not in {thing["noun"] for thing in shown(home)["things"]}


def test_a_named_room_is_what_its_floor_is_called(home):
    change(home, "name_room", name="Room 204", at=(0.0, 0.0))
    rooms = site.survey(home, "1").rooms
    assert (rooms.at((-1.0, -1.0)), rooms.at((30.0, 0.0))) == ("Room 204", "")


def test_a_zone_over_a_name_says_so_and_can_be_lifted(home):
    change(home, "name_spot", name="the dock", at=(-1.0, -1.0))
    told = change(home, "bar", name="wet floor", corners=[(-2, -2), (0, -2), (0, 0), (-2, 0)])
    assert "cannot go to" in told and "dock" in told
    with pytest.raises(InputError, match="is taken"):
        change(home, "bar", name="Wet floor", corners=[(0, 0), (1, 0), (1, 1)])
    moved = change(home, "name_spot", name="the dock", at=(30.0, 0.0))
    assert "has moved" in moved and "from any floor" in moved
    change(home, "unbar", name="wet floor")
    assert not [name for name in shown(home)["names"] if name["no_go"]]


def test_the_robots_spot_goes_by_its_scan_and_not_by_the_last_missions_frame(home):
    stands, new_run = Pose(0.4, -0.2, 0.5), Rigid(1.2, -0.9, 2.2)
    at_home, elsewhere = (
        replace(Scanner(world).scan(0.0, stands), sensor=new_run.pose(stands))
        for world in (HOME, room())
    )
    assert site.find_frame(home, Rigid(), at_home) == pytest.approx(new_run, abs=0.15)
    assert site.find_frame(home, Rigid(), elsewhere) is None
