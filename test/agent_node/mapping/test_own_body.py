"""A robot whose camera shows part of itself."""

import dataclasses

import numpy as np
import pytest
from support.depth_scenes import shoot, wall_at
from support.sim_worlds import block, room, write_world

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.floor_reading import FloorReading, Footing
from agent_node.mapping.occupancy import Occupancy
from sightline.geometry import Pose
from sightline.settings.load import load_settings
from sightline.settings.mission import RobotSettings
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.running.inprocess import run_mission

ROBOT, BASE = RobotSettings(radius_m=0.4), Pose(0.3, 0, 0)  # the camera is on a mast at the back
DECK, POST = (0.0, 0.6, -0.25, 0.25, 0.1, 0.4), (0.5, 0.54, 0.1, 0.14, 0.4, 1.3)
BIN = (1.5, 1.8, -0.9, -0.6, 0, 0.5)


def view_with(*parts):
    return dataclasses.replace(shoot([BIN], [wall_at(4), *parts], down=0.4)[0], base=BASE)


def obstacles(view, radius_m):
    floor = Occupancy(ROBOT, BASE.xy)
    floor.add_frame(DepthFrame(view, radius_m))
    points = floor.grid.points(floor.occupied)
    return np.linalg.norm(points - BASE.xy, axis=1)


@pytest.mark.parametrize("part", [DECK, POST])
def test_it_is_no_obstacle_and_the_room_still_is(part):
    assert obstacles(view_with(part), None).min() < ROBOT.radius_m
    assert obstacles(view_with(part), ROBOT.radius_m).min() == pytest.approx(1.35, abs=0.12)


def test_the_floor_that_it_hides_is_not_taken_to_give_no_depth():
    reading = FloorReading.of_view(view_with(DECK), ROBOT.radius_m, ROBOT.step_m)
    assert not reading.missed_floor.any()
    assert reading.at(np.array([(0.9, 0.0), (2.0, 0.0)])).tolist() == [
        Footing.PRESUMED,
        Footing.FLOOR,
    ]


def test_a_robot_with_a_post_and_a_tray_in_every_picture_drives_to_its_goal(tmp_path, monkeypatch):
    render = RgbdRobot.frame

    def frame(robot):
        seen = render(robot)
        seen.depth_m[:, 100:140], seen.depth_m[-30:] = 0.31, 0.31
        return seen

    monkeypatch.setattr(RgbdRobot, "frame", frame)
    scene = write_world(tmp_path, room(block("chair", 2.4, 0.6, (0.5, 0.5, 0.9)), half=3.0))
    settings = load_settings((), {"camera.picture_format": "png", "robot.radius_m": 0.45})
    info = run_mission(scene, "Go to the chair.", settings, None).info
    assert info.success and info.path_m > 1 and not info.collisions
