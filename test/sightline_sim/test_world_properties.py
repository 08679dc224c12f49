"""A damaged world gives a sound one, or one line that names the file."""

import json
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.properties import EDITS, altered, attempt, examples, mangled
from support.sim_worlds import as_meshes, block, room, write_glb

from sightline_sim.gazebo.sdf import read_sdf
from sightline_sim.worlds.loading import load_world

quick = examples(40)
SDF = b'<?xml version="1.0" encoding="UTF-8"?><sdf><world name="w"><model name="a"/></world></sdf>'


@pytest.fixture(scope="module")
def glb(tmp_path_factory):
    """Its JSON part, and the rest."""
    scene = write_glb(tmp_path_factory.mktemp("scene"), as_meshes(room(block("sofa", 2, 1))))
    data = (scene / "world.glb").read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    return json.loads(data[20:end]), data[end:]


@quick
@given(data=st.data(), edits=EDITS)
def test_meshes(tmp_path_factory, glb, data, edits):
    header, rest = glb
    text = json.dumps(data.draw(st.just(header) | altered(header))).encode()
    text, rest = text + b" " * (-len(text) % 4), mangled(rest, edits)
    start = struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text + rest), len(text), b"JSON")
    file = tmp_path_factory.mktemp("scene") / "world.glb"
    if world := attempt(lambda _: load_world(file.parent), file, start + text + rest):
        assert all(np.isfinite(box.corners).all() for box in world.boxes)


@quick
@given(edits=EDITS)
def test_gazebo_worlds(tmp_path_factory, edits):
    sdf = attempt(read_sdf, tmp_path_factory.getbasetemp() / "office.sdf", mangled(SDF, edits))
    assert sdf is None or len(sdf.findall("world")) == 1
