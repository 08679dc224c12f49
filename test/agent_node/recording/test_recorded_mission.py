from agent_node.recording import recorded_mission
from agent_node.recording.recorded_mission import RecordedMission
from sightline.bags.run_folder import TRAJECTORY, read_run
from sightline.events import Control, Start, Tick
from sightline.formats.trajectory import read_trajectory
from sightline.geometry import Pose
from sightline.settings import Settings


def cancelled_run(folder):
    errors = []
    mission = RecordedMission(Settings(), folder, errors.append)
    mission.handle(Start(0.0, "m", "Go to the chair."))
    for time, x in enumerate((0.0, 0.0, 0.4)):
        mission.handle(Tick(time, Pose(x, 0.0, 0.0)))
    status = mission.handle(Control(3.0, "cancel"))[-1]
    mission.finish(status).join()
    assert status.outcome == "cancelled"
    return errors


def test_a_mission_leaves_a_whole_run_folder(tmp_path):
    assert cancelled_run(tmp_path / "run") == []
    assert (read_run(tmp_path / "run").outcome, read_run(tmp_path / "run").sim) == ("cancelled", "")
    assert len(read_trajectory(tmp_path / "run" / TRAJECTORY).points) == 2


def test_a_folder_that_cannot_be_used_is_told_once_and_left_as_it_is(tmp_path):
    (tmp_path / "run.json").write_text("an earlier run")
    (error,) = cancelled_run(tmp_path)
    assert "already holds a run" in error and "unrecorded" in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["an earlier run"]


def test_run_json_marks_a_finished_run_so_the_path_is_there_before_it(tmp_path, monkeypatch):
    there = []
    monkeypatch.setattr(recorded_mission, "write_run", lambda *_: there.extend(tmp_path.iterdir()))
    cancelled_run(tmp_path)
    assert tmp_path / TRAJECTORY in there


def test_a_path_that_cannot_be_written_does_not_cost_the_outcome(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(recorded_mission, "write_vertices", full)
    assert cancelled_run(tmp_path) == ["No space left on device"]
    assert read_run(tmp_path).outcome == "cancelled"
