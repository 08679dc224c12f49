import pytest
from support.foreign_bags import pose, write_bag, write_mcap
from support.scoring import RIGHT, TO_SOFA, TOUR, WRONG_PLANT, write_run_folder, write_set

from agent_node.recording.recorder import Recorder
from scorer.io.discovery import find_runs
from scorer.runs import Given, score_run, score_runs
from sightline import events, records
from sightline.errors import InputError
from sightline.formats.trajectory import write_ply
from sightline.geometry import Pose
from sightline.settings import Settings


@pytest.fixture
def room(tmp_path):
    return write_set(tmp_path / "set")


def poses(points):
    return [("/pose", pose(stamp, x, y)) for stamp, (x, y) in enumerate(points, start=1)]


def test_a_run_folder_needs_nothing_more(tmp_path, room):
    run = score_run(write_run_folder(tmp_path / "run", room, WRONG_PLANT))
    assert (run.score, run.score_strict, run.model, run.question) == (6, 4, "stand-in", "q2")


def test_what_is_given_wins_over_what_was_recorded(tmp_path, room):
    folder = write_run_folder(tmp_path / "run", room, WRONG_PLANT)
    assert score_run(folder, Given(reference=folder / "trajectory.ply")).score_strict == 6
    assert score_run(folder, Given(instruction=TO_SOFA)).score_strict is None


def test_the_bag_of_a_run_folder_is_scored_when_asked_for_or_all_that_is_left(tmp_path, room):
    folder = write_run_folder(tmp_path / "run", room, WRONG_PLANT)
    write_bag(folder / "bag", poses(RIGHT))
    assert [score_run(path).score_strict for path in (folder, folder / "bag")] == [4, 6]
    (folder / "trajectory.ply").write_bytes(b"")
    run = score_run(folder)
    assert run.score_strict == 6 and "empty, so the bag was scored" in run.notes[0]


def test_a_killed_run_gives_its_instruction_and_model_from_its_bag(tmp_path, room):
    with Recorder(tmp_path / "run" / "bag", Settings()) as recorder:
        recorder.write(events.Start(0.0, "m", TOUR))
        reply = records.ModelReply(request_id="r", model="some-vlm")
        recorder.write(events.Answer(0.0, reply, records.Grounding(request_id="r")))
        for time, (x, y) in enumerate(RIGHT[:2]):
            recorder.write(events.Tick(float(time), Pose(x, y, 0.0)))
    (tmp_path / "run" / "bag" / "metadata.yaml").unlink()
    run = score_run(tmp_path / "run", Given(scene=room))
    assert (run.score, run.model, run.trajectory.incomplete) == (2, "some-vlm", True)


def test_a_set_that_has_moved_or_changed(tmp_path, room):
    folder = write_run_folder(tmp_path / "run", tmp_path / "elsewhere" / "room", RIGHT)
    with pytest.raises(InputError, match="elsewhere/room: no such scene"):
        score_run(folder)
    assert score_run(folder, Given(questions=room.parent)).score_strict == 6
    write_set(room.parent, texts=[TO_SOFA])
    with pytest.raises(InputError, match="no longer the text that was driven"):
        score_run(folder, Given(questions=room.parent))


def test_anybodys_files_are_matched_to_questions_by_their_names(tmp_path, room):
    theirs = tmp_path / "theirs"
    write_mcap(theirs / "room" / "Q2.mcap", poses(WRONG_PLANT))
    write_bag(theirs / "room_q3_try2", poses(RIGHT), "sqlite3")
    (theirs / "room-q2.csv").write_text("x,y\n9,0\n")
    (theirs / "bathroom_q2.csv").write_text("x,y\n9,0\n")
    runs, problems = score_runs([theirs], Given(questions=room.parent))
    assert [(run.question, run.score_strict) for run in runs] == [
        ("q2", 4),
        ("q2", 2),
        ("q3", None),
    ]
    assert len(problems) == 1 and "bathroom_q2.csv: its name has no scene" in problems[0]
    assert {run.model for run in runs} == {"not recorded"}


def test_a_set_scores_its_own_references(room):
    runs, problems = score_runs([room.parent])
    assert [run.score_strict for run in runs] == [6] and not problems


def test_each_bad_run_gets_one_line_and_stops_no_other(tmp_path, room):
    for name in ("good", "empty", "garbled"):
        write_run_folder(tmp_path / "runs" / name, room, RIGHT)
    (tmp_path / "runs" / "empty" / "trajectory.ply").write_bytes(b"")
    (tmp_path / "runs" / "garbled" / "run.json").write_text("{")
    write_run_folder(tmp_path / "runs" / "unparsed", room, RIGHT, None, "Sing a song.")
    runs, problems = score_runs([tmp_path / "runs", tmp_path / "absent"])
    assert [run.path.name for run in runs] == ["good"]
    for problem, name in zip(problems, ("empty", "garbled", "unparsed", "absent"), strict=True):
        assert name in problem.partition(": ")[0] and "\n" not in problem


def test_runs_are_found_once_and_in_natural_order(tmp_path):
    for name in ("10.ply", "2.ply", "notes.md", ".hidden.ply", "world.txt"):
        write_ply(tmp_path / name, RIGHT)
    for name in ("cut/cut_0.mcap", "cut/cut_1.mcap", "loose/a.mcap", "loose/b.mcap"):
        write_mcap(tmp_path / name, [])
    (tmp_path / "loose" / "up").symlink_to(tmp_path)
    found = [str(path.relative_to(tmp_path)) for path in find_runs([tmp_path, tmp_path / "2.ply"])]
    assert found == ["2.ply", "10.ply", "cut", "loose/a.mcap", "loose/b.mcap"]
