import subprocess
import sys
from itertools import product
from pathlib import Path

from shapely import Polygon

from scorer.rules.targets import instances
from scorer.tasks import question_task, score_question
from sightline.formats.trajectory import read_trajectory
from sightline.grammar import parse
from sightline.truth.questions import read_questions
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.world import RADIUS_M

SCRIPT = Path(__file__).parents[2] / "benchmarks" / "make_flats.py"


def generate(out, kind="tours", scenes=2):
    arguments = [out, "--seed", "3", "--scenes", str(scenes), "--questions", "3", "--kind", kind]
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


def test_a_keep_out_is_kept_by_the_reference_and_broken_by_the_shortest_way(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(SCRIPT.parent)
    from flats.routes import ReferenceRouter

    generate(tmp_path / "set", "keep-outs", scenes=1)
    for question in read_questions(tmp_path / "set"):
        score = score_question(question, read_trajectory(question.reference).points)
        assert score.score_strict == 6
        scene, legs = score.task.scene, score.task.pins[:-1]
        router = ReferenceRouter(list(scene.world))
        direct = router.route([router.stop_by(scene.boxes[pin[0][0]]) for pin in legs])
        assert score.task.score(direct).strict.marks[-1].verdict == "entered"
    assert len(score.task.pins[-1]) > 1  # the third is a plural


def test_a_false_clause_has_a_true_twin_in_the_same_scene(tmp_path):
    false, true = (generate(tmp_path / kind, kind, scenes=1) for kind in ("false", "true"))
    assert false[Path("flat_1/world.txt")] == true[Path("flat_1/world.txt")]
    for pair in zip(*(read_questions(tmp_path / kind) for kind in ("false", "true")), strict=True):
        scene = question_task(pair[0]).scene
        gaps = []
        for question in pair:
            phrase = parse(question.text).legs[0].phrases[0]
            things, anchors = (instances(part, scene) for part in phrase.walk())
            pairs = product(things, anchors)
            gaps.append(min(Polygon(a.corners).distance(Polygon(b.corners)) for a, b in pairs))
        assert gaps[0] >= 1.5 and gaps[1] <= 1.2
        assert pair[0].reference is None and pair[1].reference
