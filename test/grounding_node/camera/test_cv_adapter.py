"""The real cv_bridge against our own decoding, and stand-ins for the ways in which it breaks."""

import sys

import numpy as np
import pytest
from support.camera_messages import image

from grounding_node.camera import cv_adapter, images
from grounding_node.camera.images import decode_color

PIXELS = np.random.default_rng(0).integers(0, 1 << 16, (4, 6, 4))
BRIDGE = """
import numpy as np
class CvBridge:
    def encoding_to_dtype_with_channels(self, encoding):
        return "uint8", 3
    def imgmsg_to_cv2(self, message, encoding):
        return {}
"""
WORKING = BRIDGE.format("np.full((message.height, message.width, 3), 99, np.uint8)")


@pytest.mark.parametrize(
    ("source", "padding", "expected"),
    [
        (WORKING, 0, 99),
        (WORKING, 4, 7),
        (BRIDGE.format("{}[16]"), 0, 7),
        ("raise AttributeError('_ARRAY_API not found')", 0, 7),
    ],
    ids=["works", "padded rows", "fails to convert", "fails to import"],
)
def test_cv_bridge_is_used_only_where_it_works(tmp_path, monkeypatch, source, padding, expected):
    (tmp_path / "cv_bridge.py").write_text(source)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cv_bridge", raising=False)
    cv_adapter._bridge.cache_clear()
    try:
        picture = decode_color(image(np.full((4, 6, 3), 7, np.uint8), "bgr8", padding=padding))
    finally:
        cv_adapter._bridge.cache_clear()
        sys.modules.pop("cv_bridge", None)
    assert (picture == expected).all()


@pytest.mark.skipif(np.__version__.startswith("1."), reason="the binary suits NumPy 1")
def test_a_binary_build_is_not_even_imported_under_numpy_2(tmp_path, monkeypatch):
    (tmp_path / "cv_bridge" / "boost").mkdir(parents=True)
    (tmp_path / "cv_bridge" / "__init__.py").write_text(WORKING)
    (tmp_path / "cv_bridge" / "boost" / "cv_bridge_boost.so").touch()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "cv_bridge", raising=False)
    assert cv_adapter._bridge.__wrapped__() is None
    assert "cv_bridge" not in sys.modules


@pytest.mark.ros  # it imports sensor_msgs
@pytest.mark.parametrize(
    ("encoding", "channels"),
    [("rgb8", 3), ("bgr8", 3), ("rgba8", 4), ("bgra8", 4), ("mono8", 1), ("bayer_rggb8", 1)],
)
def test_the_real_package_is_used_and_agrees_with_our_decoding(monkeypatch, encoding, channels):
    message = image(PIXELS[..., :channels].astype(np.uint8), encoding)
    bridged = cv_adapter.bridge_to_bgr(message)
    assert bridged is not None, "cv_bridge was not used: install the dev extra"
    monkeypatch.setattr(images, "bridge_to_bgr", lambda _: None)
    np.testing.assert_array_equal(bridged, decode_color(message))


@pytest.mark.ros
@pytest.mark.parametrize(
    ("encoding", "channels", "kind", "layout"),
    [
        ("rgb8", 3, np.uint8, {"padding": 2}),
        ("rgb16", 3, np.uint16, {}),
        ("mono16", 1, np.uint16, {"big": True}),
        ("yuv422", 2, np.uint8, {}),
        ("yuv422_yuy2", 2, np.uint8, {}),
        ("8UC3", 3, np.uint8, {}),
    ],
)
def test_the_real_package_never_changes_a_picture(monkeypatch, encoding, channels, kind, layout):
    message = image(PIXELS[..., :channels].astype(kind), encoding, **layout)
    assert cv_adapter._bridge() is not None
    with_it = decode_color(message)
    monkeypatch.setattr(images, "bridge_to_bgr", lambda _: None)
    np.testing.assert_array_equal(with_it, decode_color(message))
