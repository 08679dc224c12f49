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

Server = subprocess.Popen[bytes]

PATIENCE_S = 120.0  # on the wall's clock; a busy machine only makes things slower
ASK_AGAIN_S = 2.0
RELEASE_S = 0.5  # a contact counts once, until the robot has been clear for this long
BINDINGS = (("", ""), ("14", "11"), ("13", "10"))  # Jetty's, Ionic's and Harmonic's
SENSORS = {
    "odometry": ("/odom", "odometry", "Odometry"),
    "scan": ("/scan", "laserscan", "LaserScan"),
    "color": ("/camera/image", "image", "Image"),
    "depth": ("/camera/depth_image", "image", "Image"),
    "info": ("/camera/camera_info", "camera_info", "CameraInfo"),
}
PICTURE = ("color", "depth", "info")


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
    def __init__(self, server: Server, world: str, step_s: float, scan_s: float) -> None:
        self._server, self._world = server, f"/world/{world}"
        self._step_s, self._scan_s = step_s, scan_s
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
            self._ask_for_picture()
            self._run(10)
            end = self._time - self._step_s / 2
            self._wait("a step", lambda: _seconds(self._heard["clock"].sim) > end)
            return self._cmd_vel.has_connections() and all(name in self._heard for name in SENSORS)

        self._wait("every sensor", warm)
        self._node.unsubscribe(clock)  # a paused server sends it a thousand times a second

    def step(self, forward: float, turn: float, seconds: float, picture: bool) -> dict[str, Any]:
        """Drive at a velocity for a time, and wait for all that the sensors owe by then."""
        twist = self._gz.kind("twist", "Twist")()
        twist.linear.x, twist.angular.z = forward, turn
        self._cmd_vel.publish(twist)
        scans_before = self._scans_due()
        self._run(max(round(seconds / self._step_s), 1))
        self._wait("a step", lambda: self._has("odometry", self._time))
        report = {"collisions": self._collisions, "motion": _motion(self._heard["odometry"])}
        if self._scans_due() > scans_before:
            self._wait("a scan", lambda: self._has("scan", self._scans_due() * self._scan_s))
            report["sweep"] = _sweep(self._heard["scan"])
        if picture:
            self._wait("a picture", self._has_picture, self._ask_for_picture)
            report["shot"] = _shot(*(self._heard[part] for part in PICTURE))
        return report

    def _scans_due(self) -> int:
        return int((self._time + self._step_s / 2) / self._scan_s)

    def _ask_for_picture(self) -> None:
        self._trigger.publish(self._gz.kind("boolean", "Boolean")(data=True))

    def _has_picture(self) -> bool:
        return all(self._has(part, self._time) for part in PICTURE)

    def _has(self, name: str, stamp: float) -> bool:
        return _stamp(self._heard[name]) > stamp - self._step_s / 2

    def _run(self, steps: int) -> None:
        # The bindings hold Python's lock while they wait, and the answer cannot get past a
        # callback that needs it. So ask without waiting, and watch the time instead.
        control = self._gz.kind("world_control", "WorldControl")
        request, answer = control(pause=True, multi_step=steps), self._gz.kind("boolean", "Boolean")
        self._node.request(f"{self._world}/control", request, control, answer, 0)
        self._time += steps * self._step_s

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

    def _wait(
        self, what: str, done: Callable[[], bool], ask: Callable[[], None] | None = None
    ) -> None:
        deadline, ask_at = time.monotonic() + PATIENCE_S, 0.0
        while not done():
            if ask and time.monotonic() > ask_at:  # a trigger is lost if the camera was busy
                ask()
                ask_at = time.monotonic() + ASK_AGAIN_S
            if self._server.poll() is not None:
                raise RuntimeError(f"the server ended with status {self._server.returncode}")
            if time.monotonic() > deadline:
                raise RuntimeError(f"waited {PATIENCE_S:g} s for {what}")
            with self._changed:
                self._changed.wait(0.005)


def _seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nsec / 1e9)


def _stamp(message: Any) -> float:
    return _seconds(message.header.stamp)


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
    }


def _read_requests(requests: queue.Queue[Any], server: Server, scratch: str) -> None:
    """However Sightline ends, its pipe closes, and the server must not outlive it."""
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        server.kill()  # it can outlast SIGINT
        server.wait()
        shutil.rmtree(scratch, ignore_errors=True)
        os.killpg(0, signal.SIGKILL)  # ourselves, and whatever a wrapper script started


def serve(gz: str, sdf_file: str, world: str, step_s: str, scan_s: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Gazebo's libraries print
    command = [gz, "sim", "-s", "--headless-rendering", "-v", "1", sdf_file]
    server = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    requests: queue.Queue[Any] = queue.Queue()
    scratch = os.path.dirname(sdf_file)
    threading.Thread(target=_read_requests, args=(requests, server, scratch)).start()
    try:
        link = Link(server, world, float(step_s), float(scan_s))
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
