"""A furnished world of textured triangles. Embree casts its rays."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene
from scipy.spatial import cKDTree

from sightline.geometry import Array, Point, Point3
from sightline.truth.scene import Box
from sightline_sim.worlds import slab
from sightline_sim.worlds.gltf import MeshPrimitive
from sightline_sim.worlds.raycast import FACES, FAR_M, NOTHING, Hits, unit_vectors
from sightline_sim.worlds.shading import Surfaces, finish
from sightline_sim.worlds.world import OUTLINE_SPACING_M, STEP_M, World

_DAYLIGHT = (214, 228, 242, 255)  # RGBA, where a ray meets nothing
_MOST_LAYERS = 6  # of glass or cut-out leaves that a ray is followed through
_CUT_OUT_ALPHA = 25  # of 255; a texel under it is a hole, which has no depth and no id
_PAST_M = 0.001  # a ray goes on from this far behind a see-through surface
_SIGHT_SLACK_M = 0.03  # an outline's points are rounded, and may lie just under their surface


class MeshWorld(World):
    """`boxes` bound the objects, and name them. Rays and the robot meet only the triangles."""

    textured = True

    def __init__(self, parts: Sequence[MeshPrimitive]) -> None:
        """The parts of each object must be next to each other."""
        self.parts = tuple(parts)
        objects = [list(group) for _, group in groupby(parts, lambda part: part.id)]
        super().__init__([_bounding_box(group) for group in objects])
        firsts = np.cumsum([0, *(len(part.vertices) for part in parts)])
        self._vertices = np.concatenate([part.vertices for part in parts])
        self._faces = np.concatenate([part.faces + firsts[n] for n, part in enumerate(parts)])
        counts = [sum(len(part.faces) for part in group) for group in objects]
        codes = np.repeat(np.arange(len(objects)) * FACES, counts)
        self._codes = np.append(codes, NOTHING).astype(np.uint16)  # a miss is triangle -1

    def cast(self, eye: Point3, directions: Array, slopes: Array) -> Hits:
        hit = self._trace(eye, _rays(directions, slopes))
        return self._hits(hit["primID"], hit["tfar"], len(slopes))

    def photograph(self, eye: Point3, directions: Array, slopes: Array) -> tuple[Hits, Array]:
        rays, middle = _rays(directions, slopes), len(slopes) // 2
        pixel_rad = abs(float(slopes[middle] - slopes[middle - 1]))
        lengths = np.sqrt(np.square(directions).sum(axis=1) + np.square(slopes)[:, None], dtype="f")
        triangle, reach, rgba = self._see(eye, rays, lengths.ravel(), pixel_rad, None, _MOST_LAYERS)
        hits = self._hits(triangle, reach, len(slopes))
        return hits, finish(rgba.reshape(len(slopes), -1, 4), hits.reach)

    def ranges(self, eye: Point3, angles: Array) -> Array:
        reach = self.cast(eye, unit_vectors(angles), np.zeros(1)).reach[0]
        return np.where(reach < FAR_M, reach, np.float32(np.inf))

    def in_sight(self, eye: Point3, points: Array) -> Array:
        offsets = (points - eye).astype(np.float32)
        hidden_m = (1 - self._trace(eye, offsets)["tfar"]) * np.linalg.norm(offsets, axis=1)
        return np.asarray(hidden_m < _SIGHT_SLACK_M)

    def clearance(self, point: Point) -> float:
        return 0.0 if self._covered(np.array([point]))[0] else float(self._plan.query(point)[0])

    def touched_at(self, point: Point, radius_m: float) -> Box | None:
        if self.clearance(point) >= radius_m:
            return None
        for box in self.boxes:
            own = [part.vertices[part.faces] for part in self.parts if part.id == box.id]
            edges = slab.edge_points(np.concatenate(own), STEP_M, self.height_m)
            if (np.hypot(*(edges[:, :2] - point).T) < radius_m).any():
                return box
        above = self._trace((*point, STEP_M), np.array([(0, 0, 1)], np.float32))
        return self.boxes[int(self._codes[above["primID"][0]]) // FACES]

    def outline(self, which: Array) -> Array:
        """Of every obstacle: a scan that meets a table's legs has not found its top."""
        return self._outline

    def footprints(self) -> tuple[list[Array], Array]:
        return [], self._footprint

    @cached_property
    def _scene(self) -> Any:
        scene = EmbreeScene(robust=True)  # or rays slip between neighbouring triangles
        TriangleMesh(scene, self._vertices, self._faces.astype(np.int32))
        return scene

    @cached_property
    def _surfaces(self) -> Surfaces:
        return Surfaces(self.parts, self._vertices, self._faces)

    @cached_property
    def _edges(self) -> Array:
        return slab.edge_points(self._vertices.take(self._faces, axis=0), STEP_M, self.height_m)

    @cached_property
    def _plan(self) -> Any:
        return cKDTree(self._edges[:, :2], balanced_tree=False, compact_nodes=False)

    @cached_property
    def _outline(self) -> Array:
        return slab.top_and_bottom(self._edges, OUTLINE_SPACING_M)

    @cached_property
    def _footprint(self) -> Array:
        low, high = (np.floor(np.divide(end, OUTLINE_SPACING_M)) for end in self.bounds(0.0))
        cells = np.mgrid[low[0] : high[0] + 1, low[1] : high[1] + 1].reshape(2, -1).T
        centres = (cells + 0.5) * OUTLINE_SPACING_M
        return np.vstack([self._outline[:, :2], centres[self._covered(centres)]])

    def _floor_under(self, points: Array) -> Array:
        starts = np.column_stack([points, np.full(len(points), STEP_M)])
        down = np.tile(np.array([0, 0, -1], np.float32), (len(points), 1))
        return np.asarray(self._trace(starts, down)["tfar"] <= 2 * STEP_M + _PAST_M)

    def _afresh(self) -> World:
        return MeshWorld(self.parts)

    def _covered(self, places: Array) -> Array:
        """Whether a surface lies over each place (n, 2), at a height that the robot would touch."""
        starts = np.column_stack([places, np.full(len(places), STEP_M + _PAST_M)])
        up = np.tile(np.array([0, 0, 1], np.float32), (len(places), 1))
        return np.asarray(self._trace(starts, up)["tfar"] < self.height_m - STEP_M - 2 * _PAST_M)

    def _trace(self, origins: Point3 | Array, rays: Array) -> dict[str, Array]:
        """Embree's `primID`, `tfar` in lengths of the ray, and the barycentric `u` and `v`."""
        starts = np.broadcast_to(np.asarray(origins, np.float32), rays.shape)
        hit: dict[str, Array] = self._scene.run(starts, rays, output=True)
        return hit

    def _see(
        self,
        eye: Point3,
        rays: Array,
        lengths: Array,
        pixel_rad: float,
        beyond: Array | None,
        layers: int,
    ) -> tuple[Array, Array, Array]:
        """Each ray's triangle, reach and RGBA, with what is behind glass and holes mixed in."""
        hit = self._trace(eye if beyond is None else rays * beyond[:, None] + eye, rays)
        triangle, reach = hit["primID"], np.minimum(hit["tfar"], np.float32(FAR_M))
        reach += _PAST_M * 1e-3 if beyond is None else beyond
        missed = np.flatnonzero(triangle < 0)
        hit["u"][missed] = hit["v"][missed] = 0
        rgba = self._surfaces.shade(eye, pixel_rad, triangle, hit["u"], hit["v"], reach * lengths)
        rgba[missed] = _DAYLIGHT
        if self._surfaces.see_through and layers > 1:
            clear = np.flatnonzero(rgba[:, 3] < 255)
            if clear.size:
                onward = rays[clear], lengths[clear], pixel_rad, reach[clear] + _PAST_M
                behind, further, backdrop = self._see(eye, *onward, layers - 1)
                alpha = rgba[clear, 3:] / np.float32(255)
                hole = rgba[clear, 3] < _CUT_OUT_ALPHA
                rgba[clear] = alpha * rgba[clear] + (1 - alpha) * backdrop
                triangle[clear[hole]], reach[clear[hole]] = behind[hole], further[hole]
        return triangle, reach, rgba

    def _hits(self, triangle: Array, reach: Array, rows: int) -> Hits:
        reach = np.minimum(reach, np.float32(FAR_M))
        return Hits(reach.reshape(rows, -1), self._codes.take(triangle).reshape(rows, -1))


def _rays(directions: Array, slopes: Array) -> Array:
    rays = np.empty((len(slopes), len(directions), 3), np.float32)
    rays[..., 0], rays[..., 1], rays[..., 2] = *directions.T, slopes[:, None]
    return rays.reshape(-1, 3)


def _bounding_box(parts: Sequence[MeshPrimitive]) -> Box:
    corners = np.concatenate([part.vertices.take(part.faces.ravel(), axis=0) for part in parts])
    low, high = (np.array([end(axis) for axis in corners.T], float) for end in (np.min, np.max))
    (x, y, z), (length, width, height) = ((low + high) / 2).tolist(), (high - low).tolist()
    return Box(parts[0].id, (x, y, z), (length, width, height), 0.0, parts[0].label)
