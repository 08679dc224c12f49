import cv2
import numpy as np

from sightline_sim.worlds.viewpoints import Viewpoints


def picture(seed):
    blotches = np.random.default_rng(seed).integers(0, 255, (12, 16, 3), np.uint8)
    return cv2.resize(blotches, (640, 480))


def test_ids_are_found_for_a_picture_that_was_shrunk_and_compressed():
    viewpoints = Viewpoints()
    for number in range(5):
        viewpoints.note((number, 0), picture(number), np.full((480, 640, 3), number, np.uint8))
    small = cv2.resize(picture(2), (448, 336), interpolation=cv2.INTER_AREA)
    place, ids = viewpoints.recall(cv2.imdecode(cv2.imencode(".jpg", small)[1], cv2.IMREAD_COLOR))
    assert (place, ids.shape, set(ids.flat)) == ((2, 0), (336, 448, 3), {2})
    assert viewpoints.recall(picture(9)) == ((4, 0), None)
