import math
import tracemalloc

import cv2
import numpy as np
import pytest
from support.camera_messages import LEVEL, cloud, image

from grounding_node.camera.buffers import Held
from grounding_node.camera.panorama import Panorama, PanoramaPairer
from sightline.errors import InputError
from sightline.events import Capture
from sightline.geometry import Pose
from sightline.settings.camera import CameraSettings
from sightline.spatial.transforms import TransformBuffer

PNG = CameraSettings(picture_format="png")
BLANK = np.zeros((640, 1920, 3), np.uint8)


def sheet(x, half_width, spacing=0.04):
    y, z = np.mgrid[-half_width:half_width:spacing, 0:1.8:spacing].reshape(2, -1)
    return np.column_stack([np.full(len(y), x), y, z])


@pytest.mark.parametrize(("azimuth", "index"), [(0.3, 0), (1.2, 1), (math.pi, 2), (-2.0, 3)])
def test_a_spot_of_the_panorama_keeps_its_direction_and_colour(azimuth, index):
    u, v = np.rint(np.array([960, 320]) - 1920 / math.tau * np.array([azimuth, 0.25])).astype(int)
    panorama = BLANK.copy()
    panorama[v - 4 : v + 4, np.arange(u - 4, u + 4)] = (10, 200, 90)
    view = Panorama(PNG).views("look", 0, panorama, Pose(1, 2, 0.5))[index]
    picture = cv2.imdecode(np.frombuffer(view.picture, np.uint8), cv2.IMREAD_COLOR)
    rows, columns = np.nonzero(picture[..., 1])
    assert tuple(picture[round(rows.mean()), round(columns.mean())]) == (10, 200, 90)
    x, y, z = view.to_map(columns.mean(), rows.mean(), np.array(1.0)) - (1, 2, 0.85)
    assert math.remainder(math.atan2(y, x) - 0.5 - azimuth, math.tau) == pytest.approx(0, abs=0.004)
    assert math.atan2(z, math.hypot(x, y)) == pytest.approx(0.25, abs=0.004)


@pytest.mark.parametrize("distance", [0.7, 1.5, 3.0])
def test_points_behind_a_surface_do_not_show_through_it(distance):
    panorama = Panorama(PNG)
    panorama.add_points(sheet(5.0, 4.0))
    panorama.add_points(sheet(distance, distance / 3))
    ahead, _, behind, _ = panorama.views("look", 0, BLANK, Pose(0, 0, 0))
    assert (ahead.depth_mm[250:330, 290:410] == round(distance * 1000)).all()
    assert (ahead.depth_mm[260:310, 480:560] == 5000).all()
    assert not behind.depth_mm.any()


def test_someone_who_has_walked_off_leaves_no_ghost():
    panorama = Panorama(PNG)
    panorama.add_points(sheet(2.0, 0.3))
    panorama.add_points(sheet(5.0, 4.0))
    assert panorama.views("look", 0, BLANK, Pose(0, 0, 0))[0].depth_mm[288, 352] == 5000


def test_noisy_points_do_not_bring_a_wall_nearer():
    panorama, points = Panorama(PNG), sheet(5.0, 2.0, 0.02)
    points[:, 0] += np.random.default_rng(0).normal(0, 0.1, len(points))
    panorama.add_points(points)
    depth = panorama.views("look", 0, BLANK, Pose(0, 0, 0))[0].depth_mm
    assert np.median(depth[260:310, 300:400]) == pytest.approx(5000, abs=30)


def test_memory_does_not_grow_with_the_points():
    panorama, random = Panorama(PNG), np.random.default_rng(0)
    tracemalloc.start()
    for _ in range(20):
        panorama.add_points(random.uniform(-100, 100, (20_000, 3)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000


def test_an_ordinary_picture_is_not_a_panorama():
    with pytest.raises(InputError, match="panorama_topic"):
        Panorama(PNG).views("look", 0, BLANK[:480, :640], Pose(0, 0, 0))


def test_messages_become_views_once_lidar_picture_and_pose_are_there():
    transforms, request = TransformBuffer(), Capture("look", 0, after=1.0)
    pairer = PanoramaPairer(PNG, transforms, "map", "sensor")
    assert pairer.capture(request) is None and "/registered_scan" in pairer.waiting_for
    pairer.add_cloud(cloud(sheet(3.0, 1.0) - (0, 0, 0.75), frame="map"))
    assert pairer.capture(request) is None and "/camera/image" in pairer.waiting_for
    pairer.add_color(Held.of(image(BLANK, "bgr8", frame="camera")))
    assert pairer.capture(request) is None and "pose" in pairer.waiting_for
    transforms.add("map", "sensor", 1.0, (1, 0, 0), LEVEL)
    views = pairer.capture(request)
    assert [view.image_index for view in views] == [0, 1, 2, 3]
    assert views[0].floor_z == -0.75 and views[0].map_from_camera[2, 3] == pytest.approx(0.1)
    assert views[0].depth_mm[288, 352] == 2000
