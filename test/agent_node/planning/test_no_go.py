"""Standing no-go zones, through whole missions in a home whose map is known."""

import sqlite3
import time
from contextlib import closing

import pytest
import shapely
from support.missions import Trial
from support.places import HOME, errand, known_home
from support.sim_worlds import block, room

from agent_node.enquiry.enquirer import Enquirer
from agent_node.place.keeper import Keeper
from agent_node.place.store import Store
from agent_node.place_editor import PlaceEditor
from sightline.events import Barred, Goto, KeepOuts, Tick
from sightline.geometry import Pose
from sightline.place import Name

RADIUS_M = 0.2
WET = shapely.box(-1.5, 1.2, 0.5, 1.8)  # between the start and the dock
EAST = shapely.box(2.1, -3.9, 3.9, 3.9)


@pytest.fixture
def editor(tmp_path):
    editor = PlaceEditor(known_home(tmp_path))
    editor.name("the dock", (-0.5, 3))
    return editor


def bar(editor, shape):
    return editor.bar("zone A", shape.exterior.coords[:-1])


def states(trial):
    return [report.state for report in trial.status.keep_outs]


@pytest.mark.parametrize(
    ("text", "policy"),
    [
        ("Go to the dock, then come back.", "full"),
        ("Turn left, then move forward 3 metres.", "full"),
        ("Go to the dock.", "baseline"),
    ],
)
def test_the_whole_body_keeps_out_and_nav2_is_told_first(editor, tmp_path, text, policy):
    zone = bar(editor, WET)
    trial = errand(tmp_path, text, **{"mission.policy": policy})
    assert trial.status.success and trial.track.distance(WET) > RADIUS_M
    assert max(y for _, y in trial.path) > 2.5
    assert [(r.state, r.no_go) for r in trial.status.keep_outs] == [("kept", zone.region)]
    mask = trial.sent(KeepOuts | Goto)[0]
    assert shapely.Polygon(mask.zones[0].polygon).covers(WET.buffer(RADIUS_M))


@pytest.mark.parametrize("text", ["Go to the lift.", "Go to zone A."])
def test_a_named_goal_inside_one_is_missed_without_driving(editor, tmp_path, text):
    bar(editor, EAST)
    editor.name("the lift", (3, 1))
    trial = errand(tmp_path, text)
    assert (trial.states, trial.doubts, trial.status.path_m) == (["missed"], ["no_go"], 0)


def test_a_thing_inside_one_is_missed_with_no_long_wait(editor, tmp_path):
    bar(editor, EAST)
    trial = errand(tmp_path, "Go to the sofa.")
    assert trial.states == ["missed"] and "no_go" in trial.doubts
    assert trial.track.distance(EAST) > RADIUS_M and trial.status.mission_seconds < 60


@pytest.mark.parametrize("text", ["Go to the sofa.", "Go to the lift."])
def test_one_that_shuts_the_only_door_is_given_as_the_cause(editor, tmp_path, text):
    bar(editor, shapely.box(1.9, -0.5, 2.1, 0.5))
    editor.name("the lift", (3.5, 1.5))
    trial = errand(tmp_path, text)
    assert "no_go" in trial.doubts and max(x for x, _ in trial.path) < 2


def test_exploring_keeps_out_of_one(tmp_path):
    bar(PlaceEditor(tmp_path), EAST)
    trial = errand(tmp_path, "Explore the building.")
    assert states(trial) == ["kept"] and trial.track.distance(EAST) > RADIUS_M
    assert trial.status.outcome == "completed" and trial.status.path_m > 1


def test_a_robot_that_starts_in_one_leaves_by_the_shortest_way_and_says_so(editor, tmp_path):
    zone = shapely.box(-2.5, -0.3, 0.8, 2)
    bar(editor, zone)
    trial = errand(tmp_path, "Go to the dock.")
    assert (trial.states, states(trial), trial.status.success) == (["done"], ["entered"], False)
    assert trial.track.intersection(zone).length < 0.6


@pytest.mark.parametrize("gap_m", [0.05, 0.3])
def test_a_robot_that_starts_beside_a_thin_one_does_not_cross_it(editor, tmp_path, gap_m):
    line = shapely.box(-4, gap_m, 4, gap_m + 0.05)
    bar(editor, line)
    trial = errand(tmp_path, "Go to the dock.", **{"mission.time_limit_s": 60})
    assert trial.states == ["missed"] and not trial.track.intersects(line)


def test_one_that_is_added_under_way_holds_from_then_and_one_that_is_lifted_is_reported(
    editor, tmp_path
):
    behind = Name(name="start", region=((-1, -1), (1, -1), (1, 0.2), (-1, 0.2)), no_go=True)
    ahead = Name(name="spill", region=((-1.5, 2), (0.5, 2), (0.5, 2.3), (-1.5, 2.3)), no_go=True)
    old = bar(editor, EAST)

    def meddle(trial, event):
        due = isinstance(event, Tick) and event.pose and event.pose.y > 0.9 and not added
        added.extend([True] * bool(due))
        return [event, *[Barred(event.time, (behind, ahead))] * bool(due)]

    added = []
    trial = errand(tmp_path, "Go to the dock.", meddle=meddle)
    assert trial.status.success and trial.track.distance(shapely.Polygon(ahead.region)) > RADIUS_M
    assert [r.no_go for r in trial.status.keep_outs] == [old.region, behind.region, ahead.region]


def wait_for(condition):
    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_one_that_is_stored_while_a_mission_runs_reaches_it(editor, tmp_path):
    def meddle(trial, event):
        if isinstance(event, Tick) and event.time == 1.0:
            bar(editor, WET)
            wait_for(lambda: keeper.zones)
        return [event]

    with closing(Keeper(str(tmp_path), pytest.fail, lambda: 0.0)) as keeper:
        trial = Trial(HOME, "Go to the dock.", meddle, keeper=keeper)
    assert states(trial) == ["kept"] and trial.track.distance(WET) > RADIUS_M
    assert editor.read().zones and editor.read().errand.end.y > 2.5


@pytest.mark.parametrize("fault", ["deleted", "from a later release"])
def test_a_place_that_can_no_longer_be_read_holds_the_robot(editor, tmp_path, fault):
    zone, path, errors = bar(editor, WET), Store(tmp_path).path, []
    whole = path.read_bytes()
    with closing(Keeper(str(tmp_path), errors.append)) as keeper:
        if fault == "deleted":
            path.unlink()
        else:
            with closing(sqlite3.connect(path)) as database:
                database.execute("PRAGMA user_version = 99")
        wait_for(lambda: keeper.problems)
        trial = Trial(HOME, "Go to the dock.", keeper=keeper, **{"mission.wait_limit_s": 5})
        assert (trial.status.outcome, trial.gotos, keeper.zones) == ("failed", [], (zone,))
        path.write_bytes(whole)
        wait_for(lambda: not keeper.problems)
    assert errors and editor.read().zones == (zone,)


def test_on_a_map_that_does_not_fit_no_mission_drives(editor, tmp_path):
    bar(editor, WET)
    trial = errand(tmp_path, "Go to the sofa.", room(block("sofa", -2, 1), half=2.7))
    assert (trial.status.outcome, trial.status.path_m) == ("failed", 0)


def test_after_a_jump_it_also_holds_where_it_was_from_the_robot(tmp_path):
    editor = PlaceEditor(tmp_path)  # with no map, nothing shows that the new pose is wrong
    editor.name("the dock", (3, 3))
    bar(editor, WET)

    def meddle(trial, event):
        if isinstance(event, Tick) and event.pose and event.time > 0.5:
            return [Tick(event.time, Pose(event.pose.x + 3, *event.pose[1:]))]
        return [event]

    trial = errand(tmp_path, "Wait 5 seconds.", room(half=6), meddle=meddle)
    held = [shapely.Polygon(zone.polygon) for zone in trial.steps[-1].zones]
    for where in (WET, shapely.box(1.5, 1.2, 3.5, 1.8)):
        assert any(zone.covers(where) for zone in held)


def test_ask_routes_round_one_and_knows_no_way_into_it(editor):
    bar(editor, WET)
    editor.name("the mop", (-0.5, 1.5))
    enquirer = Enquirer(editor.read(), start=Pose(0, 0, 0))
    reply = enquirer.ask("Go to the dock.")
    assert reply.known and [report.state for report in reply.keep_outs] == ["kept"]
    assert shapely.LineString(reply.way_points).distance(WET) > RADIUS_M
    assert enquirer.ask("Go to the mop.").legs[0].doubts == ("no_go",)
