"""When the lack of a box counts against a track."""

import numpy as np

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.track import Track
from agent_node.objects.visibility import in_plain_view
from agent_node.sensor_model import apparent_size, miss_log_odds, miss_worth
from sightline.records import Detection
from sightline.settings.sensor import SensorModel
from sightline.views import View

_CROWDED_BOXES = 6  # of one name in a picture. A model may leave the smallest out of such a list.
_SEEN_THROUGH_FACTOR = 2.0  # misses, where depth reaches past a recalled thing


def count_misses(
    tracks: list[Track],
    shown: list[Detection],
    frame: DepthFrame,
    thoroughness: float,
    sensor: SensorModel,
) -> None:
    """Vote against each track that the picture had in plain view, and that got no box."""
    view = frame.view
    absent = [t for t in tracks if (view.look, view.image_index) not in t.pictures]
    if not absent:
        return
    crowded_out = _crowded_out_px(shown, view, sensor)
    points = np.array([track.best.lift.position for track in absent])
    seen_from = np.array([track.best.detection.origin for track in absent])
    slack, pixels = np.array([track.sigma for track in absent]), view.to_pixels(points)
    in_view, empty = in_plain_view(frame, points, seen_from, slack, thin=True)
    for index in np.flatnonzero(in_view):
        track, (u, v, depth) = absent[index], pixels[index]
        if track.thing and track.by_user and (track.thing.is_a_guess or not empty[index]):
            continue  # the model may not know it, so only depth can show that it has gone
        size = apparent_size(track.size, depth, sensor)
        if not (size < crowded_out or _is_in_a_box_with_no_depth(u, v, shown)):
            log_odds, worth = miss_log_odds(size, sensor), miss_worth(size, sensor)
            if not track.pictures and empty[index]:
                log_odds *= _SEEN_THROUGH_FACTOR
            track.miss(view.origin, thoroughness * log_odds, thoroughness * worth)


def _crowded_out_px(shown: list[Detection], view: View, sensor: SensorModel) -> float:
    """The apparent size under which a thing may have been left out of these boxes."""
    if len(shown) < _CROWDED_BOXES:
        return 0.0
    sides = [max(b.box[2] - b.box[0], b.box[3] - b.box[1]) for b in shown]
    return float(np.median(sides) * sensor.focal_px / view.camera.fx)


def _is_in_a_box_with_no_depth(u: float, v: float, shown: list[Detection]) -> bool:
    boxes = (one.box for one in shown if one.lift is None)
    return any(left <= u <= right and top <= v <= bottom for left, top, right, bottom in boxes)
