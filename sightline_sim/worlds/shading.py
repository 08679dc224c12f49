"""The look of a lit room, cheaply: soft light on smoothed normals, and darker corners."""

from collections.abc import Sequence

import cv2
import numpy as np

from sightline.geometry import Array, Point3
from sightline_sim.worlds.gltf import MeshPrimitive
from sightline_sim.worlds.textures import Atlas

_DARKEST = 0.13  # no real surface is black, and one that was would show no shape
_AMBIENT = 0.65
_OVERHEAD = np.array([0.00, 0.04, 0.13], np.float32)  # brightens what faces it, dims what does not
_CROSS_LIGHT = np.array([0.11, 0.02, 0.15], np.float32)  # lights both sides of a surface
_FILL = 0.17  # from the camera; it gives flat walls a gradient and round things their shape
_CREASE_COS = 0.8  # faces that meet more sharply than this keep their edge
_WELD_M = 0.0005  # vertices this close share a normal
_BATCH = 32_768  # pixels shaded at a time, so that the work stays in the processor's cache

_OCCLUSION_STEP_PX, _OCCLUSION_SIGMA_PX = 2, 10.0
_OCCLUSION_GAIN, _OCCLUSION_MOST = 5.0, 0.22
_LENS_SIGMA_PX = 0.55


class Surfaces:
    """What colour each point of each triangle is. Triangles are numbered through the parts."""

    def __init__(self, parts: Sequence[MeshPrimitive], vertices: Array, faces: Array) -> None:
        self._vertices, self._faces = vertices, faces
        self._colours = np.concatenate([part.colours for part in parts])
        self._colours[:, :3] += _DARKEST * (1 - self._colours[:, :3])
        self._uv = np.concatenate([part.uv for part in parts])
        textures: dict[int, Array] = {id(None): np.full((1, 1, 4), 255, np.uint8)}
        textures |= {id(part.texture): part.texture for part in parts if part.texture is not None}
        tiles = {key: tile for tile, key in enumerate(textures)}
        counts = [len(part.faces) for part in parts]
        self._tiles = np.repeat([tiles[id(part.texture)] for part in parts], counts)
        self._atlas = Atlas(list(textures.values()))
        self._normals = _vertex_normals(vertices, faces)
        self.see_through = bool(self._colours[:, 3].min() < 1) or any(
            texture[..., 3].min() < 255 for texture in textures.values()
        )

    def shade(
        self, eye: Point3, pixel_rad: float, triangle: Array, u: Array, v: Array, range_m: Array
    ) -> Array:
        """RGBA (n, 4) for hits at the barycentric coordinates (u, v), `range_m` from the eye."""
        shown = np.zeros(len(self._faces), bool)
        shown[triangle] = True
        seen = np.flatnonzero(shown)
        row_of = np.empty(len(shown), np.intp)
        row_of[seen] = np.arange(len(seen))
        corners, height, density = self._light(seen, eye)
        tiles, spread = self._tiles[seen], density * np.float32(pixel_rad) / np.sqrt(height)
        base, along_u, along_v = corners[0], corners[1] - corners[0], corners[2] - corners[0]
        rgba = np.empty((len(triangle), 4), np.uint8)
        for start in range(0, len(triangle), _BATCH):
            batch = slice(start, start + _BATCH)
            row, far = row_of.take(triangle[batch]), range_m[batch]
            values = base.take(row, axis=1)
            values += along_u.take(row, axis=1) * u[batch]
            values += along_v.take(row, axis=1) * v[batch]
            # The eye's height over a triangle's plane, over the range, is the cosine of incidence.
            values[:3] *= values[4] + np.float32(_FILL) * height.take(row) / far
            footprint = spread.take(row) * far * np.sqrt(far)
            texels = self._atlas.sample(tiles.take(row), values[5], values[6], footprint)
            tint = cv2.merge(list(values[:4, None]))
            rgba[batch] = cv2.multiply(texels[None], tint, dtype=cv2.CV_8U)[0]
        return rgba

    def _light(self, seen: Array, eye: Point3) -> tuple[Array, Array, Array]:
        """For the triangles `seen`: their corners' RGBA, light and texture coordinates (3, 7, n),
        the eye's height over each, and each one's texels to a metre."""
        faces = self._faces[seen].T
        a, b, c = self._vertices[faces]
        flat = np.cross(b - a, c - a)
        area = np.maximum(np.linalg.norm(flat, axis=1), 1e-12)
        flat /= area[:, None]
        height = np.einsum("ni,ni->n", np.array(eye, np.float32) - a, flat)
        smooth = self._normals[faces]
        rounded = np.einsum("kni,ni->kn", smooth, flat) > _CREASE_COS
        normals = np.where(rounded[..., None], smooth, flat)
        light = _AMBIENT + np.sign(height) * (normals @ _OVERHEAD) + np.abs(normals @ _CROSS_LIGHT)
        uv = self._uv[faces]
        (du1, dv1), (du2, dv2) = (uv[1] - uv[0]).T, (uv[2] - uv[0]).T
        density = self._atlas.side * np.sqrt(np.abs(du1 * dv2 - du2 * dv1) / area)
        corners = np.concatenate([self._colours[faces], light[..., None], uv], axis=-1)
        corners = np.ascontiguousarray(corners.transpose(0, 2, 1), np.float32)
        return corners, np.maximum(np.abs(height), 1e-4), density


def finish(rgba: Array, reach: Array) -> Array:
    """The BGR picture, with screen-space ambient occlusion and a lens's slight softness.

    Inverse depth is linear across a plane, so it is under its local mean only in a corner or
    beside something nearer.
    """
    nearness = 1 / np.maximum(reach[::_OCCLUSION_STEP_PX, ::_OCCLUSION_STEP_PX], 0.1)
    sigma = _OCCLUSION_SIGMA_PX / _OCCLUSION_STEP_PX
    sunk = np.maximum(cv2.GaussianBlur(nearness, (0, 0), sigma) / nearness - 1, 0) * _OCCLUSION_GAIN
    lit = (255 * (1 - _OCCLUSION_MOST * sunk / (sunk + _OCCLUSION_MOST))).astype(np.uint8)
    shade = cv2.cvtColor(cv2.resize(lit, reach.shape[::-1]), cv2.COLOR_GRAY2BGR)
    bgr = cv2.multiply(cv2.cvtColor(rgba, cv2.COLOR_RGBA2BGR), shade, scale=1 / 255)
    return cv2.GaussianBlur(bgr, (3, 3), _LENS_SIGMA_PX)


def _vertex_normals(vertices: Array, faces: Array) -> Array:
    """The mean of the faces' normals round each vertex, wherever the file has split it."""
    keys = np.rint(vertices / _WELD_M).astype(np.int64) @ (1, 2**20, 2**40)
    places, welded = np.unique(keys, return_inverse=True)
    a, b, c = vertices.take(faces.T, axis=0)
    flat = np.cross(b - a, c - a)
    flat /= np.maximum(np.linalg.norm(flat, axis=1, keepdims=True), 1e-12)
    corners = welded[faces].ravel()
    sums = np.column_stack([np.bincount(corners, axis.repeat(3), len(places)) for axis in flat.T])
    lengths = np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12)
    return np.asarray((sums / lengths)[welded], np.float32)
