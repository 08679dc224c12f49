import math

import numpy as np
import pytest
from support.depth_scenes import shoot, wall_at

from grounding_node.lifting.lift import lift_box
from grounding_node.lifting.merge_views import merge_seams
from sightline.records import Detection

SOFA = (3, 3.8, -1, 1, 0, 0.8)


def look(blocks, yaws):
    """Every block as seen from every heading, named alike."""
    views, detections = [], []
    for index, yaw in enumerate(yaws):
        for block in blocks:
            others = [other for other in blocks if other != block]
            view, box = shoot([block], [*others, wall_at(12)], yaw=yaw, index=index)
            lift = lift_box(view, box)
            detections.append(
                Detection(
                    role="candidate",
                    name="sofa",
                    image_index=index,
                    box=box,
                    origin=(0, 0),
                    bearing=0,
                    lift=lift,
                    cut=bool(box[0] == 0 or box[2] == view.camera.width),
                )
            )
        views.append(view)
    return detections, views


@pytest.mark.parametrize("yaw", [math.pi / 4, 0.7, 0.2])
def test_an_object_in_two_views_becomes_one_with_its_whole_outline(yaw):
    (merged,) = merge_seams(*look([SOFA], [-yaw, yaw]))
    assert merged.lift.position[1] == pytest.approx(0, abs=0.1)
    assert np.ptp(np.transpose(merged.lift.outline)[1]) > 1.8
    assert merged.lift.extent > 1.8


def test_two_chairs_side_by_side_in_an_overlap_stay_two():
    chairs = [(3, 3.4, 0.03, 0.45, 0, 0.9), (3, 3.4, -0.45, -0.03, 0, 0.9)]
    detections, views = look(chairs, [-0.4, 0.4])
    sides = sorted(one.lift.position[1] for one in merge_seams(detections, views))
    assert sides == pytest.approx([-0.24, 0.24], abs=0.1)
    each_missed_once = [detections[0], detections[3]]
    assert merge_seams(each_missed_once, views) == each_missed_once


@pytest.mark.parametrize(
    "pair",
    [
        [(3, 3.05, -0.5, 0.5, 1.0, 1.4), (3, 3.05, -0.5, 0.5, 1.5, 1.9)],
        [(2, 2.3, -0.4, 0.4, 0, 0.9), (4, 4.3, -0.8, 0.8, 0, 1.8)],
    ],
    ids=["one above the other", "one behind the other"],
)
def test_different_things_on_one_seam_stay_apart(pair):
    detections, views = look(pair, [-math.pi / 4, math.pi / 4])
    assert len(merge_seams([detections[0], detections[3]], views)) == 2
    assert len(merge_seams(detections, views)) == 2


def test_different_names_are_not_merged():
    (first, second), views = look([SOFA], [-0.7, 0.7])
    assert len(merge_seams([first, second.model_copy(update={"name": "bench"})], views)) == 2


def test_boxes_with_no_depth_merge_by_bearing():
    detections, views = look([(10, 11, -1, 1, 0, 2)], [-0.3, 0.3])
    (merged,) = merge_seams(detections, views)
    assert merged.lift is None
