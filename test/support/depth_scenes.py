"""Views of a few blocks on a floor, by a small renderer of its own that can tilt its camera.

A block is (x0, x1, y0, y1, z0, z1). The camera stands at the origin.
"""

import dataclasses
import math

import cv2
import numpy as np

from sightline.geometry import Pose
from sightline.views import Pinhole, View

CAMERA = Pinhole(320, 240, 160.0, 160.0, 159.5, 119.5)
FLOOR = (-30, 30, -30, 30, -1, 0)


def wall_at(x):
    return (x, x + 0.1, -30, 30, 0, 6)


def shoot(target, others=(), *, yaw=0.0, down=0.0, height=0.85, sigma=0.0, keep=1.0, index=0):
    """A view, and the box round what shows of the `target` blocks. Depth ends at 8 m."""
    forward = np.array([math.cos(yaw), math.sin(yaw), -math.tan(down)]) * math.cos(down)
    right = np.array([math.sin(yaw), -math.cos(yaw), 0])
    pose = np.eye(4)
    pose[:3] = np.column_stack([right, np.cross(forward, right), forward, (0, 0, height)])
    depth_mm = np.zeros((CAMERA.height, CAMERA.width), np.uint16)
    view = View("look", index, 0.0, b"", "png", depth_mm, CAMERA, pose, Pose(0, 0, yaw))
    v, u = np.indices(depth_mm.shape)
    rays = np.moveaxis(view.to_map(u, v, np.ones(1)) - pose[:3, 3], -1, 0).copy() + 1e-12
    hits = np.array([_hit(block, pose[:3, 3], rays) for block in (*target, *others, FLOOR)])
    depth, random = np.minimum(hits.min(axis=0), 99), np.random.default_rng(0)
    noisy = depth + sigma * depth**2 * random.standard_normal(depth.shape)
    depth_mm[:] = np.where((depth < 8) & (random.random(depth.shape) < keep), noisy * 1000, 0)
    rows, columns = np.nonzero((hits.argmin(axis=0) < len(target)) & (depth < 99))
    return view, (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)


def blurred(view, pixels=2.5):
    """As a stereo camera gives it, with a ramp at every edge."""
    inverse = 1000 / np.where(view.depth_mm > 0, view.depth_mm, 8000)
    depth_mm = 1000 / cv2.GaussianBlur(inverse, (0, 0), pixels) * (view.depth_mm > 0)
    return dataclasses.replace(view, depth_mm=depth_mm.astype(np.uint16))


def dark(target, others=(), **camera):
    """Like `shoot`, but the target gives no reading."""
    view, box = shoot(target, others, **camera)
    exact = {**camera, "sigma": 0.0, "keep": 1.0}
    behind = shoot(others, **exact)[0].depth_mm
    view.depth_mm[shoot(target, others, **exact)[0].depth_mm != behind] = 0
    return view, box


def _hit(block, eye, rays):
    ends = (np.reshape(block, (3, 2)).T - eye)[:, :, None, None] / rays
    enter, leave = ends.min(axis=0).max(axis=0), ends.max(axis=0).min(axis=0)
    return np.where((enter <= leave) & (enter > 0), enter, np.inf)


def off_footprint(points, block):
    """The distance of the furthest of `points` from a block, seen from above."""
    xy = np.reshape(points, (-1, np.shape(points)[-1]))[:, :2]
    low, high = np.reshape(block[:4], (2, 2)).T
    return np.linalg.norm(xy - np.clip(xy, low, high), axis=1).max()
