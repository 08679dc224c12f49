import base64
import errno
import json
import os

import pytest

from sightline.bags.run_folder import RunInfo, create_run_folder, read_run, write_run
from sightline.errors import InputError, SightlineError
from sightline.findings import Photo, Told, filed
from sightline.records import Status
from sightline.settings.load import load_settings

STATUS = Status(
    mission="m", instruction="Go.", state="ended", outcome="gave_up", reason="why", model_calls=3
)
INFO = RunInfo.from_status(STATUS, load_settings(overrides={"seed": 7}), collisions=0)


def edit(folder, **fields):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_run_json_has_the_promised_fields_and_reads_back(tmp_path):
    write_run(tmp_path, INFO)
    fields = json.loads((tmp_path / "run.json").read_text())
    promised = ("outcome", "reason", "model_calls", "mission_seconds", "path_m", "collisions")
    assert [fields[name] for name in promised] == ["gave_up", "why", 3, 0, 0, 0]
    assert fields["settings"]["sim"]["seed"] == 7
    assert read_run(tmp_path) == INFO
    assert os.listdir(tmp_path) == ["run.json"]


def test_the_scene_is_found_from_anywhere_and_after_a_move(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    create_run_folder(tmp_path / "run")
    write_run(tmp_path / "run", INFO.model_copy(update={"scene_dir": "flat"}))
    monkeypatch.chdir("/")
    assert read_run(tmp_path / "run").scene_dir == str(tmp_path / "flat")
    edit(tmp_path / "run", scene_dir="scene")
    assert read_run(tmp_path / "run").scene_dir == str(tmp_path / "run" / "scene")


@pytest.mark.parametrize("left", ["bag", "run.json", "trajectory.ply"])
def test_a_folder_with_any_part_of_a_run_is_refused(tmp_path, left):
    (tmp_path / left).write_text("precious")
    with pytest.raises(InputError, match="already holds a run"):
        create_run_folder(tmp_path)
    assert os.listdir(tmp_path) == [left] and (tmp_path / left).read_text() == "precious"


def test_a_folder_with_other_files_is_used_and_a_file_is_not(tmp_path):
    (tmp_path / "notes.txt").touch()
    assert create_run_folder(tmp_path) == tmp_path / "bag"
    for path in (tmp_path / "notes.txt", tmp_path / "notes.txt" / "run"):
        with pytest.raises(InputError, match=r"notes\.txt"):
            create_run_folder(path)


def test_a_full_disk_leaves_no_half_file_and_tells_the_outcome(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SightlineError, match=r"No space left.*gave_up"):
        write_run(tmp_path, INFO)
    assert not os.listdir(tmp_path)


def test_a_setting_of_another_release_is_passed_over_but_a_newer_format_is_refused(tmp_path):
    write_run(tmp_path, INFO)
    edit(tmp_path, settings={"sim": {"seed": 7, "rain": 1}, "arm": {"reach_m": 1}}, mood="good")
    assert read_run(tmp_path) == INFO
    edit(tmp_path, version=2)
    with pytest.raises(InputError, match=r"run\.json: .*version 2.*upgrade"):
        read_run(tmp_path)


def test_an_editors_byte_order_mark_is_no_obstacle(tmp_path):
    (tmp_path / "run.json").write_text(INFO.model_dump_json(), encoding="utf-8-sig")
    assert read_run(tmp_path) == INFO


def with_photos():
    photos = filed(Photo(of=of, jpeg=base64.b64encode(of.encode()).decode()) for of in "ab")
    told = {"answer": Told(text="Here."), "reply": "Here.", "age_s": 5.0, "photos": photos}
    sent = STATUS.model_copy(update=told).model_dump_json()
    return RunInfo.from_status(Status.from_json(sent), INFO.settings)


def test_photos_are_files_beside_run_json_which_only_names_them(tmp_path):
    write_run(tmp_path, with_photos())
    write_run(tmp_path, read_run(tmp_path))
    run = read_run(tmp_path)
    assert [(tmp_path / photo.file).read_bytes() for photo in run.photos] == [b"a", b"b"]
    assert (run.answer, run.reply, run.age_s) == (Told(text="Here."), "Here.", 5.0)
    assert "jpeg" not in json.loads((tmp_path / "run.json").read_text())["photos"][0]


def test_photos_that_cannot_be_written_do_not_lose_the_result(tmp_path):
    (tmp_path / "photos").touch()
    write_run(tmp_path, with_photos())
    assert read_run(tmp_path).recording_error and read_run(tmp_path).reply == "Here."
