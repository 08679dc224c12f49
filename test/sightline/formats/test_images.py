"""Small files whose headers claim huge images."""

import struct
import zlib

import cv2
import numpy as np
import pytest

from sightline.bags.cdr import compress_depth, expand_depth
from sightline.errors import InputError
from sightline_cli.main import main

DEPTH = np.full((48, 64), 1500, np.uint16)


def claiming(data, side):
    """With another size in the header of the PNG that `data` holds."""
    at = data.index(b"IHDR")
    chunk = b"IHDR" + struct.pack(">II", side, side) + data[at + 12 : at + 17]
    return data[:at] + chunk + struct.pack(">I", zlib.crc32(chunk)) + data[at + 21 :]


@pytest.mark.parametrize("side", [10_000, 30_000])
def test_a_recorded_view_is_held_to_the_limit(side):
    with pytest.raises(InputError, match="over the limit"):
        expand_depth(claiming(compress_depth(DEPTH), side))


@pytest.mark.parametrize(
    ("name", "shape", "cause"),
    [
        ("depth.png", (12_000, 12_000), "over the limit"),
        ("depth.npy", (200_000, 200_000), "not a whole"),
        ("depth.npy", (2**70, 2), "not a whole"),
        ("sparse.npy", (20_000, 20_000), "over the limit"),
    ],
)
def test_a_photos_depth_is_held_to_the_limit(tmp_path, capsys, name, shape, cause):
    cv2.imwrite(str(tmp_path / "photo.png"), np.zeros((48, 64, 3), np.uint8))
    with (tmp_path / name).open("wb") as file:
        if name.endswith(".png"):
            file.write(claiming(cv2.imencode(".png", DEPTH)[1].tobytes(), shape[0]))
        else:
            header = {"descr": "<u2", "fortran_order": False, "shape": shape}
            np.lib.format.write_array_header_1_0(file, header)
        if name == "sparse.npy":
            file.truncate(file.tell() + 2 * shape[0] * shape[1])
    depth = ["--depth", str(tmp_path / name), "--fov", "90"]
    assert main(["look", str(tmp_path / "photo.png"), "a chair", *depth]) == 2
    assert cause in capsys.readouterr().err
