"""What the nodes cost while they wait, on a robot with 200 Hz odometry and 30 Hz pictures.

    python benchmarks/idle.py [--minutes 10]

It exits with status 1 if the three nodes take 0.2 cores or 600 MB, or if their memory grows.
"""

import argparse
import sys
import time

import numpy as np
import psutil
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from tf2_msgs.msg import TFMessage

from sightline.events import Scan
from sightline.geometry import Pose
from sightline.ros.convert import header, image, stamp
from sightline.ros.process import every
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline.views import Pinhole
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.live_graph import running

THREE = (nodes.CAMERA, nodes.GROUNDING, nodes.MISSION)
WARM_UP_S = 45.0  # the transform buffer fills in 38 s
MOST_CORES, MOST_MB, MOST_GROWTH_MB = 0.2, 600.0, 10.0


class RepeatedMessage:
    """One message, sent again and again with a new stamp. It catches up when it falls behind."""

    def __init__(self, node, topic, message, hertz, offset=4):
        self.name, self.sent, self.hertz = topic, 0, hertz
        self._data, self._offset = bytearray(serialize_message(message)), offset
        self._publisher = node.create_publisher(type(message), topic, 10)
        self._started = time.monotonic()
        every(node, 1 / hertz, self._send)

    def _send(self):
        owed = int((time.monotonic() - self._started) * self.hertz) - self.sent
        for _ in range(min(owed, 4)):
            now = stamp(time.time())
            words = np.array([now.sec, now.nanosec], "<u4").tobytes()
            self._data[self._offset : self._offset + 8] = words
            self._publisher.publish(bytes(self._data))
            self.sent += 1


def robot(node, settings):
    camera, optical = settings.camera, header(0.0, "camera")
    fixed = [
        drivers.transform(header(0.0, parent), child, np.eye(4))
        for parent, child in (("map", "odom"), ("base_link", "camera"))
    ]
    node.create_publisher(TFMessage, "tf_static", latched()).publish(TFMessage(transforms=fixed))
    moving = TFMessage(transforms=[drivers.transform(header(0.0, "odom"), "base_link", np.eye(4))])
    color, depth = np.zeros((480, 640, 3), np.uint8), np.zeros((480, 640), np.uint16)
    info = drivers.camera_info(optical, Pinhole(640, 480, 320, 320, 319.5, 239.5))
    ranges = Scan(0.0, Pose(0, 0, 0), -np.pi, np.pi / 180, 12.0, np.full(360, 2.0, np.float32))
    return [
        RepeatedMessage(node, "tf", moving, 200, offset=8),
        RepeatedMessage(node, "odom", Odometry(), 200),
        RepeatedMessage(node, camera.color_topic, image(optical, color, "rgb8"), 30),
        RepeatedMessage(node, camera.depth_topic, image(optical, depth, "16UC1"), 30),
        RepeatedMessage(node, camera.info_topic, info, 30),
        RepeatedMessage(node, "scan", drivers.laser_scan(header(0.0, "base_link"), ranges), 10),
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=10.0)
    seconds = 60 * parser.parse_args().minutes
    settings = Settings()
    with running(settings, {nodes.MISSION: {"use_sim_time": False}}) as live:
        streams = robot(live.client.node, settings)
        live.wait(lambda: False, WARM_UP_S)
        watched = {spec: psutil.Process(p.pid) for spec, p in live.processes.running.items()}

        def reading():
            return {
                spec: np.array([sum(node.cpu_times()[:2]), node.memory_info().rss / 1e6])
                for spec, node in watched.items()
            }

        first, sent, posed = reading(), [stream.sent for stream in streams], len(live.poses)
        live.wait(lambda: False, seconds)
        last = reading()
    rates = {
        f"{stream.name} sent": ((stream.sent - before) / seconds, stream.hertz)
        for stream, before in zip(streams, sent, strict=True)
    }
    rates["sightline/pose received"] = ((len(live.poses) - posed) / seconds, 10)
    for name, (rate, _) in rates.items():
        print(f"{name:<32} {rate:5.1f} Hz")
    if too_slow := any(rate < 0.9 * wanted for rate, wanted in rates.values()):
        print("The machine was too busy to keep these rates, so the figures below are too low.")
    rows = {spec.name: (first[spec], last[spec]) for spec in watched}
    rows["the three"] = tuple(sum(side[spec] for spec in THREE) for side in (first, last))
    for name, (before, after) in rows.items():
        cores = (after[0] - before[0]) / seconds
        print(f"{name:<16} {cores:.3f} cores  {before[1]:4.0f} MB, then {after[1]:4.0f} MB")
    grew = after[1] - before[1] > MOST_GROWTH_MB
    return too_slow or grew or cores >= MOST_CORES or after[1] >= MOST_MB


if __name__ == "__main__":
    sys.exit(int(main()))
