import math

import numpy as np
import pytest
from support.foreign_bags import tf

from sightline.spatial import transforms
from sightline.spatial.rotations import pose_from_matrix, quaternion_from_yaw
from sightline.spatial.transforms import TransformBuffer, TransformError


def put(buffer, stamp, x, y=0.0, yaw=0.0, parent="odom", child="base", static=False):
    buffer.add(parent, child, stamp, (x, y, 0.0), quaternion_from_yaw(yaw), static)


def seen(buffer, stamp, target="odom", source="base", **options):
    return pose_from_matrix(buffer.lookup(target, source, stamp, **options))


@pytest.fixture
def buffer():
    return TransformBuffer(keep_s=10)


def test_interpolates_the_short_way_round(buffer):
    put(buffer, 1, 0, yaw=math.pi - 0.3)
    put(buffer, 2, 4, yaw=-math.pi + 0.1)
    assert seen(buffer, 1.25) == pytest.approx((1, 0, math.pi - 0.2))


def test_chains_up_and_down_the_tree(buffer):
    buffer.add_message(
        tf((5, "/map", "odom", 10, 0, math.pi / 2), (5, "odom", "base", 2, 0, 0)), static=False
    )
    buffer.add_message(tf((0, "base", "eye", 1, 0, 0), (0, "base", "scan", 0, 1, 0)), static=True)
    assert seen(buffer, 5, "map", "eye") == pytest.approx((10, 3, math.pi / 2))
    assert seen(buffer, 5, "eye", "/map") == pytest.approx((-3, 10, -math.pi / 2))
    assert seen(buffer, 99, "scan", "eye") == pytest.approx((1, -1, 0))  # needs no moving link
    assert seen(buffer, 99, "eye", "eye") == (0, 0, 0)


def test_the_latest_time_is_the_latest_that_every_link_has(buffer):
    for stamp in (0, 4):
        put(buffer, stamp, 0, 10 * stamp, parent="map", child="odom")
    put(buffer, 1, 7)
    assert seen(buffer, None, "map") == pytest.approx((7, 10, 0))


def test_a_time_outside_is_refused_and_says_whether_to_wait(buffer):
    put(buffer, 5, 0)
    put(buffer, 6, 1)
    for stamp, pending in ((6.2, True), (4.0, False)):
        with pytest.raises(TransformError, match=r"known from 5\.000 s to 6\.000 s") as refusal:
            seen(buffer, stamp)
        assert refusal.value.pending is pending
    assert seen(buffer, 6.2, tolerance_s=0.3).x == 1


def test_unjoined_frames_and_loops_are_named(buffer):
    put(buffer, 1, 0)
    with pytest.raises(TransformError, match="no transform joins base to map; frames: base, odom"):
        seen(buffer, 1, "map")
    put(buffer, 1, 0, parent="base", child="odom")
    with pytest.raises(TransformError, match="loop"):
        seen(buffer, 1)


def test_late_repeated_and_invalid_transforms(buffer):
    for stamp, x in ((1, 0), (2, 9), (1.5, 5), (2, 6), (3, math.nan)):
        put(buffer, stamp, x)
    buffer.add("odom", "base", 4, (0, 0, 0), (0, 0, 0, 0))
    assert [seen(buffer, stamp).x for stamp in (1.25, 1.75, None)] == [2.5, 5.5, 6]


def test_a_clock_reset_forgets_the_old_run_and_keeps_static_links(buffer):
    put(buffer, 0, 1, parent="base", child="eye", static=True)
    for stamp in range(9):
        put(buffer, stamp, 100)
    put(buffer, 0.5, 0)
    assert seen(buffer, None, source="eye").x == 1
    assert buffer.span("odom", "eye") == (0.5, 0.5)


def test_a_new_parent_replaces_the_old(buffer):
    put(buffer, 1, 5)
    put(buffer, 2, 7, parent="map")
    assert seen(buffer, None, "map").x == 7 and "odom" not in buffer.frames


def test_history_is_bounded_at_200_hz(buffer):
    for tick in range(200 * 60):
        put(buffer, tick / 200, tick)
    first, last = buffer.span("odom", "base")
    assert 10 <= last - first <= 13
    assert seen(buffer, last - 10).x == pytest.approx(200 * 50 - 1)


def test_samples_and_frames_are_bounded_too(buffer, monkeypatch):
    monkeypatch.setattr(transforms, "MAX_SAMPLES", 100)
    monkeypatch.setattr(transforms, "MAX_FRAMES", 20)
    put(buffer, 0, 1, parent="base", child="eye", static=True)
    for tick in range(500):
        put(buffer, tick * 1e-4, 0, parent="eye", child=f"tag{tick}")
        put(buffer, tick * 1e-4, 0)
    assert buffer.span("odom", "eye")[0] >= 400e-4
    assert len(buffer.frames) == 21


def test_a_loaded_history_is_whole_and_is_looked_up_at_once(buffer):
    stamps = np.array([900.0, 0.0, 500.0, 400.0])
    values = np.array([(x, 0, 0, 0, 0, 0, 1) for x in (9, 0, math.nan, 4)])
    buffer.load("map", "odom", stamps, values)
    found = buffer.move(values[[1] * 4], "map", "odom", np.array([-5, 100, 500, 1000]))
    np.testing.assert_allclose(found[:, 0], [0, 1, 5, 9])
