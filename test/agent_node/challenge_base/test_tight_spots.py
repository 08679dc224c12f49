import math
from itertools import islice

import numpy as np
import pytest
import shapely
from support.beliefs import context, floor_seen

from agent_node.challenge_base.edge_up import EdgeUp, Edging
from agent_node.challenge_base.lead import Lead
from agent_node.challenge_base.tight_spots import step_clear
from agent_node.execution.robot_interface import RobotInterface
from agent_node.mapping.occupancy import Occupancy
from agent_node.policy.actions import Travel
from sightline.events import Goto, Halt
from sightline.geometry import Pose
from sightline.settings.mission import RobotSettings
from sightline.spatial.sensor_events import terrain_event

NOOK = shapely.box(2, 0.37, 4, 1) | shapely.box(2, -1, 4, -0.37)


def among(furniture):
    """The challenge's robot at the origin, with a terrain map of that furniture."""
    settings = {"robot.kind": "panorama", "robot.radius_m": 0.25, "way_max_m": 6}
    ctx = floor_seen(context("Go to the sofa.", **settings))
    robot = RobotInterface(ctx.settings)
    x, y = np.mgrid[-4.975:5:0.05, -4.975:5:0.05].reshape(2, -1)
    points = np.column_stack([x, y, shapely.contains_xy(furniture, x, y)])
    robot.terrain = terrain_event(points, (0, 0), 0.0)
    ctx.floor.add_terrain(robot.terrain)
    return robot, ctx


def way_points(robot):
    return [output.pose for output in robot.outbox if isinstance(output, Goto)]


def roll(robot, activity):
    """Straight along x, until it is halted."""
    for _ in activity:
        robot.seconds += 0.1
        robot.pose = Pose(robot.pose.x + 0.05, 0.0, 0.0)
    assert isinstance(robot.outbox[-1], Halt)


def test_beside_furniture_the_base_is_led_out_to_open_floor_before_it_turns_back():
    robot, ctx = among(shapely.box(-4, 0.3, 4, 1))
    drive = Lead(robot, ctx, Travel("", np.linspace((0, 0), (-3, -0.1), 31))).run()
    next(drive)
    (out,) = way_points(robot)
    assert out.y < -0.4 and abs(out.x) < abs(out.y)
    robot.seconds, robot.pose = 2.0, Pose(0.0, -0.2, -math.pi / 2)
    next(drive)
    assert way_points(robot)[-1].x < -1


@pytest.mark.parametrize(("edge_y", "end_x"), [(0.3, 3), (0.6, -3)])
def test_it_sets_off_at_once_if_it_need_not_turn_or_has_room_to(edge_y, end_x):
    robot, ctx = among(shapely.box(-4, edge_y, 4, 1))
    next(Lead(robot, ctx, Travel("", np.linspace((0, 0), (end_x, -0.1), 31))).run())
    assert way_points(robot)[0].x / end_x > 0.5


def test_a_drive_ends_before_a_nook_that_the_base_could_not_turn_round_in():
    robot, ctx = among(NOOK)
    roll(robot, Lead(robot, ctx, Travel("", np.linspace((0, 0), (2.8, 0), 29))).run())
    assert 1.7 < robot.pose.x < 2.1


def test_a_base_that_stands_in_a_nook_is_not_sent_further_in():
    robot, ctx = among(NOOK)
    robot.pose = Pose(2.1, 0.0, 0.0)
    list(islice(Lead(robot, ctx, Travel("", np.linspace((2.1, 0), (2.8, 0), 8))).run(), 5))
    assert not way_points(robot) and ctx.failed_goals == [(2.8, 0.0)]


def test_with_no_roomy_floor_it_is_led_away_from_furniture_by_a_bearing():
    robot, ctx = among(shapely.box(-5, 0.3, 5, 5) | shapely.box(-5, -5, 5, -1.0))
    next(step_clear(robot, ctx))
    (out,) = way_points(robot)
    assert out.y < 0 and math.hypot(*out.xy) > 5


def test_edging_up_to_a_thing_ends_before_the_base_touches_what_is_between():
    robot, ctx = among(shapely.box(2, 0.1, 3, 1))
    edging = Edging("", np.array([(0, 0), (3, 0)]), footprint=shapely.box(4, -1, 5, 1))
    roll(robot, EdgeUp(robot, ctx, edging).run())
    assert 1.5 < robot.pose.x < 1.75


def test_a_narrow_way_that_opens_out_again_is_driven_through():
    robot, ctx = among(NOOK & shapely.box(2, -1, 2.2, 1))
    roll(robot, Lead(robot, ctx, Travel("", np.linspace((0, 0), (3, 0), 31))).run())
    assert robot.pose.x > 2.8


def test_a_base_that_drives_at_a_corner_is_steered_off_it_and_halted_if_it_will_not_be():
    table = shapely.box(1.5, 0.2, 2.5, 1)
    robot, ctx = among(table)
    drive = Lead(robot, ctx, Travel("", np.linspace((0, 0), (3, -0.1), 31))).run()
    robot.pose = Pose(1.0, 0.0, 0.0)
    while not any(isinstance(output, Halt) for output in robot.outbox):
        steered = way_points(robot)[-1:]
        robot.seconds += 0.05
        robot.pose = Pose(robot.pose.x + 0.025, 0.0, 0.0)
        next(drive)
    assert steered[0].yaw < -0.3 and steered[0].x > robot.pose.x
    assert 0.27 < table.distance(shapely.Point(robot.pose.xy)) < 0.45 and ctx.refusals
    assert way_points(robot)[-1].x < robot.pose.x


def test_an_obstacle_outweighs_the_floor_that_shares_its_cell_of_the_map():
    floor = Occupancy(RobotSettings(kind="panorama"), (0.0, 0.0))
    floor.add_terrain(terrain_event(np.array([(1.02, 1.02, 0.5), (1.08, 1.08, 0)]), (0, 0), 0))
    assert floor.clearance_at(np.array([(1.05, 1.05)]))[0] == 0
