import os
import shutil
from types import SimpleNamespace

import pytest

from agent_node.recording.disk import prune, space_warning
from agent_node.recording.recorded_mission import RunFolders
from sightline.bags.run_folder import RunInfo, write_run
from sightline.events import Control, Start
from sightline.settings.load import load_settings
from sightline.settings.recording import RecordingSettings


def run(runs, number, finished=True, name=None):
    """Of about 1 MB. A higher number ended later."""
    folder = runs / (name or f"20260101-00000{number}-abcd")
    (folder / "bag").mkdir(parents=True)
    (folder / "bag" / "bag_0.mcap").write_bytes(bytes(1_000_000))
    if finished:
        write_run(folder, RunInfo(outcome="completed"))
        os.utime(folder / "run.json", (number, number))
    return folder


def test_the_oldest_go_until_the_rest_fit(tmp_path):
    runs = [run(tmp_path, number) for number in range(5)]
    assert prune(tmp_path, 3.5) == runs[:2]
    assert sorted(tmp_path.iterdir()) == runs[2:]
    assert prune(tmp_path, 3.5) == []


def test_only_finished_runs_that_are_all_sightlines_own_are_removed(tmp_path):
    runs = tmp_path / "runs"
    run(runs, 0, finished=False)
    run(runs, 1, name="the good one")
    (run(runs, 2) / "notes.txt").write_text("it hit the door")
    (run(runs, 3) / "run.json").write_text('{"version": 99}')
    os.utime(runs / "20260101-000003-abcd" / "run.json", (3, 3))
    (runs / "20260101-000004-abcd").symlink_to(run(tmp_path, 4))
    linked = run(runs, 5)
    shutil.move(linked / "bag", tmp_path / "moved")
    (linked / "bag").symlink_to(tmp_path / "moved")
    (runs / "map.pgm").write_text("P5")
    old, _newest = run(runs, 6), run(runs, 7)
    others = {path for path in tmp_path.rglob("*") if old not in (path, *path.parents)}
    assert prune(runs, 0.001) == [old]
    assert set(tmp_path.rglob("*")) == others


@pytest.mark.parametrize(("limit", "left"), [(None, 4), (1.5, 2)])
def test_a_robot_prunes_after_a_mission_only_if_it_has_a_limit(tmp_path, limit, left):
    settings = load_settings((), {"runs_dir": str(tmp_path), "max_runs_mb": limit})
    folders = RunFolders(settings, pytest.fail, first="")
    folders.wait()
    for number in range(3):
        run(tmp_path, number)
    mission = folders.open(name := folders.new_name())
    mission.handle(Start(0.0, name, "Go to the chair."))
    assert folders.recording == (name,)
    mission.handle(Control(0.0, "cancel"))
    folders.close(mission.status)
    folders.wait()
    assert len([*tmp_path.iterdir()]) == left and (tmp_path / name / "run.json").exists()
    assert folders.recording == ()


@pytest.mark.parametrize(
    ("free_mb", "said"), [(2000, None), (900, "stops at 50 MB"), (20, "has stopped")]
)
def test_it_warns_well_before_recording_stops(tmp_path, monkeypatch, free_mb, said):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free_mb * 1e6))
    warning = space_warning(tmp_path / "not" / "yet", RecordingSettings())
    assert said in warning if said else not warning


def test_a_runs_photos_are_counted_and_removed_with_it(tmp_path):
    old, _newest = run(tmp_path, 0), run(tmp_path, 1)
    (old / "photos").mkdir()
    (old / "photos" / "1.jpg").write_bytes(bytes(1_000_000))
    assert prune(tmp_path, 2.5) == [old] and not old.exists()
