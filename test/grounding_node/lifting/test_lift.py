import dataclasses
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.depth_scenes import blurred, off_footprint, shoot, wall_at
from support.properties import examples

from grounding_node.lifting.lift import lift_box

BIN = (3.0, 3.4, -0.2, 0.2, 0, 0.6)
TABLE = (2.0, 3.0, -0.7, 0.7, 0.7, 0.75)
LEGS = [(x, x + 0.05, y, y + 0.05, 0, 0.7) for x in (2.0, 2.95) for y in (-0.7, 0.65)]
BED = (1.0, 3.0, -0.9, 0.9, 0, 0.45)
SCENES = {
    "a bin before a wall": ([BIN], [wall_at(4.2)]),
    "a bin with nothing in range behind it": ([BIN], []),
    "a picture on a wall": ([(3.98, 4, -0.4, 0.4, 1.2, 1.8)], [wall_at(4)]),
    "a window seen at a slant": ([(2, 3.2, 1.18, 1.2, 0.9, 2)], [(-1, 9, 1.2, 1.3, 0, 6)]),
    "a vase on a table": ([(2.4, 2.55, 0, 0.15, 0.75, 1.05)], [TABLE, *LEGS, wall_at(4)]),
    "a floor lamp": (
        [(2.8, 3.2, -0.2, 0.2, 1.35, 1.6), (2.97, 3.03, -0.03, 0.03, 0, 1.35)],
        [wall_at(4.5)],
    ),
    "a table on legs": ([TABLE, *LEGS], [wall_at(4.5)]),
    "a bed with things on it": ([BED], [(2.5, 2.9, -0.6, 0, 0.45, 0.7), wall_at(3.6)]),
    "a cabinet mostly behind a chair": (
        [(4, 4.4, -0.6, 0.6, 0, 1.5)],
        [(2, 2.4, -0.6, 0.15, 0, 1.02), wall_at(5.2)],
    ),
    "a shelf behind a pillar": (
        [(4, 4.3, -0.7, 0.7, 0, 1.6)],
        [(2, 2.2, -0.17, 0.17, 0, 4), wall_at(5)],
    ),
}


def loosened(box, shares):
    sides = np.tile(np.subtract(box[2:], box[:2]), 2)
    return tuple(box + sides * shares)


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize(
    "camera", [{}, {"sigma": 0.008, "keep": 0.85}, {"down": 0.3, "height": 1.3}, {"keep": 0.15}]
)
def test_a_loose_box_lands_on_its_own_object(name, camera):
    target, others = SCENES[name]
    view, box = shoot(target, others, **camera)
    for shares in ([0, 0, 0, 0], [-0.1, -0.1, 0.1, 0.1], [0.08, -0.08, 0.08, -0.08]):
        lift = lift_box(view, loosened(box, shares))
        assert off_footprint(lift.position, target[0]) < 0.15
        assert off_footprint(lift.outline, target[0]) < 0.5


def test_the_measures_of_a_bin():
    lift = lift_box(*shoot([BIN], [wall_at(5)]))
    assert lift.range == pytest.approx(3.0, abs=0.1)
    assert lift.extent == pytest.approx(0.4, abs=0.05)
    assert (lift.bottom, lift.top) == pytest.approx((0, 0.6), abs=0.08)
    assert lift.height == pytest.approx(0.6, abs=0.05)


def test_the_outline_follows_a_bed_to_its_far_end():
    lift = lift_box(*shoot([BED], [wall_at(4)], height=1.2, sigma=0.004))
    x, y = np.transpose(lift.outline)
    assert x.min() < 1.1 and x.max() > 2.5 and np.ptp(y) > 1.5
    assert len(lift.outline) <= 8


def test_depth_noise_does_not_smear_the_outline_along_the_ray():
    view, box = shoot([(5, 5.3, -0.5, 0.5, 0, 1.4)], [wall_at(7)], sigma=0.008, keep=0.85)
    assert np.ptp(view.depth_mm[110:130, 150:170].clip(min=4000)) > 1000
    assert np.ptp(np.transpose(lift_box(view, box).outline)[0]) < 0.3


def test_holes_do_not_outvote_an_object_that_mostly_has_readings():
    view, box = shoot([TABLE, *LEGS], [wall_at(4.5)], height=1.3, down=0.2)
    v, u = np.indices(view.depth_mm.shape)
    view.depth_mm[(u + v) % 30 < 12] = 0
    lift = lift_box(view, box)
    assert off_footprint(lift.position, TABLE) < 0.1 and not lift.inferred


def test_a_blurred_edge_does_not_lead_the_outline_into_the_background():
    chair = (3, 3.5, -0.25, 0.25, 0, 1)
    view, box = shoot([chair], [wall_at(6)], height=1.3)
    lift = lift_box(blurred(view), loosened(box, [-0.1, -0.1, 0.1, 0.1]))
    assert off_footprint(lift.outline, chair) < 0.4


@pytest.mark.parametrize("which", [1, 2, 3])
def test_a_chair_in_a_blurred_row_is_not_the_next_chair(which):
    row = [(x, x + 0.5, 0.6, 0.7, 0.45, 1.05) for x in np.arange(1.5, 6, 0.6)]
    whole = (*row[which][:2], 0.6, 1.1, 0, 1.05)
    _, box = shoot([whole], height=1.3)
    view, _ = shoot(row, [wall_at(7.5)], height=1.3)
    lift = lift_box(blurred(view), loosened(box, [0, 0, 0.1, 0]))
    assert lift.position[0] < whole[1] + 0.1 and off_footprint(lift.outline, whole) < 0.9


def test_a_rug_is_the_floor_that_it_covers():
    rug = (1.5, 3, -0.8, 0.8, 0, 0.01)
    lift = lift_box(*shoot([rug], [wall_at(5)]))
    assert off_footprint(lift.position, rug) == 0 and lift.top < 0.05


@pytest.mark.parametrize("in_front", [[], [(2, 2.3, -1, 0.0, 0, 0.9)]])
def test_an_object_beyond_range_is_not_its_occluder_or_the_floor(in_front):
    view, box = shoot([(9, 9.5, -0.8, 0.8, 0, 2)], in_front, sigma=0.004)
    assert lift_box(view, loosened(box, [-0.1, -0.1, 0.1, 0.15])) is None


def test_a_sliver_that_misses_its_pole_is_not_the_wall():
    view, box = shoot([(3, 3.05, 0, 0.05, 0, 1.5)], [wall_at(6)])
    assert lift_box(view, box).range == pytest.approx(3.0, abs=0.05)
    assert lift_box(view, np.add(box, (4, 0, 4, 0))) is None


def test_heights_are_above_the_floor_of_an_upper_storey():
    view, box = shoot([BIN], [wall_at(5)])
    pose = view.map_from_camera.copy()
    pose[2, 3] += 3
    upstairs = dataclasses.replace(view, map_from_camera=pose, floor_z=3.0)
    assert lift_box(upstairs, box).position == pytest.approx(lift_box(view, box).position)


def test_any_box_gives_a_finite_lift_or_none():
    view, _ = shoot([TABLE, *LEGS], [BIN], sigma=0.008, keep=0.7)

    @examples(100)
    @given(st.tuples(*[st.floats(-50, 400) | st.just(math.nan)] * 4))
    def check(box):
        lift = lift_box(view, box)
        assert lift is None or (np.isfinite(lift.outline).all() and 0 < lift.range < 20)

    check()
