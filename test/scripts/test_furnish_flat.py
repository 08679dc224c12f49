"""The sample flat's meshes, against its annotation and against the script that makes them."""

import sys

import numpy as np
import pytest
from furnish_flat import FLAT, furnish

from scorer.rules.scenes import to_box_frame
from sightline.truth.scene import read_boxes
from sightline_sim.worlds.gltf import read_parts
from sightline_sim.worlds.loading import load_world


def test_each_object_has_its_id_and_label_and_fills_its_box():
    parts, boxes = read_parts(FLAT / "world.glb"), read_boxes(FLAT / "world.txt")
    assert set(read_boxes(FLAT / "object_list.txt")) <= set(boxes)
    assert {(part.id, part.label) for part in parts} == {(box.id, box.label) for box in boxes}
    for box in boxes:
        points = np.vstack([part.vertices for part in parts if part.id == box.id])
        local = np.column_stack([to_box_frame(points[:, :2], box), points[:, 2] - box.center[2]])
        for reach in (local.max(axis=0), -local.min(axis=0)):
            assert 2 * reach == pytest.approx(box.size, abs=0.002), box.label


def test_the_shipped_file_is_small_and_is_what_the_script_makes(tmp_path):
    """Not to the byte, which would hold only for one JPEG library."""
    (tmp_path / "world.glb").write_bytes(furnish(read_boxes(FLAT / "world.txt")))
    assert (FLAT / "world.glb").stat().st_size < 1.5e6
    pairs = zip(read_parts(tmp_path / "world.glb"), read_parts(FLAT / "world.glb"), strict=True)
    for made, shipped in pairs:
        assert np.allclose(made.vertices, shipped.vertices, atol=1e-4)
        assert np.abs(made.texture.astype(int) - shipped.texture).mean() < 2


def test_without_embree_the_flat_is_its_boxes_and_says_so(monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "embreex", None)
    assert list(load_world(FLAT).boxes) == read_boxes(FLAT / "world.txt")
    assert "meshes need embreex" in caplog.text
