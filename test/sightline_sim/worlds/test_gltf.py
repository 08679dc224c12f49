import json
import struct

import numpy as np
import pytest
import trimesh
from support.sim_worlds import as_meshes, block, box_mesh, room, write_glb, write_world

from sightline.errors import InputError
from sightline.truth.questions import SceneQuestion
from sightline_sim.worlds.loading import load_world

ROOM = room(block("side table", 2, 1, (0.4, 0.6, 0.8), bottom=0.1))


@pytest.fixture
def scene(tmp_path):
    return write_glb(tmp_path, as_meshes(ROOM))


def edit(scene, change):
    """Rewrite the JSON part of a scene's file."""
    data = (scene / "world.glb").read_bytes()
    end = 20 + struct.unpack_from("<I", data, 12)[0]
    header = json.loads(data[20:end])
    change(header)
    text = json.dumps(header).encode()
    text += b" " * (-len(text) % 4)
    sizes = struct.pack("<II", 20 + len(text) + len(data[end:]), len(text))
    (scene / "world.glb").write_bytes(data[:8] + sizes + b"JSON" + text + data[end:])


def node(header, name):
    return next(each for each in header["nodes"] if each["name"] == name)


def test_each_top_level_node_is_an_object_in_the_map_frame(scene):
    boxes = load_world(scene).boxes
    assert [(box.id, box.label) for box in boxes] == [(box.id, box.label) for box in ROOM.boxes]
    assert (*boxes[0].center, *boxes[0].size) == pytest.approx((2, 1, 0.5, 0.4, 0.6, 0.8))
    assert SceneQuestion("room", "q1", "Go.", scene).drivable


def test_meshes_are_taken_before_boxes(scene):
    assert load_world(write_world(scene, room())).boxes[0].label == "side table"


def test_a_root_above_the_objects_and_their_own_transforms_are_followed(scene):
    def change(header):
        node(header, "0 side table").update(name="0_side_table", translation=[1, 0, 0])
        header["nodes"].append({"name": "Root", "children": header["scenes"][0]["nodes"]})
        header["scenes"][0]["nodes"] = [len(header["nodes"]) - 1]

    edit(scene, change)
    world = load_world(scene)
    assert (len(world.boxes), world.boxes[0].label) == (7, "side table")
    assert world.boxes[0].center == pytest.approx((3, 1, 0.5))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda h: node(h, "0 side table").update(name="Cube"), "'Cube' is not named 'ID label'"),
        (lambda h: node(h, "0 side table").update(name="1 wall"), "id 1 is used twice"),
        (lambda h: node(h, "0 side table").update(scale=[100] * 3), "object 0 .* in metres"),
        (lambda h: node(h, "0 side table").update(scale=[1e30] * 3), "object 0 .* in metres"),
        (lambda h: node(h, "0 side table").update(scale=[1e100] * 3), "object 0 .* not finite"),
        (lambda h: h.update(extensionsRequired=["KHR_draco_mesh_compression"]), "without compr"),
        (lambda h: h.update(images=[{"uri": "oak.png"}]), "refers to the file 'oak.png'"),
        (lambda h: h["scenes"][0].update(nodes=[]), "holds no triangles"),
        (lambda h: h.pop("accessors"), "damaged or cut off"),
    ],
)
def test_an_odd_file_is_refused(scene, change, message):
    edit(scene, change)
    with pytest.raises(InputError, match=f"world.glb: .*{message}"):
        load_world(scene)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: b"", "not binary glTF"),
        (lambda data: b'{"asset": {"version": "2.0"}}', "not binary glTF"),
        (lambda data: data[:100], "cut off"),
        (lambda data: data[:-100], "cut off"),
    ],
)
def test_a_damaged_file_is_refused(scene, damage, message):
    file = scene / "world.glb"
    file.write_bytes(damage(file.read_bytes()))
    with pytest.raises(InputError, match=message):
        load_world(scene)


def test_a_texture_that_cannot_be_read_is_not_left_out_in_silence(scene):
    def change(header):
        header["images"] = [{"bufferView": 0, "mimeType": "image/png"}]
        header["textures"] = [{"source": 0}]
        header["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0}

    edit(scene, change)
    with pytest.raises(InputError, match="image 0 cannot be read"):
        load_world(scene)


@pytest.mark.parametrize(
    "thing", [block("", 0.3, 0, (0.3, 0.3, 0.5)), block("", 0.7, -0.2, (3, 3, 0.02), bottom=0.7)]
)
def test_the_robot_cannot_start_beside_or_under_something(tmp_path, thing):
    with pytest.raises(InputError, match=r"starts at the origin, in object 9 \(desk\)"):
        load_world(write_glb(tmp_path, as_meshes(room()) | {"9 desk": [box_mesh(thing)]}))


def test_points_and_lines_are_left_out(tmp_path):
    dust = trimesh.PointCloud(np.eye(3) * 0.1)
    assert len(load_world(write_glb(tmp_path, as_meshes(room()) | {"9 dust": [dust]})).boxes) == 6
