"""Whether real floors, shiny ones too, would stop the robot. `drops.py real` runs this.

None of these frames shows a drop, so all floor that is taken for one is a false alarm.
"""

import dataclasses
import json
from pathlib import Path

import cv2
import numpy as np
import shapely
from real_views import read_frames
from scipy.spatial.transform import Rotation

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.floor_reading import FloorReading, Footing
from agent_node.mapping.grid import CELL
from agent_node.mapping.occupancy import Occupancy
from agent_node.planning.drops import drop_zones
from grounding_node.camera.floor import levelled
from sightline.geometry import Array, Pose
from sightline.settings import Settings
from sightline.views import Pinhole, View

ROBOT = Settings().robot
REACH_M = 3.5


def read_tour(folder: Path) -> list[View]:
    camera, views = Pinhole(**json.loads((folder / "tour.json").read_text())["intrinsics"]), []
    files = sorted((folder / "depth").glob("*.png"), key=lambda file: int(file.stem))
    for file, (time, *pose) in zip(files, np.loadtxt(folder / "poses.txt"), strict=True):
        matrix = np.eye(4)
        matrix[:3, 3], matrix[:3, :3] = pose[:3], Rotation.from_quat(pose[3:]).as_matrix()
        depth = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
        views.append(View("", 0, time, b"", "png", depth, camera, matrix, Pose(*pose[:2], 0.0)))
    return views


def floor_pixels(view: View, polygon: list[list[int]]) -> Array:
    return cv2.fillPoly(np.zeros(view.depth_mm.shape, np.uint8), [np.array(polygon)], 1) > 0


def floor_cells(view: View, pixels: Array) -> Array:
    """The centres (n, 2) of the cells within reach that those pixels would show on a floor."""
    v, u = np.nonzero(pixels)
    eye = view.map_from_camera[:3, 3]
    rays = view.to_map(u, v, np.array(1.0)) - eye
    rays = rays[rays[:, 2] < 0]
    points = eye[:2] + rays[:, :2] * (-eye[2] / rays[:, 2:])
    points = points[np.linalg.norm(points - eye[:2], axis=1) < REACH_M]
    return (np.unique(np.floor(points / CELL), axis=0) + 0.5) * CELL


def without_depth(view: View, pixels: Array) -> View:
    return dataclasses.replace(view, depth_mm=np.where(pixels, 0, view.depth_mm))


def mapped(views: list[View]) -> Occupancy:
    floor = Occupancy(ROBOT, views[0].origin)
    for view in views:
        floor.add_frame(DepthFrame(view))
    return floor


def barred(floor: Occupancy, points: Array) -> Array:
    """Which points are in the keep-out round a drop."""
    region = shapely.union_all([zone.region for zone in drop_zones(floor.ground, ROBOT)])
    return shapely.contains_xy(region, *points.T)


def report_frames(folder: Path) -> None:
    frames = [(f["floor_polygon"], v) for f, v in read_frames(folder) if f.get("floor_polygon")]
    print("| Labelled floor | Frames | Cells | Seen | Shiny | To be looked at again | Barred |")
    print("|---" * 7 + "|")
    for name, shiny in (("As recorded", False), ("With its depth taken out", True)):
        rows = []
        for polygon, view in frames:
            pixels = floor_pixels(view, polygon)
            cells = floor_cells(view, pixels)
            seen = levelled(without_depth(view, pixels) if shiny else view)
            if len(cells):
                footing = FloorReading.of_view(seen, ROBOT.radius_m, ROBOT.step_m).at(cells)
                floor = mapped([seen])
                kinds = [footing == Footing.FLOOR, footing == Footing.SHINY]
                rows.append(np.array([*kinds, floor.ground.lacks_at(cells), barred(floor, cells)]))
        every = np.hstack(rows)
        shares = " | ".join(f"{share:.1%}" for share in every.mean(axis=1))
        print(f"| {name} | {len(rows)} | {every.shape[1]} | {shares} |")


def report_tours(folders: list[Path]) -> None:
    print("\n| Tour | Floor | Frames with a drop on the map | At the end | The walk, barred |")
    print("|---" * 5 + "|")
    for folder in folders:
        views = [levelled(view) for view in read_tour(folder)]
        walk = np.array([view.origin for view in views])
        for name, shiny in (("As recorded", False), ("With its depth taken out", True)):
            floor, alarms = Occupancy(ROBOT, views[0].origin), 0
            for view in views:
                v, u = np.indices(view.depth_mm.shape)
                low = view.to_map(u, v, view.depth_mm / 1000.0)[..., 2] < ROBOT.step_m / 2
                floor.add_frame(DepthFrame(without_depth(view, low) if shiny else view))
                alarms += bool(drop_zones(floor.ground, ROBOT))
            area = sum(zone.core.area for zone in drop_zones(floor.ground, ROBOT))
            print(
                f"| {folder.name} | {name} | {alarms} of {len(views)} | {area:.1f} m² "
                f"| {barred(floor, walk).mean():.0%} |"
            )
