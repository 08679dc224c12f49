"""The two stages, with scripted networks."""

from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("onnxruntime")

from grounding_node.detectors.local.finder import Finder
from grounding_node.detectors.local.proposals import Proposals

PICTURE = np.zeros((100, 200, 3), np.uint8)


def logits(names, **given):
    return [given.get(name.replace(" ", "_"), -8.0) for name in names]


def finder(*boxes, verifier_says=None, verified=None):
    """Each box is its centre's x, as a share of the picture, and its logits by name."""

    def propose(picture, names, asked):
        return Proposals(
            np.array([(x, 0.5, 0.1, 0.2) for x, _ in boxes]),
            np.array([logits(names, **given) for _, given in boxes]),
        )

    verifier = verifier_says and SimpleNamespace(
        prepare=len,
        embed=lambda picture, box: verified.append(box),
        logits=lambda crop, names: np.array(logits(names, **verifier_says)),
    )
    return Finder(SimpleNamespace(prepare=len, propose=propose), verifier)


def find(scene, noun, least, survey=False):
    return scene.find(scene.look([PICTURE], [noun], 2), [noun], least, survey)


def score(found, noun="trash can"):
    return max((one.score for one in find(found, noun, 1e-6)), default=0.0)


def test_a_faint_box_with_no_rival_beats_a_strong_one_that_a_rival_explains():
    faint, explained = (0.5, {"trash_can": -2.5}), (0.5, {"trash_can": -1.0, "vase": 1.0})
    assert score(finder(faint)) > 3 * score(finder(explained))


def test_a_kind_of_the_noun_is_no_rival():
    assert score(finder((0.5, {"armchair": 0.0, "chair": -3.0})), "chair") > 0.8


def test_a_noun_outside_the_vocabulary_competes_too():
    assert score(finder((0.5, {"pallet_jack": 0.0})), "pallet jack") > 0.8


def test_the_verifier_overrules_the_detector_either_way():
    unsure = (0.5, {"trash_can": -1.5, "vase": -1.0})
    yes, no = (finder(unsure, verifier_says={n: 2.0}, verified=[]) for n in ("trash_can", "vase"))
    assert score(no) < 0.02 < score(finder(unsure)) < 0.6 < score(yes)


def test_only_the_likeliest_boxes_are_verified_and_doubles_are_dropped():
    verified = []
    boxes = [(x, {"trash_can": logit}) for x, logit in ((0.1, -2), (0.5, 0), (0.51, -1), (0.9, -1))]
    found = finder(*boxes, verifier_says={"trash_can": 0.0}, verified=verified)
    assert len(find(found, "trash can", 0.01)) == 3
    assert np.allclose(verified, [(90, 40, 110, 60), (170, 40, 190, 60)])


def test_a_picture_with_nothing_in_it_gives_no_box():
    assert find(finder((0.5, {})), "sofa", 0.01) == []


def test_a_survey_adds_the_things_that_rivals_plainly_won():
    boxes = [(0.1, {"armchair": 0.0}), (0.3, {"vase": 0.0}), (0.5, {"wall": 0.0})]
    scene = finder(*boxes, (0.7, dict.fromkeys(("cup", "jar", "bowl", "pan"), -3.0)))
    assert [one.noun for one in find(scene, "chair", 0.05)] == ["chair"]
    surveyed = find(scene, "chair", 0.05, survey=True)
    assert sorted(one.noun for one in surveyed) == ["chair", "vase"]
