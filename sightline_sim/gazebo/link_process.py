"""Our end of gz.transport: starts `gz sim`, steps it, and passes on what its sensors say.

This is a script for Gazebo's own Python, so it imports nothing of Sightline's. Gazebo's bindings
fit only that Python, and need a newer C++ library than the one that rclpy loads. Requests and
replies are pickled plain values, on standard input and output.
"""

import os
import pickle
import queue
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

PATIENCE_S = 120.0  # on the wall's clock; a busy machine only makes things slower
RELEASE_S = 0.5  # a contact counts once, until the robot has been clear for this long
BINDINGS = (("", ""), ("14", "11"), ("13", "10"))  # Jetty's, Ionic's and Harmonic's
SENSORS = {
    "odometry": ("/odom", "odometry", "Odometry"),
    "scan": ("/scan", "laserscan", "LaserScan"),
    "color": ("/camera/image", "image", "Image"),
    "depth": ("/camera/depth_image", "image", "Image"),
    "info": ("/camera/camera_info", "camera_info", "CameraInfo"),
}


class Bindings:
    def __init__(self) -> None:
        for transport, messages in BINDINGS:
            try:
                self.node = import_module(f"gz.transport{transport}").Node
                self._messages = f"gz.msgs{messages}"
                self.kind("clock", "Clock")
                return
            except ImportError:
                continue
        raise ImportError("this Python has no gz.transport and gz.msgs")

    def kind(self, module: str, name: str) -> Any:
        return getattr(import_module(f"{self._messages}.{module}_pb2"), name)


class Link:
    def __init__(self, server: "subprocess.Popen[bytes]", world: str, step_s: float) -> None:
        self._server, self._world, self._step_s = server, f"/world/{world}", step_s
        self._gz = gz = Bindings()
        self._node = gz.node()
        self._changed = threading.Condition()
        self._heard: dict[str, Any] = {}
        self._time = 0.0
        self._collisions, self._touched_at = 0, -RELEASE_S
        for name, (topic, *kind) in SENSORS.items():
            self._listen(name, topic, gz.kind(*kind))
        self._node.subscribe(gz.kind("contacts", "Contacts"), "/contacts", self._on_contacts)
        self._cmd_vel = self._node.advertise("/cmd_vel", gz.kind("twist", "Twist"))
        self._trigger = self._node.advertise("/camera/trigger", gz.kind("boolean", "Boolean"))

    def warm_up(self) -> None:
        """Step until every sensor has been heard: first messages are lost while peers connect."""
        clock = f"{self._world}/clock"
        self._listen("clock", clock, self._gz.kind("clock", "Clock"))
        self._wait("its clock", lambda: "clock" in self._heard)
        self._wait("its controls", lambda: f"{self._world}/control" in self._node.service_list())

        def warm() -> bool:
            self._trigger.publish(self._gz.kind("boolean", "Boolean")(data=True))
            self._run(10)
            self._wait("a step", lambda: self._reached(self._heard["clock"].sim))
            return self._cmd_vel.has_connections() and all(name in self._heard for name in SENSORS)

        self._wait("every sensor", warm)
        self._node.unsubscribe(clock)  # a paused server sends it a thousand times a second

    def step(self, forward: float, turn: float, seconds: float, picture: bool) -> dict[str, Any]:
        """Drive at a velocity for a time. A picture is taken at some moment within it."""
        twist = self._gz.kind("twist", "Twist")()
        twist.linear.x, twist.angular.z = forward, turn
        self._cmd_vel.publish(twist)
        if picture:
            self._trigger.publish(self._gz.kind("boolean", "Boolean")(data=True))
        self._run(max(round(seconds / self._step_s), 1))
        self._wait("a step", lambda: self._reached(self._heard["odometry"].header.stamp))
        with self._changed:
            report = {"collisions": self._collisions, "motion": _motion(self._heard["odometry"])}
            if "scan" in self._heard:
                report["sweep"] = _sweep(self._heard.pop("scan"))
            parts = [self._heard.get(name) for name in ("color", "depth", "info")]
            if None not in parts and len({_stamp(part) for part in parts}) == 1:
                report["shot"] = _shot(*(self._heard.pop(n) for n in ("color", "depth", "info")))
        return report

    def _run(self, steps: int) -> None:
        # The bindings hold Python's lock while they wait, and the answer cannot get past a
        # callback that needs it. So ask without waiting, and watch the time instead.
        control = self._gz.kind("world_control", "WorldControl")
        request, answer = control(pause=True, multi_step=steps), self._gz.kind("boolean", "Boolean")
        self._node.request(f"{self._world}/control", request, control, answer, 0)
        self._time += steps * self._step_s

    def _reached(self, stamp: Any) -> bool:
        return bool(stamp.sec + stamp.nsec / 1e9 > self._time - self._step_s / 2)

    def _listen(self, name: str, topic: str, kind: Any) -> None:
        def keep(message: Any) -> None:
            with self._changed:
                self._heard[name] = message
                self._changed.notify()

        self._node.subscribe(kind, topic, keep)

    def _on_contacts(self, message: Any) -> None:
        if message.contact:
            self._collisions += self._time - self._touched_at >= RELEASE_S
            self._touched_at = self._time

    def _wait(self, what: str, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not done():
            if self._server.poll() is not None:
                raise RuntimeError(f"the server ended with status {self._server.returncode}")
            if time.monotonic() > deadline:
                raise RuntimeError(f"waited {PATIENCE_S:g} s for {what}")
            with self._changed:
                self._changed.wait(0.005)


def _stamp(message: Any) -> float:
    return float(message.header.stamp.sec + message.header.stamp.nsec / 1e9)


def _frame(message: Any) -> str:
    return next((str(item.value[0]) for item in message.header.data if item.key == "frame_id"), "")


def _motion(odometry: Any) -> dict[str, Any]:
    place, turn = odometry.pose.position, odometry.pose.orientation
    return {
        "stamp": _stamp(odometry),
        "position": (place.x, place.y, place.z),
        "orientation": (turn.x, turn.y, turn.z, turn.w),
        "velocity": (odometry.twist.linear.x, odometry.twist.angular.z),
    }


def _sweep(scan: Any) -> dict[str, Any]:
    fields = ("angle_min", "angle_step", "range_min", "range_max")
    plain = {name: getattr(scan, name) for name in fields}
    return {"stamp": _stamp(scan), "frame": _frame(scan), "ranges": list(scan.ranges), **plain}


def _shot(color: Any, depth: Any, info: Any) -> dict[str, Any]:
    return {
        "stamp": _stamp(color),
        "frame": _frame(color),
        "width": color.width,
        "height": color.height,
        "rgb": color.data,
        "depth": depth.data,
        "k": list(info.intrinsics.k),
        "p": list(info.projection.p),
    }


def _read_requests(requests: "queue.Queue[Any]", scratch: str) -> None:
    """However Sightline ends, its pipe closes, and the server must not outlive it."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)  # the server can outlast SIGINT


def serve(gz: str, sdf_file: str, world: str, step_s: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Gazebo's libraries print
    requests: queue.Queue[Any] = queue.Queue()
    threading.Thread(target=_read_requests, args=(requests, os.path.dirname(sdf_file))).start()
    try:
        command = [gz, "sim", "-s", "--headless-rendering", "-v", "1", sdf_file]
        link = Link(subprocess.Popen(command, stdin=subprocess.DEVNULL), world, float(step_s))
        link.warm_up()
        while True:
            pickle.dump(link.step(*requests.get()), replies, protocol=4)
            replies.flush()
    except Exception as error:  # anything at all, or Sightline would wait for a reply
        pickle.dump({"error": str(error)}, replies, protocol=4)
        replies.close()


if __name__ == "__main__":
    if sys.argv[1:] == ["--check"]:
        Bindings()
    else:
        serve(*sys.argv[1:])
