import shutil
import sqlite3
from contextlib import closing

import pytest
from support.foreign_bags import cdr, contents, cut, pose, text, write_bag, write_mcap

from sightline.bags.bag_reader import Bag
from sightline.errors import InputError

RECORDS = [("/say", text("one")), ("/pose", pose(1, 2, 3)), ("/say", text("two"))]
BULKY = [("/say", text(f"{n:05}" * 2000)) for n in range(500)]  # 10 kB each


def payloads(bag, **wanted):
    return [(message.topic, message.data) for message in bag.messages(**wanted)]


def expected(records):
    return [(topic, cdr(message)) for topic, message in records]


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize("compression", [None, "file", "message"])
def test_every_storage_and_compression(tmp_path, storage, compression):
    folder = write_bag(tmp_path / "a", RECORDS, storage, compression).rename(tmp_path / "run #1?")
    before, bag = contents(folder), Bag(folder)
    assert payloads(bag) == expected(RECORDS)
    assert payloads(bag, topics=["/say"]) == expected(RECORDS[::2])
    assert payloads(bag, types=["geometry_msgs/msg/PoseStamped"]) == expected(RECORDS[1:2])
    assert not bag.problems and contents(folder) == before


@pytest.mark.parametrize(
    "options", [{"compression": "ZSTD"}, {"compression": "LZ4"}, {"use_chunking": False}]
)
def test_a_bare_mcap(tmp_path, options):
    bag = Bag(write_mcap(tmp_path / "a.mcap", RECORDS, **options))
    assert payloads(bag) == expected(RECORDS) and not bag.problems


def test_the_parts_of_a_split_bag_are_read_by_number(tmp_path):
    records = [("/say", text(str(number))) for number in range(12)]
    for number, record in enumerate(records):
        write_mcap(tmp_path / f"run_{number}.mcap", [record])
    listed = [f"run/run_{number}.mcap" for number in range(13)]
    (tmp_path / "metadata.yaml").write_text(
        f"rosbag2_bagfile_information: {{version: 3, relative_file_paths: {listed}}}"
    )
    bag = Bag(tmp_path)
    assert payloads(bag) == expected(records)
    assert bag.problems == ["metadata.yaml lists files that are missing: run_12.mcap"]


@pytest.mark.parametrize("wanted", [{}, {"topics": ["/say"]}])
def test_whole_chunks_survive_a_power_cut(tmp_path, wanted):
    cut(write_mcap(tmp_path / "run_0.mcap", BULKY, chunk_size=1 << 20), 0.7)
    (tmp_path / "run_1.mcap").touch()
    before, bag = contents(tmp_path), Bag(tmp_path)
    assert payloads(bag, **wanted) == expected(BULKY[:315])
    assert bag.problems[1:] == ["run_0.mcap: the file is cut off", "run_1.mcap: the file is empty"]
    assert "no metadata.yaml" in bag.problems[0] and contents(tmp_path) == before


def test_zeros_left_by_the_file_system_are_not_taken_for_messages(tmp_path):
    file = write_mcap(tmp_path / "a.mcap", BULKY, chunk_size=1 << 20)
    data = file.read_bytes()
    file.write_bytes(data[:2_105_000] + bytes(len(data) - 2_105_000))  # in a chunk's last message
    bag = Bag(file)
    assert payloads(bag, topics=["/say"]) == expected(BULKY[:105])
    assert "checksum" in bag.problems[0]


@pytest.mark.parametrize(("storage", "compression"), [("sqlite3", None), ("mcap", "file")])
def test_other_cut_off_files_give_what_survives(tmp_path, storage, compression):
    folder = write_bag(tmp_path / "bag", BULKY, storage, compression)
    cut(next(folder.glob("bag*")), 0.7)
    bag = Bag(folder)
    found = payloads(bag)
    assert 100 <= len(found) < 500 and found == expected(BULKY[: len(found)])
    assert "cut off" in bag.problems[0]


def test_messages_still_in_the_write_ahead_log_are_read_without_touching_it(tmp_path):
    folder = write_bag(tmp_path / "live", RECORDS, "sqlite3")
    with closing(sqlite3.connect(next(folder.glob("*.db3")))) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("INSERT INTO messages VALUES (99, 1, 0, ?)", [cdr(text("three"))])
        database.commit()
        crashed = shutil.copytree(folder, tmp_path / "crashed")
    before = contents(crashed)
    assert payloads(Bag(crashed))[-1] == ("/say", cdr(text("three")))
    assert contents(crashed) == before


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.mcap", b"", "the file is empty"),
        ("a.mcap", b"#ROSBAG V2.0\n", "not an MCAP file"),
        ("a.db3", b"not a database, though long enough", "corrupt"),
    ],
)
def test_an_unreadable_file_is_one_line(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=rf"^\S+{name}: .*{cause}.*\Z"):
        payloads(Bag(tmp_path / name))
    assert (tmp_path / name).read_bytes() == data


def test_what_is_no_bag_is_named(tmp_path):
    with pytest.raises(InputError, match="no such bag"):
        Bag(tmp_path / "absent")
    with pytest.raises(InputError, match=r"no \.mcap or \.db3"):
        Bag(tmp_path)
