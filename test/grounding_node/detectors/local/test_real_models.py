"""The `local` profile's own models, fetched from Hugging Face, in the furnished sample flat."""

import json
import socket
from pathlib import Path

import pytest
from support.looks import request, wanted

import sightline_sim
from grounding_node.checks.calibration_card import check_detector
from grounding_node.detectors import open_detector
from grounding_node.grounder import ground
from scorer.metrics.object_accuracy import distance_to_box
from sightline.events import Capture
from sightline.geometry import Pose, bearing
from sightline.records import Crop
from sightline.settings.load import load_settings
from sightline_cli.main import main
from sightline_sim.robots import build
from sightline_sim.worlds.loading import load_world

FLAT = Path(sightline_sim.__file__).parent / "sample" / "flat"
SETTINGS = load_settings((), {"model.profile": "local", "sim.noise": "none"})

pytestmark = [
    pytest.mark.local,
    pytest.mark.timeout(900),
]  # the first use fetches the weights


@pytest.fixture(scope="module")
def detector():
    detector = open_detector(SETTINGS.model)
    assert detector.problem == ""
    return detector


@pytest.fixture(scope="module")
def armchair():
    """Its true box, and a view of it from the start."""
    world = load_world(FLAT)
    box = next(box for box in world.boxes if box.label == "armchair")
    robot, _ = build(world, SETTINGS)
    robot.body.pose = Pose(0.0, 0.0, bearing((0, 0), box.center[:2]))
    return box, robot.capture(0.0, Capture("m-look", 0, 0.0))


def ask(detector, views, **fields):
    asked = request(anchors=(), later=(), **fields)
    return ground(asked, views, detector.detect(asked, views), SETTINGS)


def test_it_finds_what_is_there_and_not_what_is_not_with_no_network(
    detector, armchair, monkeypatch
):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it used the network"))
    box, views = armchair
    found = ask(detector, views, candidates=(wanted("armchair"), wanted("bathtub"))).candidates
    best = max(found, key=lambda one: one.score)
    assert best.name == "armchair" and best.score > 0.4
    assert distance_to_box(best.lift.position, box) < 0.1
    assert all(one.score < 0.2 for one in found if one.name == "bathtub")


def test_it_confirms_a_crop_by_its_own_name_only(detector, armchair):
    _, views = armchair
    found = ask(detector, views, candidates=(wanted("armchair"),)).candidates
    box = max(found, key=lambda one: one.score).box
    crops = [Crop(name=noun, noun=noun, image_index=0, box=box) for noun in ("chair", "toilet")]
    chair, toilet = ask(detector, views, crops=crops).verdicts
    assert chair.fits and not toilet.fits and "chair" in toilet.what


def test_it_passes_the_doctors_card(detector):
    assert check_detector(detector, SETTINGS.model, pictures=1, size=None).ok


def test_it_drives_a_mission_that_replays_and_owns_up_to_a_word_that_it_cannot_judge(
    tmp_path, capsys
):
    out, text = tmp_path / "run", "Go to the antique armchair."
    options = ["--model-profile", "local", "--noise", "none", "--set", "time_limit_s=120"]
    assert main(["run", str(FLAT), text, *options, "--out", str(out), "--no-require-done"]) == 0
    run = json.loads((out / "run.json").read_text())
    (leg,) = run["legs"]
    box = next(box for box in load_world(FLAT).boxes if box.label == "armchair")
    assert run["model"] == SETTINGS.model.name and leg["state"] == "unsure"
    assert distance_to_box(leg["position"], box) < 0.1
    assert 'nothing judged "antique"' in leg["reason"]
    assert main(["replay", str(out)]) == 0
    assert "Every decision is reproduced" in capsys.readouterr().out


def test_a_photo_is_a_goal_that_replays_and_can_be_put_to_the_place(armchair, tmp_path, capsys):
    box, (view,) = armchair
    out, place, photo = tmp_path / "run", str(tmp_path / "place"), tmp_path / "photo.jpg"
    photo.write_bytes(view.picture)
    options = ["--model-profile", "local", "--noise", "none", "--set", "time_limit_s=60"]
    like = ["--like", str(photo), "--no-require-done"]
    assert main(["run", str(FLAT), *like, *options, "--out", str(out), "--place", place]) == 0
    (leg,) = json.loads((out / "run.json").read_text())["legs"]
    assert distance_to_box(leg["position"], box) < 0.1 and "nothing judged" not in leg["reason"]
    assert main(["replay", str(out)]) == 0
    assert "Every decision is reproduced" in capsys.readouterr().out
    assert main(["ask", place, *like, "--json"]) == 0
    assert distance_to_box(json.loads(capsys.readouterr().out)["legs"][0]["position"], box) < 0.1
