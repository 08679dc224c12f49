from scorer.tasks import score_question
from sightline.formats.trajectory import read_trajectory
from sightline.truth.questions import read_questions
from sightline_cli.commands import demo
from sightline_cli.main import main


def test_the_samples_clauses_matter():
    (question,) = read_questions(demo.SAMPLE_SET)
    score = score_question(question, read_trajectory(question.reference).points)
    assert score.score_strict == 6
    assert [result.ambiguous for result in score.constraints] == [True, False, True]


def test_without_ros_it_says_so_and_runs_in_one_process(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(demo, "missing_ros", lambda: "rclpy is not installed")
    assert main(["demo"]) == 0
    out = capsys.readouterr().out
    (page,) = tmp_path.glob("bags/demo-*/atlas.html")
    assert "rclpy is not installed" in out and "in one process" in out
    assert "6.00 / 6 (by referents.json)" in out
    assert "Right object  2 of 2" in out
    assert str(page) in out
    assert (page.parent / "bag" / "metadata.yaml").exists()
