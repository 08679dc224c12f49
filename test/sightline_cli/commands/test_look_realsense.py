"""`look` on a file in the RealSense Viewer's form, which is made here from a rendered room."""

import struct

import numpy as np
import pytest
from rosbags import rosbag1
from rosbags.typesys import Stores, get_typestore
from support.depth_scenes import CAMERA, off_footprint, shoot, wall_at
from support.foreign_bags import cdr, header, new

from grounding_node.image_sources.bag_stills import FrameChoice, read_bag
from grounding_node.image_sources.camera_topics import TopicNames
from grounding_node.image_sources.still import Optics
from grounding_node.lifting.lift import lift_box
from sightline.bags.cdr import STORE
from sightline.settings import Settings

BIN = (2.0, 2.3, 0.4, 0.7, 0.3, 0.9)
ROOM, _ = shoot([BIN], [wall_at(4)])
BASELINE_M = 0.1  # the colour camera is this far to the left of the depth camera
DEPTH, COLOR = "/device_0/sensor_0/Depth_0", "/device_0/sensor_1/Color_0"


def image(stamp, frame, pixels, encoding):
    data = np.frombuffer(pixels.tobytes(), np.uint8)
    fields = (240, 320, encoding, 0, len(data) // 240, data)
    return new("sensor_msgs/Image", header(stamp, frame), *fields)


def lens(focal, model, k1=0.0):
    k = np.array([focal, 0, 159.5, 0, focal, 119.5, 0, 0, 1])
    whole = new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    fields = (model, np.array([k1, 0, 0, 0, 0]), k, np.zeros(9), np.zeros(12), 0, 0, whole)
    return new("sensor_msgs/CameraInfo", header(0, ""), 240, 320, *fields)


def shift(x):
    place, turn = new("geometry_msgs/Vector3", x, 0, 0), new("geometry_msgs/Quaternion", 0, 0, 0, 1)
    return new("geometry_msgs/Transform", place, turn)


@pytest.fixture
def read(tmp_path):
    def read(unit=0.001, newer=False, skew=0.0, moves=False, optics=None):
        frame, depth = "1" if newer else "0", (ROOM.depth_mm * 0.001 / unit).astype(np.uint16)
        later = depth // 2 if moves else depth
        told = new("std_msgs/Float32", 0.001 if newer else unit)
        records = [
            ("/device_0/sensor_0/option/Depth Units/value", told),
            (f"{DEPTH}/info/camera_info", lens(CAMERA.fx, "Brown Conrady")),
            (f"{COLOR}/info/camera_info", lens(280.0, "Inverse Brown Conrady", 1e-4)),
            (f"{DEPTH}/tf/0", shift(0.0)),
            (f"{COLOR}/tf/0", shift(BASELINE_M)),
            (f"{COLOR}/image/data", image(9, frame, np.zeros((240, 320, 3), np.uint8), "rgb8")),
            (f"{DEPTH}/image/data", image(9 + skew, frame, depth, "mono16")),
            (f"{DEPTH}/image/data", image(9.17 + skew, frame, later, "mono16")),
        ]
        old, path = get_typestore(Stores.ROS1_NOETIC), tmp_path / "viewer.bag"
        with rosbag1.Writer(path) as writer:
            kinds = {topic: message.__msgtype__ for topic, message in records}
            links = {one: writer.add_connection(one, kinds[one], typestore=old) for one in kinds}
            for count, (topic, message) in enumerate(records, start=1):
                data = bytes(STORE.cdr_to_ros1(cdr(message), kinds[topic]))
                tail = struct.pack("<f", unit) * (newer and topic.endswith("data"))
                writer.write(links[topic], count, data + tail)
        notes, choice = [], FrameChoice(1)
        (still,) = read_bag(
            path, TopicNames(), choice, optics or Optics(), Settings(), notes.append
        )
        return still, " ".join(notes)

    return read


@pytest.mark.parametrize(
    "file",
    [
        {},
        {"unit": 0.00025},
        {"unit": 0.0001, "newer": True},
        {"skew": 0.1},
        {"optics": Optics(intrinsics="280,280,159.5,119.5")},
    ],
)
def test_depth_is_registered_to_the_colour_camera(read, file):
    still, notes = read(**file)
    assert f"calibration: {COLOR}/info/camera_info" in notes and still.frame == "camera"
    seen = (*BIN[:2], BIN[2] - BASELINE_M, BIN[3] - BASELINE_M)
    left, right = 159.5 - 280 * seen[3] / seen[0], 159.5 - 280 * seen[2] / seen[1]
    (columns,) = np.nonzero(still.view.depth_mm[150] < 2400)
    columns = columns[still.view.depth_mm[150, columns] > 0]
    assert (columns.min(), columns.max()) == pytest.approx((left, right), abs=3)
    lift = lift_box(still.view, (left, 112, right, 196))
    assert off_footprint(still.place(lift.position), seen) < 0.05


def test_depth_from_another_moment_is_not_used_if_the_camera_moved(read):
    still, notes = read(skew=0.1, moves=True)
    assert still.frame is None and "the camera moved" in notes
