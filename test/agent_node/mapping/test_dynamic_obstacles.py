from dataclasses import replace

import numpy as np
from support.beliefs import context, scan_of_room

SPOT = np.array([[1.55, 0.0]])


def with_person(time):
    scan = scan_of_room(time=time)
    ranges = scan.ranges.copy()
    ranges[:16] = ranges[-16:] = 1.55
    return replace(scan, ranges=ranges)


def occupied(floor):
    return bool(floor.occupied[floor.grid.cells(SPOT)][0])


def test_what_steps_onto_empty_floor_is_a_newcomer_and_its_mark_fades_unwatched():
    floor = context("Go to the sofa.").floor
    floor.add_scan(with_person(3.0))
    assert occupied(floor) and floor.dynamic_obstacles.block(SPOT).all()
    floor.add_scan(scan_of_room(half=0.5, time=10.0))
    assert occupied(floor)
    floor.add_scan(scan_of_room(half=0.5, time=30.0))
    assert not occupied(floor) and not floor.dynamic_obstacles.block(SPOT).any()


def test_walls_are_no_newcomers_though_the_pose_drifts():
    floor = context("Go to the sofa.").floor
    for time, half in enumerate((5.0, 4.9, 5.05, 4.88)):
        floor.add_scan(scan_of_room(half, at=(3.5, 0), time=3.0 * time + 3))
    assert not floor.dynamic_obstacles.block(np.array([[4.8, 0.0]])).any()


def test_one_that_stays_becomes_furniture():
    floor = context("Go to the sofa.").floor
    floor.add_scan(with_person(3.0))
    floor.dynamic_obstacles.settle(SPOT)
    floor.add_scan(with_person(6.0))
    floor.add_scan(scan_of_room(half=0.5, time=60.0))
    assert occupied(floor) and not floor.dynamic_obstacles.block(SPOT).any()


def test_a_thin_leg_that_slips_between_the_rays_leaves_its_table_on_the_map():
    floor = context("Go to the sofa.").floor
    top = floor.grid.cells(np.add(SPOT, (0.0, 0.2)))
    floor._raised[top] = 0.7
    with_leg = scan_of_room(time=3.0)
    with_leg.ranges[:2] = 1.55
    floor.add_scan(with_leg)
    assert occupied(floor) and not floor.dynamic_obstacles.block(SPOT).any()
    for time in (6.0, 9.0, 12.0):
        floor.add_scan(scan_of_room(time=time))
    assert floor.occupied[top].all()


def test_a_scan_with_no_returns_shows_no_newcomer():
    floor = context("Go to the sofa.").floor
    empty = scan_of_room(time=3.0)
    empty.ranges[:] = np.inf
    floor.add_scan(empty)
    assert not len(floor.dynamic_obstacles.filled())
