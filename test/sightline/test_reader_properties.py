"""Whatever a file holds, a reader gives a sound result or one line that names the file."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.foreign_bags import odometry, tf, write_bag, write_mcap
from support.properties import EDITS, attempt, examples, mangled

from scorer.io.trajectory import read_bag_path
from sightline.bags.bag_reader import Bag
from sightline.formats.trajectory import read_trajectory
from sightline.truth.questions import read_questions
from sightline.truth.scene import CSV_COLUMNS, read_boxes

pytestmark = pytest.mark.filterwarnings("error")
quick = examples(80)

PLY = "ply\nformat {} 1.0\nelement vertex 2\nproperty float x\nproperty float y\nend_header\n"
TRAJECTORIES = [
    PLY.format("ascii").encode() + b"0 0\n1 2\n",
    PLY.format("binary_little_endian").encode() + bytes(range(16)),
    b"time;x;y\n2026-01-05 10:00:00;0,5;1\n2026-01-05 10:00:01;1;2\n",
    b"# tum\n1 0 0 0 0 0 0 1\n2 1 0 0 0 0 0 1\n",
]
SCENES = {
    "object_list.txt": b'1 0 0 0 1 1 1 0 "bed"\n2 3 0 0 1 1 1 0 "tv"\n',
    "object_result.csv": ",".join(CSV_COLUMNS).encode() + b"\n1,0,0,0,1,1,1,0,bed\n",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@quick
@given(data=st.builds(mangled, st.sampled_from(TRAJECTORIES), EDITS) | st.binary())
def test_trajectories(folder, data):
    if path := attempt(read_trajectory, folder / "path.txt", data):
        assert len(path.points) and np.isfinite(path.points).all()
        assert path.duration is None or np.isfinite(path.duration)


@quick
@given(name=st.sampled_from(sorted(SCENES)), edits=EDITS)
def test_scenes(folder, name, edits):
    boxes = attempt(read_boxes, folder / name, mangled(SCENES[name], edits))
    for box in boxes or ():
        assert np.isfinite(box.corners).all() and min(box.size) >= 0


WORDS = st.sampled_from(["scene", "questions", "instruction_following"]) | st.text(max_size=4)
JSON = st.recursive(
    st.none() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)
ENTRIES = st.lists(st.fixed_dictionaries({"scene": WORDS, "questions": JSON}), max_size=2)


@quick
@given(value=JSON | ENTRIES, edits=EDITS)
def test_question_sets(tmp_path_factory, value, edits):
    data = mangled(json.dumps(value).encode(), edits)
    file = tmp_path_factory.mktemp("set") / "questions.json"
    for question in attempt(lambda path: read_questions(path.parent), file, data) or ():
        assert question.scene_dir.parent == file.parent


@pytest.fixture(scope="module")
def bags(folder):
    records = [("/tf", tf((0, "map", "odom", 1, 2, 3))), *[("/odom", odometry(0, 1, 2))] * 2]
    files = [
        write_mcap(folder / "plain.mcap", records, enable_crcs=False),
        write_mcap(folder / "packed.mcap", records, "LZ4"),
        next(write_bag(folder / "sqlite", records, "sqlite3").glob("*.db3")),
    ]
    return {file.name: file.read_bytes() for file in files}


@quick
@given(which=st.integers(0, 2), edits=EDITS)
def test_bags(folder, bags, which, edits):
    name = sorted(bags)[which]
    broken = mangled(bags[name], edits)
    if path := attempt(lambda file: read_bag_path(Bag(file)), folder / name, broken):
        assert len(path.points) and np.isfinite(path.points).all()
