import numpy as np
import pytest
from support.depth_scenes import dark, off_footprint, shoot, wall_at

from grounding_node.lifting.lift import lift_box

DESK = (2.0, 3.0, -0.9, 0.9, 0.5, 0.55)
SCENES = {
    "a window": ((3.98, 4, -0.6, 0.6, 0.9, 2), [wall_at(4)]),
    "a window at a slant": ((2, 3.2, 1.18, 1.2, 0.9, 2), [(-1, 9, 1.2, 1.3, 0, 6)]),
    "a window behind a sofa": ((3.98, 4, -0.6, 0.6, 0.6, 2), [wall_at(4), (2, 2.8, -2, 2, 0, 1)]),
    "a screen on a desk": ((2.3, 2.35, -0.25, 0.25, 0.55, 0.9), [DESK, wall_at(5)]),
    "a glass table": ((2, 2.6, -0.5, 0.5, 0, 0.45), [wall_at(5)]),
}


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize(
    "camera", [{}, {"sigma": 0.004, "keep": 0.9}, {"down": 0.2, "height": 1.2}]
)
def test_a_thing_with_no_depth_is_placed_by_its_surroundings(name, camera):
    target, others = SCENES[name]
    view, box = dark([target], others, **camera)
    for loose in (0, 0.08):
        grown = np.tile(np.subtract(box[2:], box[:2]), 2) * loose * np.array([-1, -1, 1, 1])
        lift = lift_box(view, tuple(box + grown))
        assert lift.inferred and off_footprint(lift.position, target) < 0.2
        assert lift.top == pytest.approx(target[5], abs=0.3)


def test_a_screen_with_patches_of_depth_is_measured_by_them():
    screen = (3, 3.1, -0.7, 0.7, 0.9, 1.9)
    view, (left, top, right, bottom) = shoot([screen])  # with nothing in range behind it
    v, u = np.indices(view.depth_mm.shape)
    view.depth_mm[:bottom] *= (((u % 14 < 7) & (v % 10 < 5)) | (v >= bottom))[:bottom]
    lift = lift_box(view, (left, top, right, bottom))
    assert not lift.inferred and off_footprint(lift.outline, screen) < 0.05 and lift.extent > 1


def test_a_stereo_cameras_blind_side_is_not_taken_for_the_object():
    shelf = (2, 2.3, 1.55, 2.2, 0, 1.6)
    view, box = shoot([shelf], [wall_at(4)])
    view.depth_mm[:, :32] = 0
    lift = lift_box(view, box)
    assert not lift.inferred and off_footprint(lift.position, shelf) < 0.1


def test_clear_glass_stands_on_the_floor_and_is_not_the_wall_behind_it():
    case = (2.5, 2.9, -0.4, 0.4, 0, 1.8)
    _, box = shoot([case])
    view, _ = shoot([wall_at(5)])
    lift = lift_box(view, box)
    assert lift.inferred and off_footprint(lift.position, case) < 0.2


def test_a_mirror_is_in_its_wall_and_not_as_far_as_what_it_shows():
    mirror = (2.98, 3, -0.4, 0.4, 0.9, 1.9)
    view, box = shoot([mirror], [wall_at(3)])
    view.depth_mm[box[1] : box[3], box[0] : box[2]] = 7000
    lift = lift_box(view, box)
    assert lift.inferred and off_footprint(lift.position, mirror) < 0.1


@pytest.mark.parametrize(
    "near",
    [
        [(3, 3.1, -9, -0.3, 0, 3), (3, 3.1, 0.3, 9, 0, 3), (3, 3.1, -9, 9, 2.1, 3)],  # a doorway
        [(2, 2.8, -2, 2, 0, 0.9)],  # a sofa's back
        [(3, 3.1, -9, -0.3, 0, 3), (3, 3.1, 0.3, 9, 0, 3), (3, 3.1, -9, 9, 0, 0.9)],  # a gap
    ],
)
def test_a_thing_out_of_range_is_not_put_on_what_frames_it(near):
    assert lift_box(*shoot([(10, 10.5, -1, 1, 0, 2)], near, sigma=0.004)) is None
