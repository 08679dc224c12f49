import math

import numpy as np
import pytest
from support.sim_worlds import Drive, as_meshes, room, wall, write_glb

from sightline.geometry import Pose
from sightline.records import Wanted
from sightline_sim.fake_vlm.stand_in import TaskLine
from sightline_sim.worlds.loading import load_world


def doorway(width):
    return room(wall(2.5, -5, 2.5, -width / 2 - 0.05), wall(2.5, width / 2 + 0.05, 2.5, 5))


def times_present(drive, goal, seconds):
    """When the world has something in the doorway, as a goal is sent again and again."""
    world, times = drive.robot.body._world, []
    for _ in range(seconds * 10):
        if not drive.robot.moving:
            drive.send(*goal)
        if len(world.passing_outline()):
            assert math.dist(world.boxes[-1].center[:2], (2.5, 0)) < 0.15
            times.append(drive.time)
        drive.wait(0.1)
    return times


@pytest.mark.parametrize("meshes", [False, True])
@pytest.mark.parametrize("kind", ["rgbd", "panorama"])
def test_a_person_blocks_the_first_doorway_once_for_twenty_seconds(tmp_path, kind, meshes):
    world = load_world(write_glb(tmp_path, as_meshes(doorway(1)))) if meshes else doorway(1)
    drive = Drive(world, kind, noise="field")
    times = times_present(drive, (4, 0), 45)
    assert len(times) == 200
    assert max(pose.x for pose in drive.track[: round(times[-1] * 10)]) < 2.2
    assert drive.pose.x > 3.5
    assert times_present(drive, (0, 0), 15) == []
    assert (drive.robot.body.collisions, drive.pose.x < 0.5) == (0, True)


@pytest.mark.parametrize(("width", "comes"), [(1.4, True), (1.6, False)])
def test_only_a_narrow_gap_gets_the_person(width, comes):
    assert bool(times_present(Drive(doorway(width), noise="field"), (4, 0), 10)) == comes


@pytest.mark.parametrize(
    ("world", "goal"),
    [(room(half=3), (2.65, 2.65)), (doorway(1), (2.0, 0))],
    ids=["corner", "short"],
)
def test_no_one_comes_unless_the_base_is_to_pass_through(world, goal):
    assert times_present(Drive(world, noise="field"), goal, 12) == []


@pytest.mark.parametrize("meshes", [False, True])
def test_the_person_is_seen_and_solid(tmp_path, meshes):
    world = load_world(write_glb(tmp_path, as_meshes(room()))) if meshes else room()
    drive = Drive(world, noise="field", seed=2)
    robot, before = drive.robot, drive.robot.frame()
    assert robot.sweep(0).ranges[180] == pytest.approx(4.95)
    robot.body._world.set_person(Pose(2.15, 0, 0))
    frame = robot.frame()
    rows, columns = np.nonzero((frame.bgr != before.bgr).any(axis=2))
    assert (np.ptp(columns) / 160, np.ptp(rows) / 160) == pytest.approx((0.5, 1.7), abs=0.03)
    assert (frame.depth_m[240, 320], robot.sweep(0).ranges[180]) == pytest.approx((2, 2), abs=0.01)
    task = TaskLine(candidates=(Wanted(name="person", noun="person", text="the person"),))
    assert drive.stand_in.answer(task, [frame.bgr])["here"] == ["A place with: person."]
    robot.body.drive(0.5, 0, 5)
    assert (robot.body.collisions, robot.body.pose.x) == (1, pytest.approx(1.8, abs=0.06))
