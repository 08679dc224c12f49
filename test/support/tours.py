"""Tour folders and bags of footage, for tests."""

import json
import math
import subprocess
import sys
from pathlib import Path

import cv2
import numpy as np
from support.foreign_bags import header, new, tf

from sightline.bags.cdr import compress_depth
from sightline.events import Capture
from sightline.geometry import Pose
from sightline.spatial.rotations import quaternion_from_matrix

ROOT = Path(__file__).parents[2]
FLAT = ROOT / "sightline_sim" / "sample" / "flat"
DEPTH_FORM = "16UC1; compressedDepth"


def render_tour(out, *options):
    """Of the sample flat."""
    command = [sys.executable, ROOT / "benchmarks" / "make_tours.py", FLAT, out, *options]
    subprocess.run([*map(str, command)], check=True, capture_output=True)
    return out


def write_tour(folder, views):
    for part in ("color", "depth"):
        (folder / part).mkdir(parents=True)
    for number, view in enumerate(views):
        (folder / "color" / f"{number:06d}.png").write_bytes(view.picture)
        cv2.imwrite(str(folder / "depth" / f"{number:06d}.png"), view.depth_mm)
    poses = np.array([view.map_from_camera for view in views])
    stamps = [view.stamp for view in views]
    table = np.column_stack([stamps, poses[:, :3, 3], quaternion_from_matrix(poses)])
    np.savetxt(folder / "poses.txt", table, fmt="%.5f")
    about = {"frames": len(views), "intrinsics": views[0].camera._asdict()}
    (folder / "tour.json").write_text(json.dumps(about))
    return folder


def film(drive, poses, start=1.0, hz=2.0):
    """What a `Drive`'s camera sees from each (x, y, yaw)."""
    views = []
    for number, pose in enumerate(poses):
        drive.robot.body.pose = Pose(*pose)
        views += drive.robot.capture(start + number / hz, Capture("film", number, 0.0))
    return views


def look_round(x, y, frames):
    return [(x, y, math.tau * number / frames) for number in range(frames)]


def bag_records(views, frame="map"):
    """For `write_bag`: a robot's camera and TF, as its drivers would publish them."""
    width, height, fx, fy, cx, cy = views[0].camera
    k = np.array([fx, 0, cx, 0, fy, cy, 0, 0, 1])
    lens = ("plumb_bob", np.zeros(5), k, np.eye(3).ravel(), np.zeros(12), 0, 0)
    whole = new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    info = new("sensor_msgs/CameraInfo", header(1, "optical"), height, width, *lens, whole)
    mount = tf((0, "base_link", "optical", 0.0, 0.0, 0))
    change = mount.transforms[0].transform
    change.translation.z = views[0].map_from_camera[2, 3]
    change.rotation = new("geometry_msgs/Quaternion", -0.5, 0.5, -0.5, 0.5)
    records = [("/tf_static", mount), ("/cam/color/camera_info", info)]
    for view in views:
        records.append(("/tf", tf((view.stamp, frame, "base_link", *view.base))))
        for topic, form, data in (
            ("/cam/color/image/compressed", "png", view.picture),
            ("/cam/depth/image/compressedDepth", DEPTH_FORM, compress_depth(view.depth_mm)),
        ):
            fields = header(view.stamp, "optical"), form, np.frombuffer(data, np.uint8)
            records.append((topic, new("sensor_msgs/CompressedImage", *fields)))
    return records
