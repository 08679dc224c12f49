"""Gazebo itself against the embedded simulator, with no ROS between them."""

import math
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from support.gazebo import need_gazebo, processes_naming, wait_for, write_scene

import sightline_sim
from sightline.errors import SightlineError
from sightline.geometry import wrap
from sightline.settings.sim import SimSettings
from sightline.truth.scene import read_boxes
from sightline_sim.gazebo.sdf import load_scene, scene_sdf
from sightline_sim.gazebo.server import GazeboServer
from sightline_sim.sensing.sensors import Camera, Scanner
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import RADIUS_M, World

FLAT = Path(sightline_sim.__file__).parent / "sample" / "flat"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    need_gazebo()
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    wait_for(lambda: not processes_naming(folder))
    assert not list(folder.iterdir())


def drive(server, forward, turn, seconds):
    return [server.step(forward, turn, 0.1) for _ in range(round(seconds * 10))][-1]


def test_both_simulators_see_the_same_flat_even_while_turning():
    world = World(read_boxes(FLAT / "world.txt"))
    palette, scanner = Palette(world), Scanner(world)
    camera = Camera(world, palette, SimSettings())
    with GazeboServer(scene_sdf(world), SimSettings()) as server:
        for _ in range(4):
            drive(server, 0.2, 1.0, 1.4)
            while not (report := server.step(0.2, 1.0, 0.1, picture=True)).sweep:
                pass
            assert report.shot.stamp == report.sweep.stamp == report.motion.stamp
            ours = camera.frame(report.motion.pose)
            assert np.mean(palette.decode(report.shot.bgr) == palette.decode(ours.bgr)) > 0.98
            assert np.percentile(np.abs(report.shot.depth_m - ours.depth_m), 90) < 0.03
            ranges = scanner.scan(0.0, report.motion.pose).ranges
            assert np.median(np.abs(report.sweep.ranges - ranges)) < 0.02
    assert report.collisions == 0


def test_both_see_the_same_furniture_and_it_stops_the_robot_where_a_rug_does_not():
    world, sdf = load_scene(FLAT)
    with GazeboServer(sdf, SimSettings()) as server:
        drive(server, 0.0, 1.0, 2.9)
        while not (report := server.step(0.0, 0.0, 0.1, picture=True)).sweep:
            pass
        stopped = drive(server, 0.5, 0.0, 4.0)
    ours = Camera(world, Palette(world), SimSettings()).frame(report.motion.pose)
    assert np.percentile(np.abs(report.shot.depth_m - ours.depth_m), 90) < 0.03
    assert np.corrcoef(report.shot.bgr.ravel(), ours.bgr.ravel())[0, 1] > 0.9
    ranges = Scanner(world).scan(0.0, report.motion.pose).ranges
    assert np.median(np.abs(report.sweep.ranges - ranges)) < 0.02
    assert (report.collisions, stopped.collisions) == (0, 1)
    assert world.touched_at(stopped.motion.pose.xy, RADIUS_M + 0.02).label == "sofa"
    assert world.clearance(stopped.motion.pose.xy) > RADIUS_M - 0.02


def test_the_robot_moves_as_told_and_a_collision_stops_it_and_counts_once(tmp_path):
    things = [("rug", 0.7, 0.0, 0.6, 2.0, 0.05), ("crate", 2.0, 0.0, 0.4, 1.0, 0.3)]
    sdf = scene_sdf(load_world(write_scene(tmp_path / "room", things)))
    with GazeboServer(sdf, SimSettings()) as server:
        start = drive(server, 0.0, 0.0, 0.5).motion
        moved = drive(server, 0.5, 0.0, 2.0)
        assert moved.motion.stamp - start.stamp == pytest.approx(2.0)
        assert moved.motion.pose == pytest.approx((1.0, 0.0, 0.0), abs=0.06)
        assert moved.collisions == 0
        stopped = drive(server, 0.5, 0.0, 3.0)
        assert stopped.motion.pose.x == pytest.approx(1.8 - RADIUS_M, abs=0.02)
        assert stopped.collisions == 1
        before = drive(server, -0.3, 0.0, 1.0).motion.pose
        after = drive(server, 0.0, 1.0, 1.5).motion.pose
        assert wrap(after.yaw - before.yaw) == pytest.approx(1.5, abs=0.1)
        assert math.dist(after.xy, before.xy) < 0.05


def test_a_server_that_dies_is_reported(scratch):
    with GazeboServer(scene_sdf(load_world(FLAT)), SimSettings()) as server:
        wait_for(lambda: len(processes_naming(scratch)) == 2)
        [gz] = set(processes_naming(scratch)) - {server.process_group}
        os.kill(gz, signal.SIGKILL)
        with pytest.raises(SightlineError, match="Gazebo failed: the server ended"):
            server.step(0.0, 0.0, 0.1)


OWNER = """
import sys
from pathlib import Path
from sightline.settings.sim import SimSettings
from sightline_sim.gazebo.sdf import scene_sdf
from sightline_sim.gazebo.server import GazeboServer
from sightline_sim.worlds.loading import load_world

server = GazeboServer(scene_sdf(load_world(Path(sys.argv[1]))), SimSettings())
while True:
    print(server.step(0.0, 1.0, 0.1).motion.stamp, flush=True)
"""


def test_the_server_is_on_loopback_and_does_not_outlive_an_owner_that_is_killed(scratch):
    command = [sys.executable, "-c", OWNER, str(FLAT)]
    with subprocess.Popen(command, cwd=FLAT.parents[2], stdout=subprocess.PIPE) as owner:
        try:
            assert float(owner.stdout.readline()) > 0
            processes = processes_naming(scratch)
            assert len(processes) == 2
            for process in processes:
                assert b"\0GZ_IP=127.0.0.1\0" in Path(f"/proc/{process}/environ").read_bytes()
        finally:
            owner.kill()
    wait_for(lambda: not processes_naming(scratch))
