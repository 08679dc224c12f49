"""Whether a picture should have shown a thing, so that the lack of a box counts against it."""

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from sightline.geometry import Array

_PICTURE_EDGE_SHARE = 0.04  # of each side, where a thing may be cut off
_HIDDEN_M, _SEEN_THROUGH_M = 0.1, 0.3  # on top of its slack
_SAME_SIDE_COSINE = 0.3  # of the angle at the thing, between this view and its best one


def in_plain_view(
    frame: DepthFrame, points: Array, seen_from: Array, slack: Array, thin: Array | bool
) -> tuple[Array, Array]:
    """For each point: whether nothing hides it, and whether depth also reaches well past it.

    `slack` is how far its own surface may be in front of it. Only a `thin` one hangs on a wall.
    """
    room = frame.room_behind(points, _PICTURE_EDGE_SHARE)
    # From the other side, a thing on a wall is hidden by no more than the wall's thickness.
    before, now = seen_from - points[:, :2], np.subtract(frame.view.origin, points[:, :2])
    lengths = np.linalg.norm(before, axis=1) * np.linalg.norm(now, axis=1)
    same_side = (before * now).sum(axis=1) > _SAME_SIDE_COSINE * lengths
    empty = room > _SEEN_THROUGH_M + slack
    return empty | ((same_side | ~thin) & (room >= -(_HIDDEN_M + slack))), empty
