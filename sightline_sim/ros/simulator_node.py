"""The embedded simulator as a robot on the graph.

Its clock keeps real time while the nodes work, so their work costs what it would on a robot. Only
waiting is sped up, for the base or the stand-in, and then in step with the mission node.
"""

import sys
import time
from pathlib import Path

from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from std_msgs.msg import String

from sightline import topics
from sightline.errors import InputError
from sightline.events import Capture
from sightline.ros.convert import pose_stamped
from sightline.ros.heartbeat import Peer
from sightline.ros.link import listen
from sightline.ros.parameters import text_parameter
from sightline.ros.process import NodeComponent, every, run_node
from sightline.runtime import nodes
from sightline.runtime.liveness import Heartbeat
from sightline.settings import Settings
from sightline_sim.bodies.rgbd_robot import RgbdRobot
from sightline_sim.robots import build
from sightline_sim.ros.host import SimHost
from sightline_sim.ros.panorama_body import PanoramaBody
from sightline_sim.ros.rgbd_body import RgbdBody
from sightline_sim.worlds.loading import load_world

SCENE = "scene"  # parameters: the scene's folder,
DRIVE = "drive"  # and "base" for its own base, "real_time" for that never sped up, or "cmd_vel"
STEPS_S = {"base": 0.1, "real_time": 0.1, "cmd_vel": 0.05}
PICTURE_PERIOD_S = 0.5  # of wall time, and there is one more for each capture


class SimulatorNode(NodeComponent):
    def __init__(self, node: Node, settings: Settings) -> None:
        drive = text_parameter(node, DRIVE, "base")
        if drive not in STEPS_S:
            raise InputError(f"{DRIVE} cannot be {drive!r}: choose from {', '.join(STEPS_S)}")
        if settings.sim.give_map and settings.robot.kind != "rgbd":
            raise InputError("sim.give_map needs the rgbd robot here: no other reads a map topic")
        world = load_world(Path(text_parameter(node, SCENE)))
        self._robot, stand_in = build(world, settings)
        self._host = SimHost(node, settings, stand_in)
        self._body = (
            RgbdBody(node, settings, self._host, world, self._robot, drive == "cmd_vel")
            if isinstance(self._robot, RgbdRobot)
            else PanoramaBody(node, settings, self._host, self._robot)
        )
        self._log, self._step_s = node.get_logger(), STEPS_S[drive]
        self._map_frame = settings.graph.map_frame
        self._true_poses = node.create_publisher(PoseStamped, nodes.TRUE_POSE, 1000)
        self._pictured_at = 0.0
        self._picture_after: float | None = None
        self._camera_on = True
        if drive == "base":
            Peer(node, nodes.MISSION, settings.graph.stale_s, self._hurry)
        listen(node, [topics.CAPTURE], self._on_capture)
        node.create_subscription(String, nodes.FAULT, self._on_fault, 10)
        self._timer = every(node, self._step_s, self._step)

    def close(self) -> None:
        self._host.close()

    def _hurry(self, beat: Heartbeat) -> None:
        picture_due = self._camera_on and self._picture_after is not None
        waiting = self._robot.moving or self._host.model_is_busy or picture_due
        if waiting and abs(beat.time - self._host.time) < 1e-3:
            self._step()
            self._timer.reset()

    def _step(self) -> None:
        self._body.move(self._step_s)
        self._host.set_time(round(self._host.time + self._step_s, 3))
        self._host.set_collisions(self._robot.body.collisions)
        true_pose = pose_stamped(self._host.time, self._map_frame, self._robot.body.pose)
        self._true_poses.publish(true_pose)
        asked = self._picture_after is not None and self._host.time >= self._picture_after
        due = asked or time.monotonic() - self._pictured_at >= PICTURE_PERIOD_S
        self._body.publish(with_picture=due and self._camera_on)
        if due:
            self._pictured_at = time.monotonic()
        if asked:
            self._picture_after = None

    def _on_capture(self, capture: Capture) -> None:
        soon = capture.after < self._host.time + 5.0  # if not, it is from before a reset
        self._picture_after = capture.after if soon else None

    def _on_fault(self, message: String) -> None:
        """Faults on demand, to try how the nodes take them."""
        match message.data.split():
            case ["camera", "on" | "off" as state]:
                self._camera_on = state == "on"
            case ["base", "on" | "off" | "inactive" | "aborts" as state] if isinstance(
                self._body, RgbdBody
            ):
                self._body.set_base(state)
            case ["clock", "reset"]:
                self._picture_after = None
                self._host.set_time(0.0)
            case _:
                self._log.warning(f"There is no fault called {message.data[:80]!r}.")


def main() -> int:
    return run_node(nodes.SIMULATOR, SimulatorNode, own=(SCENE, DRIVE))


if __name__ == "__main__":
    sys.exit(main())
