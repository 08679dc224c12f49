"""The bridges here are stand-ins, which show only when cv_bridge is trusted."""

import sys

import numpy as np
import pytest
from support.camera_messages import image

from grounding_node.camera import cv_adapter
from grounding_node.camera.images import decode_color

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
