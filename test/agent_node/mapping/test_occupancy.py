import numpy as np
import pytest
from support.beliefs import scan_of_room
from support.looks import wall_view

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.costmap import CostMap
from sightline.events import Cloud, Map
from sightline.geometry import Pose
from sightline.settings.graph import COSTMAP_LETHAL
from sightline.settings.mission import RobotSettings


@pytest.fixture
def floor():
    return Occupancy(RobotSettings(), (0.0, 0.0))


def near(floor, mask, x, y):
    return bool(mask[floor.grid.window((x, y), 0.1)].any())


def test_a_scanned_room_has_no_leaks_even_along_grazed_walls(floor):
    for step in range(30):
        floor.add_scan(scan_of_room(at=(0.25 * step - 4, 4.6), time=3.0 * step))
    reachable = CostMap(
        floor, RobotSettings(), (0.0, 0.0), [], crossed=(), wary=False, refusals=()
    ).xy
    assert abs(reachable).max() < 5
    assert len(reachable) > 8500


def test_what_has_moved_away_is_cleared(floor):
    floor.add_scan(scan_of_room(half=2.0))
    assert near(floor, floor.occupied, 2, 0)
    for step in range(1, 6):
        floor.add_scan(scan_of_room(time=3.0 * step))
    assert not near(floor, floor.occupied, 2, 0)


def test_a_scan_cannot_clear_what_depth_found_above_it_but_depth_can(floor):
    floor.add_frame(DepthFrame(wall_view(depth_mm=2000)))
    for step in range(6):
        floor.add_scan(scan_of_room(time=3.0 * step))
    assert near(floor, floor.walls, 2, 0)
    floor.add_frame(DepthFrame(wall_view(depth_mm=5000)))
    assert not near(floor, floor.occupied, 2, 0)


def test_a_scan_of_nothing_marks_nothing(floor):
    scan = scan_of_room()
    scan.ranges[:] = np.nan
    floor.add_scan(scan)
    assert not floor.occupied.any()


def test_the_robots_own_map_keeps_thin_walls_and_ignores_inflation(floor):
    cells = np.zeros((200, 200), np.int8)
    cells[:, 141], cells[:, 60], cells[:20] = 100, 99, -1
    floor.add_map(Map(0.0, Pose(-5.0, -5.0, 0.0), 0.05, cells), (0.0, 0.0), COSTMAP_LETHAL)
    assert near(floor, floor.occupied, 2.05, 0)
    assert not near(floor, floor.occupied, -2, 0)
    assert near(floor, floor.known, 4, 4) and not near(floor, floor.known, 0, -4.6)


def test_a_cloud_marks_only_what_the_robot_would_hit(floor):
    points = np.array([[2, 0, 0.5], [0, 2, 0.03], [-2, 0, 1.8]], np.float32)
    floor.add_cloud(Cloud(0.0, (0.0, 0.0, 0.75), points))
    assert [near(floor, floor.occupied, *xy) for xy in points[:, :2]] == [True, False, False]


def test_a_large_map_is_read_further_as_the_robot_travels(floor):
    cells = np.zeros((40, 3400), np.int8)
    cells[:, 3200] = 100
    floor.add_map(Map(0.0, Pose(-10.0, -1.0, 0.0), 0.05, cells), (0.0, 0.0), COSTMAP_LETHAL)
    assert not floor.occupied.any()
    for x in range(70):
        floor.add_pose((float(x), 0.0))
    assert near(floor, floor.occupied, 150, 0)


def test_a_maps_undecided_cells_are_neither_floor_nor_wall(floor):
    cells = np.repeat(np.array([[10, 50, 65]], np.int8), 40, axis=1).repeat(40, axis=0)
    floor.add_map(Map(0.0, Pose(0.0, -1.0, 0.0), 0.05, cells), (0.0, 0.0), occupied_from=65)
    assert [near(floor, floor.known, x, 0) for x in (1, 3, 5)] == [True, False, True]
    assert [near(floor, floor.occupied, x, 0) for x in (1, 3, 5)] == [False, False, True]
