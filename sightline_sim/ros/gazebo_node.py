"""Gazebo as a robot on the graph, where there is no `ros_gz_bridge`. It starts its own server.

Time passes as in the embedded simulator: no faster than real time while the nodes work, and in
step with the mission node while it only waits.
"""

import contextlib
import math
import sys
import time
from pathlib import Path

import numpy as np
from geometry_msgs.msg import Twist
from rclpy.node import Node

from sightline import topics
from sightline.errors import InputError
from sightline.events import Capture
from sightline.geometry import Pose
from sightline.ros.heartbeat import Peer
from sightline.ros.link import listen
from sightline.ros.parameters import text_parameter
from sightline.ros.process import NodeComponent, every, run_node
from sightline.runtime import nodes
from sightline.runtime.liveness import Every, Heartbeat
from sightline.settings import Settings
from sightline.truth.scene import Box
from sightline_sim.bases.costmap import true_map
from sightline_sim.bases.follower import STILL
from sightline_sim.fake_vlm.stand_in import StandIn
from sightline_sim.gazebo.base import GazeboBase, check_settings
from sightline_sim.gazebo.sdf import load_scene, read_sdf
from sightline_sim.gazebo.server import GazeboServer, RgbdFrame
from sightline_sim.ros.gazebo_relay import Relay
from sightline_sim.ros.host import SimHost
from sightline_sim.ros.navigate_server import NavigateServer
from sightline_sim.sensing.sensors import Camera
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints
from sightline_sim.worlds.world import World

SCENE = "scene"  # parameters: the scene's folder,
WORLD = "world"  # or an SDF file in its place,
DRIVE = "drive"  # and "base" for the stand-in base, or "cmd_vel" for a real Nav2
STEP_S = 0.1
BASE_PICTURE_S = 1.0  # simulated
IDLE_PICTURE_S = 1.5  # on the wall's clock, as staleness is

# What the stand-in base takes for the extent of a world that it cannot read.
_OPEN_FLOOR = World([Box(0, (0.0, 0.0, -0.05), (60.0, 60.0, 0.1), 0.0, "floor")])


class GazeboNode(NodeComponent):
    def __init__(self, node: Node, settings: Settings) -> None:
        check_settings(settings)
        with contextlib.ExitStack() as stack:
            world = self._start(node, settings, stack)
            self._report = self._server.step(*STILL, STEP_S)
            self._closing = stack.pop_all()
        if settings.sim.give_map:
            self._host.publish_map(true_map(world))
        self._world, self._fallen = world, False
        self._relay = Relay(node, settings)
        self._base = GazeboBase(world, settings.sim)
        self._velocity, self._action = STILL, None
        if text_parameter(node, DRIVE, "base") == "cmd_vel":
            node.create_subscription(Twist, "cmd_vel", self._on_velocity, 1)
        else:
            now, pose = lambda: self._report.motion.stamp, lambda: self._report.motion.pose
            navigator = self._base.navigator
            self._action = NavigateServer(
                node, settings.graph, navigator, now, pose, navigator.take_plan
            )
            Peer(node, nodes.MISSION, settings.graph.stale_s, self._hurry)
        self._base_pictures = Every(BASE_PICTURE_S)
        self._pictured_at, self._picture_after = -math.inf, math.inf
        listen(node, [topics.CAPTURE], self._on_capture)
        self._timer = every(node, STEP_S, self._step)

    def close(self) -> None:
        self._closing.close()

    def _start(self, node: Node, settings: Settings, stack: contextlib.ExitStack) -> World:
        if text_parameter(node, DRIVE, "base") not in ("base", "cmd_vel"):
            raise InputError(f"{DRIVE} is either base or cmd_vel")
        if own := text_parameter(node, WORLD):
            if settings.sim.stand_in:
                raise InputError(f"{own}: the stand-in model cannot read it: name a real model")
            if settings.sim.give_map:
                raise InputError(f"{own}: sim.give_map needs a scene folder, and not an SDF file")
            world = _OPEN_FLOOR.for_robot(settings.robot)
            sdf, models = read_sdf(Path(own)), Path(own).parent
        else:
            (world, sdf), models = (
                load_scene(Path(text_parameter(node, SCENE)), settings.robot),
                None,
            )
        self._viewpoints, self._palette = Viewpoints(), Palette(world)
        self._twin = Camera(world, self._palette, settings.sim) if settings.sim.stand_in else None
        field_of_view = math.radians(settings.sim.camera_fov_deg)
        stand_in = StandIn(world, self._palette, self._viewpoints, settings.sim, field_of_view)
        self._host = stack.enter_context(contextlib.closing(SimHost(node, settings, stand_in)))
        self._server = stack.enter_context(GazeboServer(sdf, settings.sim, models, settings.robot))
        return world

    def _hurry(self, beat: Heartbeat) -> None:
        picture_due = self._picture_after < math.inf
        waiting = self._base.navigator.busy or self._host.model_is_busy or picture_due
        if waiting and abs(beat.time - self._host.time) < 1e-3:
            self._step()
            self._timer.reset()

    def _step(self) -> None:
        if self._action:
            self._velocity = self._base.command(self._report)
            self._action.report([])
        velocity = STILL if self._fallen else self._velocity
        report = self._report = self._server.step(*velocity, STEP_S, self._wants_picture())
        # Its wheels run on one plane, so the world's own floor says when it would have fallen.
        self._fallen |= not self._world.supports(np.array([report.motion.pose.xy]))[0]
        if report.shot:
            self._tell_stand_in(report.shot, report.motion.pose)
        self._host.set_time(report.motion.stamp)
        self._host.set_collisions(report.collisions + self._fallen)
        self._relay.publish(report)

    def _tell_stand_in(self, shot: RgbdFrame, pose: Pose) -> None:
        """A box's colour says which it is. For meshes, the embedded camera says so."""
        if self._twin:
            seen = self._twin.render(pose)
            ids = self._palette.paint(seen.hits.code) if seen.textured else None
            self._viewpoints.note(pose.xy, shot.bgr, ids)

    def _wants_picture(self) -> bool:
        """Rendering is dear: only when asked, for the base, or so that the camera is not stale."""
        then, now = self._report.motion.stamp + STEP_S, time.monotonic()
        asked = then >= self._picture_after
        driving = self._action is not None and self._velocity != STILL
        for_base = driving and self._base_pictures.take(then)
        wanted = asked or for_base or now - self._pictured_at >= IDLE_PICTURE_S
        if asked:
            self._picture_after = math.inf
        if wanted:
            self._pictured_at = now
        return wanted

    def _on_capture(self, capture: Capture) -> None:
        self._picture_after = capture.after

    def _on_velocity(self, message: Twist) -> None:
        self._velocity = message.linear.x, message.angular.z


def main() -> int:
    return run_node(nodes.GAZEBO, GazeboNode, own=(SCENE, WORLD, DRIVE))


if __name__ == "__main__":
    sys.exit(main())
