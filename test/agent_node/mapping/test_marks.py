from dataclasses import replace

import numpy as np
from support.beliefs import context, scan_of_room
from support.looks import wall_view

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from sightline.settings.mission import RobotSettings

SPOT = np.array([[1.55, 0.0]])


def blocked_ahead(time, rays=16):
    scan = scan_of_room(time=time)
    scan.ranges[:rays] = scan.ranges[-rays:] = 1.55
    return scan


def occupied(floor, x=1.55):
    return bool(floor.occupied[floor.grid.window((x, 0.0), 0.1)].any())


def pass_time(floor, time):
    floor.add_scan(scan_of_room(half=0.5, time=time))


def test_a_bump_fades_and_one_in_the_same_place_lasts_twice_as_long():
    floor = context("Go to the sofa.").floor
    floor.add_bump((1.55, 0.0))
    assert floor.passing.sum() == 9
    pass_time(floor, 50.0)
    assert occupied(floor)
    pass_time(floor, 70.0)
    assert not occupied(floor)
    floor.add_bump((1.55, 0.1))
    pass_time(floor, 180.0)
    assert occupied(floor)
    pass_time(floor, 200.0)
    assert not occupied(floor)


def test_one_that_was_taken_for_furniture_fades_once_no_sweep_meets_it():
    floor = context("Go to the sofa.").floor
    floor.add_scan(blocked_ahead(3.0))
    floor.dynamic_obstacles.settle(SPOT)
    floor.add_scan(blocked_ahead(80.0))
    pass_time(floor, 160.0)
    assert occupied(floor)
    pass_time(floor, 180.0)
    assert not occupied(floor)


def test_a_door_that_was_shut_at_first_opens_to_the_scan_though_depth_saw_it_too():
    floor = Occupancy(RobotSettings(), (0.0, 0.0))
    floor.add_scan(blocked_ahead(0.0, rays=30))
    floor.add_frame(DepthFrame(wall_view(depth_mm=1550)))
    assert occupied(floor)
    for time in (3.0, 6.0, 9.0, 12.0):
        floor.add_scan(scan_of_room(time=time))
    assert not occupied(floor)
    assert floor.occupied[floor.grid.cells((1.55, 1.0))]  # what the scan never met stays


def test_a_tall_thing_that_only_depth_found_on_seen_floor_fades_and_a_wall_does_not():
    def look(floor, time, depth_mm):
        floor.add_frame(DepthFrame(replace(wall_view(depth_mm=depth_mm), stamp=time)))

    floor = Occupancy(RobotSettings(), (0.0, 0.0))
    floor._floor[floor.grid.window((1.0, 0.0), 1.0)] = True
    look(floor, 0.0, 3000)
    look(floor, 5.0, 1550)
    assert occupied(floor)
    look(floor, 70.0, 300)
    assert not occupied(floor) and occupied(floor, 3.0)
