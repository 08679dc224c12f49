import subprocess
import sys
from pathlib import Path

from scorer.tasks import score_question
from sightline.formats.trajectory import read_trajectory
from sightline.truth.questions import read_questions
from sightline_sim.worlds.world import RADIUS_M, load_world

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "make_flats.py"


def generate(out):
    arguments = [out, "--seed", "3", "--scenes", "2", "--questions", "3"]
    subprocess.run([sys.executable, SCRIPT, *arguments], check=True, capture_output=True)
    return {path.relative_to(out): path.read_bytes() for path in out.rglob("*.*")}


def test_a_seed_gives_one_set_whose_references_can_be_driven_and_earn_full_marks(tmp_path):
    assert generate(tmp_path / "set") == generate(tmp_path / "again")
    questions = read_questions(tmp_path / "set")
    assert len(questions) == 6
    for question in questions:
        path, world = read_trajectory(question.reference).points, load_world(question.scene_dir)
        assert min(world.clearance(point) for point in path[:, :2]) >= RADIUS_M
        score = score_question(question, path)
        assert (score.task.strict_by, score.score_strict) == ("referents", 6)
        assert score_question(question, path[:1]).score_strict < 6
