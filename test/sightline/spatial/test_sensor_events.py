import math

import numpy as np
import pytest
from support.camera_messages import LEVEL, Message, cloud, header

from sightline.errors import InputError
from sightline.spatial.rotations import quaternion_from_yaw
from sightline.spatial.sensor_events import cloud_event, cloud_points, map_event, scan_event
from sightline.spatial.transforms import TransformBuffer


def robot(mount=LEVEL):
    transforms = TransformBuffer()
    transforms.add("map", "base", 1.0, (1, 2, 0.25), quaternion_from_yaw(math.pi / 2))
    transforms.add("base", "laser", 0, (0.1, 0, 0), mount, static=True)
    return transforms


def scan(stamp=1.0):
    return Message(
        header=header(stamp, "/laser"),
        angle_min=-1.0,
        angle_increment=0.1,
        range_min=0.2,
        range_max=10.0,
        ranges=[2.0, 0.0, 11.0, math.inf, -math.inf, math.nan],
    )


def grid(data, frame="base"):
    origin = Message(position=Message(x=1, y=0, z=0), orientation=Message(x=0, y=0, z=0, w=0))
    layout = Message(width=3, height=2, resolution=0.05, origin=origin)
    return Message(header=header(0, frame), info=layout, data=data)


def test_a_scan_is_placed_and_its_bad_ranges_are_no_reading():
    event = scan_event(scan(), robot(), "map", "base", 0.2, 5.0)
    assert event.sensor == pytest.approx((1, 2.1, math.pi / 2))
    np.testing.assert_equal(event.ranges, [2, math.nan, math.nan, math.inf, math.nan, math.nan])


def test_a_ray_that_ends_on_the_robot_itself_is_no_reading():
    message = scan()
    message.angle_min, message.angle_increment, message.ranges = 0.0, math.pi, [0.25, 0.25, 0.5]
    event = scan_event(message, robot(), "map", "base", 0.2, 5.0)  # from 0.1 m ahead of its middle
    np.testing.assert_equal(event.ranges, [0.25, math.nan, 0.5])


def test_a_scanner_upside_down_sweeps_the_other_way():
    event = scan_event(scan(), robot(mount=(1, 0, 0, 0)), "map", "base", 0.2, 5.0)
    assert (event.angle_min, event.angle_step) == (1.0, -0.1)


def test_nothing_is_placed_without_its_transform():
    assert scan_event(scan(stamp=2.0), robot(), "map", "base", 0.2, 5.0) is None
    assert cloud_event(cloud([(1, 0, 0)], frame="adrift"), robot(), "map", "base", 0.75, 5) is None
    assert map_event(grid([0] * 6, "adrift"), robot(), "map", 5.0) is None


def test_a_cloud_is_thinned_and_measured_from_the_floor():
    message = cloud([(2.02, 0.02, 0.01), (2.03, 0.03, 0.01), (math.nan, 0, 0)], frame="base")
    event = cloud_event(message, robot(), "map", "base", 0.75, 5.0)
    assert event.origin == (1, 2, 0.75)
    np.testing.assert_allclose(event.points, [(0.98, 4.02, 0.76)], atol=1e-5)


def test_a_cloud_of_big_endian_doubles_in_padded_rows():
    rows = np.pad(np.arange(12.0).reshape(2, 6), ((0, 0), (0, 1))).astype(">f8")
    fields = [Message(name=name, offset=8 * at, datatype=8) for at, name in enumerate("xyz")]
    layout = {"height": 2, "width": 2, "point_step": 24, "row_step": 56, "is_bigendian": True}
    points = cloud_points(Message(fields=fields, data=rows.tobytes(), **layout))
    assert points.ravel().tolist() == list(range(12))


@pytest.mark.parametrize(
    ("changes", "cause"), [({"fields": []}, "x, y"), ({"data": b"1"}, "bytes")]
)
def test_a_bad_cloud(changes, cause):
    with pytest.raises(InputError, match=cause):
        cloud_points(Message(**vars(cloud([(1, 2, 3)])) | changes))


def test_a_map_in_another_frame():
    event = map_event(grid([0, 100, -1, 0, 0, 50]), robot(), "map", 5.0)
    assert event.origin == pytest.approx((1, 3, math.pi / 2))
    assert event.cells.tolist() == [[0, 100, -1], [0, 0, 50]]
    with pytest.raises(InputError, match="5 values"):
        map_event(grid([0] * 5), robot(), "map", 5.0)
