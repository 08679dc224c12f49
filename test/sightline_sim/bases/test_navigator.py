"""The base against each habit that was observed of Nav2 1.3.10."""

import dataclasses
import math

import numpy as np
import pytest
from support.sim_worlds import Drive, block, room, wall

from sightline.events import KeepOuts
from sightline.geometry import Pose
from sightline.records import Zone
from sightline_sim.bases.costmap import true_map


def knowing(world):
    """A base that has seen everything, as the observed Nav2 had with its static map."""
    drive = Drive(world)
    costmap = drive.robot.navigator.costmap
    costmap.mark(costmap.centres(*np.nonzero(true_map(world).cells)))
    return drive


def square(x, y, half):
    return tuple((x + dx * half, y + dy * half) for dx, dy in ((-1, -1), (1, -1), (1, 1), (-1, 1)))


def keep_out(drive, polygon):
    drive.robot.keep_out(KeepOuts((Zone(text="", polygon=polygon),), drive.pose.xy))


def enters(drive, x, y, half):
    return any(max(abs(pose.x - x), abs(pose.y - y)) < half for pose in drive.track)


def test_a_normal_goal_succeeds_short_of_its_place_and_its_heading():
    drive = Drive(room()).send(3, 0, yaw=1.5).finish()
    assert drive.endings == [(1, "succeeded", 0)]
    assert 0.19 < 3 - drive.pose.x <= 0.25
    assert 0.14 < 1.5 - drive.pose.yaw <= 0.25
    assert drive.time == pytest.approx(2.75 / 0.5 + 1.25 / 1.0, abs=0.3)


def test_a_goal_within_the_tolerance_is_a_turn_in_place():
    drive = Drive(room()).send(0.2, 0.1, yaw=-2).finish()
    assert drive.pose.xy == (0, 0)
    assert drive.pose.yaw == pytest.approx(-1.8, abs=0.06)


def test_goals_are_rejected_until_it_is_active():
    drive = Drive(room())
    drive.robot.navigator.faults.inactive = True
    assert drive.send(2, 0).wait(1).pose.xy == (0, 0)
    drive.robot.navigator.faults.inactive = False
    assert drive.send(2, 0, goal=2).finish().endings == [(1, "rejected", 0), (2, "succeeded", 0)]


def test_a_goal_in_a_thin_wall_succeeds_on_its_far_side():
    drive = knowing(room(wall(2, -1, 2, 1))).send(2.04, 0).finish()
    assert drive.endings == [(1, "succeeded", 0)]
    assert drive.pose.x > 2.2
    assert 0.3 < math.dist(drive.pose.xy, (2.04, 0)) < 0.7


def test_a_goal_just_inside_a_block_succeeds_outside_it():
    drive = knowing(room(block("bed", 3, 0, (2, 2, 0.5)))).send(2.1, 0).finish()
    assert drive.endings == [(1, "succeeded", 0)]
    assert math.dist(drive.pose.xy, (2.1, 0)) == pytest.approx(0.55, abs=0.1)


def test_a_goal_deep_in_an_obstacle_aborts_after_recoveries_that_move_the_robot():
    drive = knowing(room(block("bed", 3, 0, (2, 2, 0.5)))).send(3, 0).finish()
    assert drive.endings == [(1, "aborted", 208)]
    assert drive.time == pytest.approx(18, abs=1)
    assert math.hypot(*drive.pose.xy) == pytest.approx(0.3, abs=0.02)
    assert abs(drive.pose.yaw) > 2.9


def test_it_drives_into_unknown_space_and_plans_again_on_what_it_finds():
    drive = Drive(room(wall(1.5, -5, 1.5, 1), wall(3, -1, 3, 5))).send(4.2, 2)
    assert drive.wait(0.1).robot.navigator.costmap.clearance_at((3, 0)) > 0.5
    assert drive.finish().endings == [(1, "succeeded", 0)]
    assert math.dist(drive.pose.xy, (4.2, 2)) <= 0.25
    assert drive.robot.body.collisions == 0


def test_a_goal_off_the_map_or_in_a_bad_frame_aborts_at_once():
    drive = Drive(room()).send(50, 0)
    drive.robot.navigator.send(0, 2, Pose(1, 0, 0), frame="nowhere")
    drive.send(math.nan, 0, goal=3).wait(0.1)
    assert drive.endings == [(1, "aborted", 204), (2, "aborted", 0), (3, "aborted", 0)]
    assert drive.pose == (0, 0, 0)


def test_a_second_goal_aborts_the_first_and_the_robot_does_not_slow():
    drive = Drive(room()).send(2, 0).wait(2).send(4, 0, goal=2).wait(2)
    assert drive.endings == [(1, "aborted", 0)]
    assert drive.pose.x == pytest.approx(2)


def test_a_cancel_stops_it_and_is_refused_once_the_goal_has_ended():
    drive = Drive(room()).send(3, 0).wait(1)
    assert drive.robot.navigator.feedback == (pytest.approx(2.55, abs=0.1), 0)
    assert drive.robot.navigator.cancel(drive.time)
    assert drive.wait(1).pose.x == pytest.approx(0.5)
    assert drive.endings == [(1, "cancelled", 0)]
    assert not drive.robot.navigator.cancel(drive.time)


def test_after_a_spurious_abort_it_drives_on_until_a_new_goal_is_cancelled():
    drive = Drive(room())
    drive.robot.navigator.faults.spurious_aborts = 1
    assert drive.send(3, 0).wait(1).endings == [(1, "aborted", 0)]
    assert not drive.robot.navigator.cancel(drive.time)
    drive.wait(1).robot.halt(drive.time)
    assert drive.wait(1).pose.x == pytest.approx(1)


@pytest.mark.parametrize("has_filter", [True, False])
def test_a_mask_that_comes_mid_goal_counts_only_with_the_filter(has_filter):
    drive = Drive(room(), keepout_filter=has_filter).send(4, 0).wait(1)
    keep_out(drive, square(2, 0, 0.5))
    assert drive.finish().endings == [(1, "succeeded", 0)]
    assert enters(drive, 2, 0, 0.5) is not has_filter


def test_a_smaller_or_coarser_mask_is_not_applied():
    costmap = Drive(room()).robot.navigator.costmap
    mask = costmap.draw([np.array(square(2, 0, 0.5))])
    assert not costmap.set_mask(dataclasses.replace(mask, cells=mask.cells[:-10]))
    assert not costmap.set_mask(dataclasses.replace(mask, resolution=0.1))
    assert not costmap.keep_out.any()


def test_a_route_past_a_zone_aborts_unless_zones_are_inflated():
    drive = Drive(room(), keepout_filter=True)
    drive.robot.navigator.faults.zones_not_inflated = True
    keep_out(drive, square(2, 0, 0.5))
    assert drive.send(4, 0).finish().endings == [(1, "aborted", 104)]


def test_it_does_not_get_out_of_a_zone():
    drive = Drive(room(), keepout_filter=True)
    keep_out(drive, square(0, 0, 1))
    assert drive.send(4, 0).finish().endings == [(1, "aborted", 208)]
    assert math.hypot(*drive.pose.xy) < 1


@pytest.mark.parametrize("yaw", [0, 0.4, 0.8])
def test_it_fits_through_a_narrow_door(yaw):
    cos, sin = math.cos(yaw), math.sin(yaw)
    halves = [
        block("wall", 2 * cos - y * sin, 2 * sin + y * cos, (0.1, 8, 2), yaw=yaw)
        for y in (-3.3, 5.3)
    ]
    drive = Drive(room(*halves)).send(3.5 * cos, 3.5 * sin).finish()
    assert (drive.endings, drive.robot.body.collisions) == ([(1, "succeeded", 0)], 0)


def test_it_touches_nothing_among_clutter():
    random = np.random.default_rng(3)
    places = [place for place in random.uniform(-4.5, 4.5, (45, 2)) if np.hypot(*place) > 1]
    world = room(*(block("crate", *place, yaw=random.uniform(0, 3)) for place in places))
    drive = Drive(world)
    for x, y in random.uniform(-4.5, 4.5, (12, 2)):
        drive.send(x, y).finish()
    assert drive.robot.body.collisions == 0
    assert sum(status == "succeeded" for _, status, _ in drive.endings) >= 11
