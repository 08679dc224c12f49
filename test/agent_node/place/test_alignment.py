"""A stored place under a map frame that is no longer its own."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from support.missions import Trial
from support.places import CHAIRS, HOME, errand, first_errand, known_home
from support.sim_worlds import block, room, wall

from agent_node.place.keeper import Keeper
from agent_node.place.moving import moved_place, taken_back
from agent_node.place.packing import floor_of
from agent_node.place.placing import Placing
from agent_node.place.store import Store
from agent_node.place_editor import PlaceEditor
from sightline.events import KeepOuts, Scan, Tick
from sightline.geometry import Pose
from sightline.spatial.rigid import Rigid
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.sensing.sensors import Scanner

NEW_RUN = Rigid(1.2, -0.9, 2.2)
WET = shapely.box(-1.6, -1.7, -0.2, -1.0)  # on the way to the dock
DOCK = (-1.5, -2.8)


def told(frame):
    return {"sim.start_in_map": ",".join(map(str, frame))}


def error_m(trial, frame):
    return Rigid(*trial.status.place_frame).after(frame.inverse).size_at(frame[:2])


def named(folder, zone=None, dock=DOCK):
    editor = PlaceEditor(folder)
    editor.name("the dock", dock)
    if zone:
        editor.bar("the spill", zone.exterior.coords[:-1])
    return folder


def no_scan(trial, event):
    return [] if isinstance(event, Scan) else [event]


@pytest.mark.parametrize(
    ("frame", "meddle"),
    [(Rigid(0.35, 0.3, 0), None), (NEW_RUN, None), (NEW_RUN, no_scan)],
    ids=["shifted", "turned", "by depth alone"],
)
def test_names_and_zones_are_where_they_were_in_the_world(tmp_path, frame, meddle):
    names = Store(named(known_home(tmp_path), WET)).read().names
    trial = errand(tmp_path, "Go to the dock.", meddle=meddle, **told(frame))
    assert trial.status.success and "was aligned" in trial.status.reason
    assert error_m(trial, frame) < 0.15 and math.dist(trial.path[-1], DOCK) < 0.4
    assert WET.distance(trial.track) > 0.25 and trial.status.model_calls == 0
    (zone,) = trial.sent(KeepOuts)[-2].zones
    assert shapely.Polygon(zone.polygon).covers(frame.shape(WET))
    assert Store(tmp_path).read().names == names


def test_a_point_in_a_sentence_is_on_the_places_own_map(tmp_path):
    far = CHAIRS[1].center[:2]
    text = "Go to the chair nearest point x{:.1f} y{:.1f}".format(*far)
    trial = errand(known_home(tmp_path), text, **told(NEW_RUN))
    assert "was aligned" in trial.status.reason and math.dist(trial.path[-1], far) < 1.3


def test_its_things_are_used_and_what_is_learnt_is_stored_in_its_own_frame(tmp_path):
    trial = errand(known_home(tmp_path), "Go to the sofa.", **told(NEW_RUN))
    assert trial.states == ["done"] and not any("first look" in s.reason for s in trial.steps)
    was, place = first_errand()[1], Store(tmp_path).read()
    now = {thing.id: thing for thing in place.things}
    assert max(math.dist(one.position, now[one.id].position) for one in was.things) < 0.2
    assert [thing.noun for thing in place.things].count("sofa") == 1
    assert math.dist(place.errand.end.xy, trial.path[-1]) < 0.2
    floor, before = floor_of(place.floor), floor_of(was.floor)
    assert floor.known_at(before.grid.points(before.known)).mean() > 0.995
    assert max(HOME.clearance(xy) for xy in floor.grid.points(floor.occupied)) < 0.3
    assert errand(tmp_path, "Wait 1 second.").status.place_frame == (0, 0, 0)


def test_a_place_that_is_moved_and_taken_back_unchanged_is_as_it_was():
    place = first_errand()[1]
    moved = moved_place(place, NEW_RUN)
    back = taken_back(place, moved, moved, NEW_RUN)
    assert (back.things, back.rooms, back.searches) == (place.things, place.rooms, place.searches)
    one, other = floor_of(place.floor), floor_of(back.floor)
    assert np.array_equal(one.grid.points(one.occupied), other.grid.points(other.occupied))


def test_the_next_mission_starts_from_that_frame_unless_the_robot_is_localised_again(tmp_path):
    keeper = Keeper(str(named(known_home(tmp_path), WET)), pytest.fail, lambda: 0.0)
    first = Trial(HOME, "Wait 1 second.", keeper=keeper, **told(NEW_RUN))
    assert keeper.recall().frame == first.status.place_frame
    assert Trial(HOME, "Wait 1 second.", keeper=keeper).status.place_frame == (0, 0, 0)
    keeper.close()
    assert keeper.recall().frame is None


@pytest.mark.parametrize(
    ("error", "follows"), [(Rigid(0.1, 0.1, 0.06), False), (Rigid(0.4, 0.3, 0), True)]
)
def test_a_frame_that_is_borne_out_does_not_follow_the_localisers_wobble(error, follows):
    placing, scan = Placing(first_errand()[1].floor, Rigid()), Scanner(HOME).scan(0, Pose(0, 0, 0))
    for frame in (Rigid(), error):
        placing.start_again()
        placing.weigh(replace(scan, sensor=Pose(*frame)))
        placing.search()
        while placing.aligner.is_searching:
            placing.work()
    assert placing.fit.holds and (placing.fit.frame != Rigid()) == follows


@pytest.mark.parametrize("map_moves", [False, True], ids=["the same map", "a new map"])
def test_on_the_map_that_it_was_made_on_a_small_misfit_is_not_aligned(
    tmp_path, monkeypatch, map_moves
):
    shift, with_map = Rigid(0.1, 0.1, 0.06), {"sim.give_map": True}
    errand(tmp_path, "Go forward 1 m.", **with_map)
    if not map_moves:
        monkeypatch.setattr(RgbdRobot, "as_told", lambda _, grid: grid)
    trial = errand(tmp_path, "Go forward 1 m.", **with_map, **told(shift))
    assert trial.status.place_frame and ("was aligned" in trial.status.reason) == map_moves


def test_a_room_that_is_the_same_every_way_round_is_refused(tmp_path):
    bare = room(half=3)
    errand(tmp_path, "Go forward 2 m.", bare)
    before = Store(named(tmp_path, WET)).path.read_bytes()
    trial = errand(tmp_path, "Go to the dock.", bare, **told(Rigid(0.8, 0.5, 0.6)))
    assert (trial.status.outcome, trial.gotos, trial.status.place_frame) == ("failed", [], None)
    assert "in more than one way" in trial.status.reason
    assert Store(tmp_path).path.read_bytes() == before


def test_with_nothing_barred_it_drives_a_little_to_tell_two_ways_apart(tmp_path):
    # From the middle, the room is the same when turned by a half. The screens hide the rest.
    screens = wall(1.5, -1.6, 1.5, 1.6), wall(-1.5, -1.6, -1.5, 1.6)
    world = room(*screens, block("piano", 2.7, 0, (0.8, 2.4, 1.2)), half=3.5)
    errand(tmp_path, "Go to the piano.", world)
    errand(named(tmp_path, dock=(-2.5, 0)), "Go to the dock.", world)
    frame = Rigid(0.4, 0.3, 0.9)
    trial = errand(tmp_path, "Go to the dock.", world, **told(frame))
    assert trial.steps[0].reason.startswith("a short drive")
    assert trial.status.success and math.dist(trial.path[-1], (-2.5, 0)) < 0.4


def test_in_another_building_nothing_is_aligned(tmp_path):
    other = room(wall(2, -3, 2, -0.55), wall(2, 0.55, 2, 3), block("sofa", -2, 1), half=3)
    trial = errand(named(known_home(tmp_path)), "Go to the dock.", other, **told(NEW_RUN))
    assert (trial.status.outcome, trial.status.place_frame) == ("failed", None)
    assert '"the dock" cannot be placed' in trial.status.reason


def test_off_the_stored_map_a_match_only_adds_to_where_the_zones_hold(tmp_path):
    far = Rigid(30, 0, 0)
    before = Store(named(known_home(tmp_path), WET)).path.read_bytes()
    trial = errand(tmp_path, "Wait 1 second.", **told(far))
    held = [shapely.Polygon(zone.polygon) for zone in trial.steps[0].zones]
    assert all(any(zone.covers(where) for zone in held) for where in (WET, far.shape(WET)))
    assert trial.status.place_frame is None and Store(tmp_path).path.read_bytes() == before


def test_slam_that_starts_again_during_a_mission_loses_no_name(tmp_path):
    def restart(trial, event):
        if isinstance(event, Tick) and abs(event.time - 2.0) < 0.01:
            localiser = trial.robot.localiser
            localiser.map_from_world = Rigid.between(trial.robot.body.pose, Pose(0, 0, 0.5))
            localiser.correct()
        return [event]

    folder = named(known_home(tmp_path), WET)
    trial = errand(folder, "Go to the dock.", meddle=restart, **{"sim.odometry_drift": 1e-6})
    assert "was aligned" in trial.status.reason and WET.distance(trial.track) > 0.25
    assert trial.states == ["done"] and math.dist(trial.path[-1], DOCK) < 0.4
