import errno
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pytest
import yaml
from mcap.reader import make_reader
from rosbags.highlevel import AnyReader
from support.recorded import POSE, bits, every_event, small_view

from agent_node.recording import recorder as recorder_module
from agent_node.recording.recorder import Recorder
from sightline import topics
from sightline.bags.bag_writer import BagWriter
from sightline.bags.recording import Recording, read_events
from sightline.errors import InputError
from sightline.events import Captured, Halt, Tick
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.spatial.rotations import matrix_from


def record(folder, events, settings=None):
    with Recorder(folder, settings or Settings()) as recorder:
        for event in events:
            recorder.write(event)
    assert recorder.error == ""
    return folder


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.fixture(scope="module")
def bag(tmp_path_factory):
    return record(tmp_path_factory.mktemp("run") / "bag", every_event())


@pytest.fixture
def quick_sync(monkeypatch):
    monkeypatch.setattr(recorder_module, "SYNC_S", 0.005)


def test_every_event_comes_back_in_order_and_bit_for_bit(bag):
    recording = Recording(bag)
    assert bits(list(recording.events())) == bits(every_event())
    assert recording.settings == Settings()
    assert recording.problems == []


def test_order_survives_a_clock_reset_for_any_reader(tmp_path):
    times = [1.8e9, 1.8e9, 1.8e9 + 1, 0.0, 0.5, 0.25, 2.25]
    bag = record(tmp_path / "bag", [Tick(time, POSE) for time in times])
    assert [tick.time for tick in read_events(bag)] == times
    with AnyReader([bag]) as reader:  # it sorts by log time
        poses = [c for c in reader.connections if c.topic == topics.POSE]
        read = [(at, reader.deserialize(data, c.msgtype)) for c, at, data in reader.messages(poses)]
    assert [m.header.stamp.sec + m.header.stamp.nanosec / 1e9 for _, m in read] == times
    assert (read[-1][0] - read[0][0]) / 1e9 == pytest.approx(3.5)  # it plays on through a reset


def test_another_reader_decodes_every_message_by_the_bags_own_definitions(bag):
    with AnyReader([bag]) as reader:
        read = [(c.topic, reader.deserialize(data, c.msgtype)) for c, _, data in reader.messages()]
        assert len(read) == reader.message_count
    assert {topic for topic, _ in read} == set(topics.TYPES)
    with next(bag.glob("*.mcap")).open("rb") as file:
        indexed = make_reader(file, validate_crcs=True)
        assert indexed.get_header().profile == "ros2"
        assert len(list(indexed.iter_messages())) == len(read)

    frames = {t.child_frame_id: t for topic, m in read if topic == "/tf" for t in m.transforms}
    used = {m.header.frame_id for _, m in read if hasattr(m, "header")}
    assert used <= {"map", *frames} and "base_link" in frames
    place, turn = (
        vars(part) for part in list(vars(frames["sightline_view_1"].transform).values())[:2]
    )
    placed = matrix_from([place[k] for k in "xyz"], [turn[k] for k in "xyzw"])
    np.testing.assert_allclose(placed, small_view(1).map_from_camera, atol=1e-12)


def test_the_metadata_is_what_humble_reads(bag):
    text = (bag / "metadata.yaml").read_text()
    metadata = yaml.safe_load(text)["rosbag2_bagfile_information"]
    assert (metadata["version"], metadata["storage_identifier"]) == (8, "mcap")
    assert sorted(os.listdir(bag)) == ["bag_0.mcap", "metadata.yaml"]
    for entry in metadata["topics_with_message_count"]:
        topic = entry["topic_metadata"]
        assert isinstance(topic["offered_qos_profiles"], str)
        [qos] = yaml.safe_load(topic["offered_qos_profiles"])
        assert qos["reliability"] == 1
        assert qos["durability"] == (1 if topic["name"] in topics.LATCHED else 2)


def test_no_credential_is_recorded(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-hunter2")
    for url in ("http://me:hunter2@127.0.0.1:9/v1", "http://127.0.0.1:9/v1?key=hunter2"):
        with pytest.raises(InputError) as refusal:
            load_settings(overrides={"base_url": url})
        assert "hunter2" not in str(refusal.value)
    settings = load_settings(overrides={"base_url": "http://127.0.0.1:9/v1"})
    bag = record(tmp_path / "bag", every_event(), settings)
    with AnyReader([bag]) as reader:
        assert not any(b"hunter2" in bytes(data) for _, _, data in reader.messages())
    assert Recording(bag).settings.model.base_url == "http://127.0.0.1:9/v1"


def test_depth_can_be_left_out(tmp_path):
    settings = load_settings(overrides={"recording.depth": False})
    [look] = read_events(record(tmp_path / "bag", [Captured(1.0, (small_view(),))], settings))
    assert look.views[0].picture == small_view().picture and not look.views[0].depth_mm.any()


def test_an_existing_bag_is_never_touched(bag):
    before = {path: path.read_bytes() for path in bag.iterdir()}
    with pytest.raises(InputError, match="already exists"):
        Recorder(bag, Settings())
    assert {path: path.read_bytes() for path in bag.iterdir()} == before


def test_the_last_event_reaches_the_disk_though_no_other_follows(tmp_path, monkeypatch, quick_sync):
    synced, fsync = [], os.fsync
    monkeypatch.setattr(os, "fsync", lambda fd: (synced.append(os.fstat(fd).st_size), fsync(fd)))
    with Recorder(tmp_path / "bag", Settings()) as recorder:
        recorder.write(Tick(1.0, POSE))
        file = tmp_path / "bag" / "bag_0.mcap"
        wait_for(lambda: file.exists() and 500 < file.stat().st_size == (synced or [0])[-1])
        assert list(read_events(tmp_path / "bag")) == [Tick(1.0, POSE)]


ROBOT = """
import resource, signal, sys, time
from pathlib import Path
from agent_node.recording.recorder import Recorder
from sightline.events import Tick
from sightline.geometry import Pose
from sightline.settings import Settings

signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[2]),) * 2)
recorder = Recorder(Path(sys.argv[1]), Settings())
for tick in range(3000):
    recorder.write(Tick(tick / 100, Pose(tick / 200, 0.0, 0.0)))
    print(tick / 100, flush=True)
    time.sleep(0.0 if recorder.error else 0.01)
recorder.close()
"""


def start_robot(bag, max_bytes):
    return subprocess.Popen(
        [sys.executable, "-c", ROBOT, str(bag), str(max_bytes)],
        cwd=Path(recorder_module.__file__).parents[1],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def test_sigkill_loses_at_most_two_seconds(tmp_path):
    with start_robot(tmp_path / "bag", 10**9) as robot:
        try:
            while float(robot.stdout.readline()) < 2.3:
                pass
        finally:
            robot.send_signal(signal.SIGKILL)
        killed_at = max([2.3, *map(float, robot.stdout.read().split())])
    recording = Recording(tmp_path / "bag")
    times = [tick.time for tick in recording.events()]
    assert times == [tick / 100 for tick in range(len(times))]
    assert killed_at - times[-1] <= 2.0
    assert recording.problems


def test_a_write_that_the_system_refuses_is_told_once_and_what_came_before_is_kept(tmp_path):
    with start_robot(tmp_path / "bag", 20_000) as robot:
        ticks, told = robot.communicate()
    assert (robot.returncode, len(ticks.split())) == (0, 3000)
    assert told.count("\n") == 1 and "recording stopped: File too large" in told
    assert next(read_events(tmp_path / "bag")).time == 0.0


@pytest.mark.parametrize("when", ["__init__", "write", "sync", "close"])
def test_a_full_disk_never_reaches_the_mission(tmp_path, monkeypatch, quick_sync, when):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(BagWriter, when, full)
    told = []
    with Recorder(tmp_path / "bag", Settings(), told.append) as recorder:
        recorder.write(Tick(0.0, POSE))
        wait_for(lambda: told or when == "close")
        recorder.write(Halt("done"))
    assert len(told) == 1 and "No space left on device" in told[0]
    assert told[0].startswith(recorder.error)


def test_recording_stops_short_of_a_full_disk_with_a_whole_bag(tmp_path, monkeypatch, quick_sync):
    usage = recorder_module.shutil.disk_usage(tmp_path)._replace(free=10**9)
    monkeypatch.setattr(recorder_module.shutil, "disk_usage", lambda _: usage)
    told, file = [], tmp_path / "bag" / "bag_0.mcap"
    with Recorder(tmp_path / "bag", Settings(), told.append) as recorder:
        recorder.write(Tick(0.0, POSE))
        wait_for(lambda: file.exists() and file.stat().st_size > 500)
        usage = usage._replace(free=10**6)
        wait_for(lambda: told)
        recorder.write(Tick(0.1, POSE))
    recording = Recording(tmp_path / "bag")
    assert list(recording.events()) == [Tick(0.0, POSE)] and not recording.problems
    assert len(told) == 1 and "under 50 MB free" in told[0]


def test_a_hung_disk_holds_up_neither_the_mission_nor_its_end(tmp_path, monkeypatch, quick_sync):
    hung, freed, told = threading.Event(), threading.Event(), []
    monkeypatch.setattr(BagWriter, "sync", lambda _: (hung.set(), freed.wait()))
    monkeypatch.setattr(recorder_module, "MAX_BACKLOG", 10)
    recorder = Recorder(tmp_path / "bag", Settings(), told.append)
    try:
        assert hung.wait(30)
        for tick in range(100):
            recorder.write(Tick(float(tick), POSE))
        recorder.close(timeout_s=0.01)
        assert len(told) == 1 and "not keeping up" in told[0]
    finally:
        freed.set()
        recorder.close()
    assert len(list(read_events(tmp_path / "bag"))) == 10
