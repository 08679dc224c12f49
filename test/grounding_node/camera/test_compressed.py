import struct
import zlib

import numpy as np
import pytest
from support.camera_messages import compressed, rvl

from grounding_node.camera.compressed import decode_compressed_depth
from grounding_node.camera.images import decode_color, decode_depth
from sightline.errors import InputError


def test_depth_that_was_squeezed_into_eight_bits_is_refused():
    message = compressed(np.full((8, 8), 200, np.uint8), "16UC1; jpeg compressed mono8", ".jpg")
    with pytest.raises(InputError, match="compressedDepth"):
        decode_depth(message)


@pytest.mark.parametrize(
    ("image_format", "prefix", "stored", "metres"),
    [
        ("16UC1; compressedDepth png", bytes(12), 2750, 2.75),
        ("16UC1; compressedDepth", bytes(12), 2750, 2.75),
        ("16UC1; png compressed mono16", b"", 2750, 2.75),
        ("32FC1; compressedDepth png", struct.pack("<iff", 0, 10100, -1009), 4041, 2.0),
    ],
)
def test_compressed_depth_keeps_its_distances(image_format, prefix, stored, metres):
    message = compressed(np.array([[stored, 0]], np.uint16), image_format, prefix=prefix)
    assert decode_depth(message)[0] == pytest.approx([metres, 0])


@pytest.mark.parametrize("share", [0.0, 0.5, 1.0])
def test_rvl(share):
    random = np.random.default_rng(1)
    depth = random.integers(1, 30_000, (9, 13)) * (random.random((9, 13)) < share)
    assert np.array_equal(decode_compressed_depth("16UC1; compressedDepth rvl", rvl(depth)), depth)


@pytest.mark.parametrize("codec", ["png", "rvl"])
@pytest.mark.parametrize("length", [0, 15, 40, 60])
def test_a_payload_cut_short_is_refused(codec, length):
    depth = np.arange(1, 400, dtype=np.uint16).reshape(19, 21) * 150
    data = rvl(depth) if codec == "rvl" else compressed(depth, "", prefix=bytes(12)).data
    with pytest.raises(InputError):
        decode_compressed_depth(f"16UC1; compressedDepth {codec}", data[:length])


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_a_huge_picture_is_refused_from_its_header(side):
    message = compressed(np.zeros((2, 2, 3), np.uint8), "png")
    chunk = b"IHDR" + struct.pack(">II", side, side) + message.data[24:29]
    message.data = (
        message.data[:12] + chunk + struct.pack(">I", zlib.crc32(chunk)) + message.data[33:]
    )
    with pytest.raises(InputError, match="over the limit"):
        decode_color(message)
