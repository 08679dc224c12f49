import math

import numpy as np
import pytest

from sightline.errors import InputError
from sightline.truth import scene
from sightline.truth.scene import Box, find_annotation, read_boxes

CLEAN = '3 1.5 -2 0.4 2 1 0.8 0.5 "coffee table"\n7 0 0 1 0.1 0.1 2 0 "café lamp"\n'
BOXES = [
    Box(3, (1.5, -2, 0.4), (2, 1, 0.8), 0.5, "coffee table"),
    Box(7, (0, 0, 1), (0.1, 0.1, 2), 0, "café lamp"),
]
CSV = (
    "object_id,region_id,raw_label,nyu_label,object_bbox_cx,object_bbox_cy,object_bbox_cz,"
    "object_bbox_xlength,object_bbox_ylength,object_bbox_zlength,object_bbox_heading\n"
    "3,0,coffee table,table,1.5,-2,0.4,2,1,0.8,0.5\n7,0,café lamp,_,0,0,1,0.1,0.1,2,0\n"
)


def read(tmp_path, data, name="object_list.txt"):
    (tmp_path / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_boxes(tmp_path / name)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\n# exported\n" + CLEAN.replace("\n", "  \n\n  "),
        CLEAN.replace(" ", "\t"),
        CLEAN.replace('"', ""),
        CLEAN.replace(' "', " \u201c").replace('"', "\u201d"),
        CLEAN.replace(".", ","),
        "ID x y z lx ly lz heading label\n" + CLEAN,
    ],
)
def test_an_object_list_as_people_save_it(tmp_path, saved):
    assert read(tmp_path, saved) == BOXES


@pytest.mark.parametrize(
    "saved",
    [
        CSV,
        CSV.replace(",", ";").replace(".", ","),
        "Scene export,,\n\n" + CSV.replace("object_bbox_", "Object Bbox ") + ",,,,\n",
        CSV.replace(",", "\t").encode("utf-16"),
    ],
)
def test_vla_3d_csv(tmp_path, saved):
    assert read(tmp_path, saved, "loft_object_result.csv") == BOXES


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('9 0 0 0 1 1 1 "bed"', "found 8 of those 9"),
        ('9 0 0 0 1 1 1 0 5 "bed"', "more fields before the label"),
        ('9 0 zero 0 1 1 1 0 "bed"', "'zero' is not a number"),
        ('9 0 nan 0 1 1 1 0 "bed"', "not a finite number"),
        ('9.5 0 0 0 1 1 1 0 "bed"', "not a whole number"),
        ('9 0 0 0 -1 1 1 0 "bed"', "negative"),
        ('9 0 0 0 1800 900 400 0 "bed"', "sizes are in metres"),
        ('9 1e30 0 0 1 1 1 0 "bed"', "from the origin"),
        ('3 0 0 0 1 1 1 0 "bed"', "id 3 is used twice"),
        ('9 0 0 0 1 1 1 0 "be', "no closing quote"),
        (f'9 0 0 0 1 1 1 0 "{"x" * 300}"', "limit of 200 characters"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    with pytest.raises(InputError, match=rf"object_list\.txt: line 3: .*{cause}"):
        read(tmp_path, CLEAN + line)


def test_unusable_files_are_named(tmp_path):
    for data, cause in ((b"", "empty"), (b"# nothing\n", "no boxes"), (b"\x89PNG\0", "not UTF-8")):
        with pytest.raises(InputError, match=rf"object_list\.txt: .*{cause}"):
            read(tmp_path, data)
    with pytest.raises(InputError, match="no column is named raw_label"):
        read(tmp_path, CSV.replace("raw_label", "name"), "a_object_result.csv")


def test_a_scene_past_the_limits_is_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 20,000 boxes"):
        read(tmp_path, "".join(f'{n} 0 0 0 1 1 1 0 "a"\n' for n in range(scene.MAX_BOXES + 1)))
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate((scene.MAX_MEGABYTES + 1) << 20)
    with pytest.raises(InputError, match="limit of 32 MB"):
        read_boxes(tmp_path / "huge.txt")


def test_the_annotation_is_preferred_to_the_world_in_any_case(tmp_path):
    with pytest.raises(InputError, match="no such scene"):
        find_annotation(tmp_path / "absent")
    with pytest.raises(InputError, match=r"no object_list\.txt"):
        find_annotation(tmp_path)
    for name in ("world.txt", "loft_object_result.csv", "Object_List.TXT"):
        (tmp_path / name).touch()
        assert find_annotation(tmp_path).name == name


def test_corners_turn_with_the_box():
    corners = Box(0, (1, 1, 0), (4, 2, 1), math.pi / 2, "").corners
    np.testing.assert_allclose(corners, [(2, -1), (2, 3), (0, 3), (0, -1)], atol=1e-12)
