"""The stand-in's word on a whole phrase and on a count, and how often each is wrong."""

import numpy as np
import pytest
from support.sim_worlds import block, room, sim_settings

from sightline.records import Wanted
from sightline_sim.fake_vlm.clause_reading import ClauseJudge
from sightline_sim.fake_vlm.mistakes import Mistakes, Vantage
from sightline_sim.fake_vlm.picture_reading import Patch

WORLD = room(block("table", 0, 0), *(block("chair", x, 0) for x in (1, -1, 2.5, 4.5)))
TABLE, LEFT, RIGHT, MIDWAY, FAR = (Patch(index, (0, 0, 90, 90), 8100) for index in range(5))
SPOTS = [Vantage((cell / 2, 0.0), 1.0) for cell in range(400)]


def reader(text="the chairs near the table", name="chair", **sim):
    wanted = Wanted(name=name, noun="chair", text=text)
    return ClauseJudge(wanted, WORLD.boxes, Mistakes(WORLD, sim_settings(**sim).sim))


def test_it_judges_only_what_is_plain_among_its_own_boxes():
    boxed = {"table": [TABLE]}
    said = [reader().verdict(one, boxed, SPOTS[0]) for one in (LEFT, MIDWAY, FAR)]
    assert said == [True, None, False]
    assert reader().verdict(LEFT, {}, SPOTS[0]) is None
    red = reader("the red chairs near the table", "red chair")
    assert red.verdict(LEFT, boxed, SPOTS[0]) is None


@pytest.mark.parametrize(("chair", "truth"), [(LEFT, True), (FAR, False)])
def test_a_verdict_is_wrong_as_often_as_a_thing_is_missed(chair, truth):
    noisy = reader(noise="typical")
    wrong = [noisy.verdict(chair, {"table": [TABLE]}, spot) is not truth for spot in SPOTS]
    assert np.mean(wrong) == pytest.approx(0.1, abs=0.04)


def test_a_total_leaves_out_what_it_missed():
    shown = [TABLE, LEFT, RIGHT, FAR]
    assert reader().total({"table": [TABLE], "chair": shown[1:]}, shown, SPOTS[0]) == 2
    assert reader().total({"table": [TABLE], "chair": [LEFT]}, shown, SPOTS[0]) == 1


@pytest.mark.parametrize(("level", "share"), [("none", 0.0), ("typical", 0.6 * 0.9)])
def test_it_often_gives_a_total_though_one_is_hidden(level, share):
    noisy, boxed = reader(noise=level), {"table": [TABLE], "chair": [LEFT]}
    given = [noisy.total(boxed, [TABLE, LEFT], spot) == 1 for spot in SPOTS]
    assert np.mean(given) == pytest.approx(share, abs=0.07)
