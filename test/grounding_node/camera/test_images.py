import cv2
import numpy as np
import pytest
from support.camera_messages import compressed, image

from grounding_node.camera.images import decode_color, decode_depth, is_compressed, to_millimetres
from sightline.errors import InputError

BGR = (30, 120, 220)


def flat(*channels, kind=np.uint8):
    return np.full((8, 12, len(channels)), channels, kind)


def mosaic(pattern):
    tile = np.reshape([BGR["bgr".index(letter)] for letter in pattern], (2, 2))
    return np.tile(tile, (4, 6)).astype(np.uint8)


def packed_yuv(order):
    y, u, v = 136, 74, 178  # BT.601, studio range
    values = [{"y": y, "u": u, "v": v}[letter] for letter in order]
    return np.tile(values, (8, 6)).reshape(8, 12, 2).astype(np.uint8)


COLORS = {
    "bgr8": flat(*BGR),
    "8UC3": flat(*BGR),
    "rgb8": flat(*BGR[::-1]),
    "bgra8": flat(*BGR, 255),
    "rgba8": flat(*BGR[::-1], 255),
    "rgb16": flat(*BGR[::-1], kind=np.uint16) << 8,
    **{f"bayer_{pattern}8": mosaic(pattern) for pattern in ("rggb", "bggr", "gbrg", "grbg")},
    "bayer_rggb16": mosaic("rggb").astype(np.uint16) << 8,
    "yuv422": packed_yuv("uyvy"),
    "yuv422_yuy2": packed_yuv("yuyv"),
}


@pytest.mark.parametrize("encoding", COLORS)
@pytest.mark.parametrize("layout", [{}, {"padding": 5, "big": True}])
def test_every_colour_encoding_gives_the_same_bgr(encoding, layout):
    picture = decode_color(image(COLORS[encoding], encoding, **layout))
    assert picture.shape == (8, 12, 3)
    assert np.abs(picture.astype(int) - BGR).max() <= 2


def test_planar_yuv():
    planes = np.vstack([np.full((8, 12), 136), np.tile([178, 74], (4, 6))]).astype(np.uint8)
    message = image(planes, "nv21")
    message.height = 8
    assert np.abs(decode_color(message).astype(int) - BGR).max() <= 2


@pytest.mark.parametrize(
    "message",
    [
        compressed(flat(*BGR), "rgb8; jpeg compressed bgr8", ".jpg"),
        compressed(flat(*BGR), "anything else"),
        compressed(flat(*BGR), "tiff", ".tiff"),
        compressed(mosaic("grbg"), "bayer_grbg8; png compressed "),
    ],
)
def test_compressed_colour(message):
    assert np.abs(decode_color(message).astype(int) - BGR).max() <= 3


@pytest.mark.parametrize(
    ("encoding", "value", "unit"),
    [
        ("16UC1", np.uint16(2750), "auto"),
        ("mono16", np.uint16(2750), "auto"),
        ("32FC1", np.float32(2.75), "auto"),
        ("32FC1", np.float32(2750), "mm"),
    ],
)
@pytest.mark.parametrize("layout", [{}, {"padding": 3, "big": True}])
def test_depth_comes_out_in_metres(encoding, value, unit, layout):
    depth = decode_depth(image(np.full((4, 5), value), encoding, **layout), unit)
    assert depth.shape == (4, 5) and np.allclose(depth, 2.75)


def test_what_is_not_a_trusted_reading_becomes_zero():
    values = np.array([[np.nan, np.inf, -np.inf, -1, 70, 1.5]], np.float32)
    assert to_millimetres(decode_depth(image(values, "32FC1")), 10).tolist() == [[0] * 5 + [1500]]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"encoding": "h264"}, "h264"),
        ({"data": b"123"}, "3 bytes"),
        ({"step": 5}, "step of 5"),
        ({"width": 0}, "empty"),
        ({"width": 10_000, "height": 10_000}, "over the limit"),
        ({"encoding": "yuv422", "width": 11}, "does not suit"),
    ],
)
def test_a_bad_image_is_refused_with_its_cause(changes, cause):
    message = image(flat(*BGR), "bgr8")
    vars(message).update(changes)
    with pytest.raises(InputError, match=cause):
        decode_color(message)


def test_a_picture_of_depth_is_not_depth():
    with pytest.raises(InputError, match="16UC1"):
        decode_depth(image(cv2.cvtColor(flat(*BGR), cv2.COLOR_BGR2GRAY), "mono8"))


def test_the_topic_name_gives_the_transport():
    assert is_compressed("/a/image_raw/compressed") and is_compressed("depth/compressedDepth")
    assert not is_compressed("/compressed/image_raw")
