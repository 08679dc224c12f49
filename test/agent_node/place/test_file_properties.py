"""A names file or a place that is damaged gives sound contents, or one line that names the file."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

import numpy as np
import pytest
import yaml
from hypothesis import assume, given
from hypothesis import strategies as st
from support.properties import EDITS, altered, attempt, examples, mangled, refused_or

from agent_node.place.names_file import as_yaml, named_at, read_names
from agent_node.place.store import FILE, Store

quick = examples(60)
PLACES = sorted((Path(__file__).parents[3] / "bags").glob(f"example_place*/{FILE}"))
POSE = {"position": {"x": 1, "y": 2, "z": 0}, "orientation": {"z": 0.6, "w": 0.8}}
NAMES = [
    {"the dock": [1.5, -2, 3.1], "Anna's desk": {"x": 4, "y": 1, "yaw_deg": 90}},
    {"the lab": [[0, 0], [4, 0], [4, 3], [0, 3]], "door": [1, 2, 0, 0, 0, 0.6, 0.8]},
    {"locations": [{"name": "kitchen", "frame_id": "map", "pose": POSE}]},
]
NAMES_FILES = st.sampled_from(NAMES).flatmap(lambda names: st.just(names) | altered(names))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


@quick
@given(names=NAMES_FILES, flow=st.sampled_from([None, False]), edits=EDITS)
def test_names_files(folder, names, flow, edits):
    data = mangled(yaml.safe_dump(names, default_flow_style=flow).encode(), edits)
    for name in attempt(read_names, folder / "names.yaml", data) or ():
        assert name.name.strip() and bool(name.position) != bool(name.region)
        assert np.isfinite(name.position or name.region).all() and np.isfinite(name.yaw or 0)


@quick
@given(words=st.text(min_size=1, max_size=20) | st.sampled_from(["no", "1e3", "a: b", "points"]))
def test_a_name_that_can_be_given_can_be_exported_and_loaded_again(folder, words):
    name = refused_or(named_at, words, ["1.5", "-2"])
    assume(name)
    assert attempt(read_names, folder / "names.yaml", as_yaml([name]).encode()) == [name]


def assert_sound(place):
    for thing in place.things if place else ():
        assert np.isfinite([*thing.position, thing.radius, thing.belief, thing.seen_at]).all()


@quick
@given(example=st.sampled_from(PLACES), edits=EDITS)
def test_damaged_place_files(folder, example, edits):
    data = mangled(example.read_bytes(), edits)
    assert_sound(attempt(lambda _: Store(folder).read(), folder / FILE, data))


@quick
@given(example=st.sampled_from(PLACES), data=st.data())
def test_damaged_records_in_a_place(folder, example, data):
    file = shutil.copyfile(example, folder / FILE)
    with contextlib.closing(sqlite3.connect(file)) as database, database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
        firsts = ((t, database.execute(f"SELECT record FROM {t}").fetchone()) for t in tables)
        table, (record,) = data.draw(st.sampled_from([first for first in firsts if first[1]]))
        changed = json.dumps(data.draw(altered(json.loads(record))))
        database.execute(f"UPDATE {table} SET record = ? WHERE record = ?", (changed, record))
    assert_sound(refused_or(Store(folder).read, naming=FILE))
