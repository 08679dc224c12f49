import json

import cv2
import numpy as np
from support.tours import render_tour

from sightline.spatial.rotations import matrix_from


def test_a_tilted_camera_s_depth_and_poses_put_the_floor_at_zero(tmp_path):
    tour = render_tour(tmp_path / "tour", "--frames", 2, "--noise", "none")
    lens = json.loads((tour / "tour.json").read_text())["intrinsics"]
    v, u = np.mgrid[: lens["height"], : lens["width"]]
    rays = np.dstack([(u - lens["cx"]) / lens["fx"], (v - lens["cy"]) / lens["fy"], u * 0 + 1])
    for number, row in enumerate(np.loadtxt(tour / "poses.txt")):
        depth = cv2.imread(str(tour / "depth" / f"{number:06d}.png"), cv2.IMREAD_UNCHANGED) / 1000
        pose = matrix_from(row[1:4], row[4:])
        heights = (rays * depth[..., None] @ pose[2, :3] + pose[2, 3])[depth > 0]
        assert heights.min() > -0.02
        assert np.mean(abs(heights) < 0.01) > 0.05
    truth = json.loads((tour / "objects.json").read_text())
    assert truth["nouns"] == []  # two frames show nothing well
    assert len(truth["absent"]) == 5
