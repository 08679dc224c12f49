import numpy as np
import psutil
import pytest
from support.sim_worlds import as_meshes, block, room, sim_settings, write_glb, write_world

from scorer.runs import score_run
from sightline.errors import InputError, SightlineError
from sightline.records import Step
from sightline.runtime.nodes import NodeSpec
from sightline_cli.main import main
from sightline_sim.running import inprocess
from sightline_sim.running.on_ros import run_mission


@pytest.fixture
def nothing_left_behind():
    before = set(psutil.Process().children(recursive=True))
    yield
    assert set(psutil.Process().children(recursive=True)) <= before


@pytest.mark.ros
def test_a_mission_on_the_graph_scores_and_replays_from_its_bag(tmp_path, nothing_left_behind):
    world = room(block("chair", 2.4, 0), block("potted plant", -2.4, 1), half=3.0)
    scene = write_world(write_world(tmp_path / "room", world), world, "object_list.txt")
    outputs, out = [], tmp_path / "run"
    text = "Go to the chair, then stop at the potted plant."
    run = run_mission(scene, text, sim_settings(noise="typical"), out, outputs.append)
    assert (run.info.outcome, run.info.graph, run.info.collisions) == ("completed", "ros", 0)
    assert sum(isinstance(output, Step) and output.action == "arrive" for output in outputs) == 2
    assert score_run(out / "bag").scored.score == 6
    assert main(["replay", str(out)]) == 0


@pytest.mark.parametrize(
    "run_one",
    [inprocess.run_mission, pytest.param(run_mission, marks=pytest.mark.ros)],
    ids=["inprocess", "ros"],
)
def test_in_a_furnished_world_at_field_the_true_path_is_scored(tmp_path, run_one):
    world = room(block("chair", 2.4, 0), half=3.0)
    scene = write_world(write_glb(tmp_path / "room", as_meshes(world)), world, "object_list.txt")
    out = tmp_path / "run"
    run = run_one(scene, "Go to the chair.", sim_settings(noise="field"), out)
    assert (run.info.outcome, run.info.collisions) == ("completed", 0)
    true, told = score_run(out), score_run(out / "bag")
    assert true.scored.score == 6
    assert 0.002 < np.linalg.norm(true.trajectory.points[-1] - told.trajectory.points[-1]) < 0.15


@pytest.mark.ros
def test_a_node_that_cannot_start_is_named(tmp_path, nothing_left_behind):
    scene = write_world(tmp_path / "room", room())
    with pytest.raises(SightlineError, match=r"absent exited with status 1: .*No module named"):
        run_mission(
            scene, "Go to the chair.", sim_settings(), None, None, NodeSpec("absent", "absent")
        )


def test_a_missing_scene_is_refused_before_anything_starts(tmp_path):
    with pytest.raises(InputError, match="nowhere"):
        run_mission(tmp_path / "nowhere", "Go to the chair.", sim_settings(), tmp_path / "run")
    assert not (tmp_path / "run").exists()
