"""Whole missions beside a drop, on a base that cannot see one."""

import pytest
import shapely
from support.drops import edge_distance, holed_room, open_sided_room
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.place.keeper import Keeper
from sightline.events import KeepOuts

SOFA = block("sofa", 4.4, 0, (0.9, 2.0, 0.8))
HOLE = (1.5, -1.0, 2.8, 1.0)
PANORAMA = {"robot.kind": "panorama", "robot.radius_m": 0.25, "way_max_m": 6.0}


@pytest.mark.parametrize(
    ("hole", "depth", "settings"),
    [
        (HOLE, 1.0, {}),
        (HOLE, 0.17, {"sim.noise": "field"}),
        (HOLE, None, {}),
        ((0.6, -1.0, 2.5, 1.0), 1.0, {}),  # its edge is too near for the camera to see
        (HOLE, 1.0, {"robot.radius_m": 0.4}),
        (HOLE, 1.0, {"sim.give_map": True}),  # a map from scans calls it free
        (HOLE, 1.0, {"sim.shiny_floor": 1.0}),
        (HOLE, 1.0, PANORAMA),
        (HOLE, None, PANORAMA),
    ],
)
def test_the_whole_body_goes_round_a_drop(hole, depth, settings):
    trial = Trial(holed_room(hole, depth, SOFA), "Go to the sofa.", **settings)
    assert trial.states != ["missed"] and trial.robot.body.collisions == 0
    assert edge_distance(trial, hole) > settings.get("robot.radius_m", 0.2)


def test_a_drop_is_on_the_mask_until_the_mission_ends():
    trial = Trial(holed_room(HOLE, 1.0, SOFA), "Go to the sofa.")
    *_, last, cleared = trial.sent(KeepOuts)
    (zone,) = last.zones
    assert shapely.Polygon(zone.polygon).contains(shapely.box(*HOLE)) and not cleared.zones


@pytest.mark.parametrize("text", ["Go to the sofa.", "Go forward 4 metres."])
def test_a_drop_with_no_way_round_is_given_as_the_reason(text):
    hole = (1.5, -5.0, 2.8, 5.0)
    trial = Trial(holed_room(hole, 1.0, SOFA), text, time_limit_s=90)
    assert trial.states == ["missed"] and "a drop in the floor" in trial.status.reason
    assert edge_distance(trial, hole) > 0.2


@pytest.mark.parametrize("text", ["Explore.", "Go forward 6 metres."])
def test_the_robot_keeps_its_margin_from_an_edge_with_nothing_beyond_it(text):
    trial = Trial(open_sided_room(4.2), text, time_limit_s=90)
    assert edge_distance(trial, (4.2, -9.0, 9.0, 9.0)) > 0.35


def test_the_robot_looks_before_it_backs_onto_floor_that_it_has_not_seen():
    hole = (-2.5, -5.0, -0.9, 5.0)
    trial = Trial(holed_room(hole, 1.0), "Back up 2 metres.")
    assert trial.states == ["missed"] and edge_distance(trial, hole) > 0.2


@pytest.mark.parametrize("share", [0.4, 1.0])
@pytest.mark.parametrize("half", [5.0, 12.0])  # in the hall, no wall is in range either
def test_floor_that_gives_no_depth_does_not_trap_the_robot(share, half):
    trial = Trial(room(SOFA, half=half), "Go to the sofa.", **{"sim.shiny_floor": share})
    assert trial.states == ["done"] and trial.status.mission_seconds < 60


def test_a_remembered_place_does_not_hide_a_drop_that_has_opened_since(tmp_path):
    keeper = Keeper(str(tmp_path), pytest.fail)
    assert Trial(room(SOFA), "Go to the sofa.", keeper=keeper).states == ["done"]
    trial = Trial(holed_room(HOLE, 1.0, SOFA), "Go to the sofa.", keeper=keeper)
    keeper.close()
    assert trial.states == ["done"] and edge_distance(trial, HOLE) > 0.2
