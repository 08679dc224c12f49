"""Each row of the error model, measured on drawn pictures."""

import math

import numpy as np
import pytest
from support.sim_worlds import block, room, sim_settings

from sightline.errors import InputError
from sightline.records import LaterStep, Wanted
from sightline_sim.fake_vlm.stand_in import StandIn, TaskLine
from sightline_sim.worlds.palette import SKY, Palette
from sightline_sim.worlds.viewpoints import Viewpoints

LABELS = ["chair"] * 10 + ["TV cabinet", "stool", "wardrobe", "cup"]
HEIGHTS = [0.8] * 10 + [0.5, 0.6, 2.0, 0.1]
WORLD = room(*(block(label, 3, 0, (1, 1, h)) for label, h in zip(LABELS, HEIGHTS, strict=True)))
PALETTE = Palette(WORLD)
CABINET, STOOL = 10, 11


def wanted(noun):
    return (Wanted(name=f"red {noun}", noun=noun, text=f"the red {noun} near the door"),)


def squares(sides, size=(100, 640)):
    """Box `index` as a square of `sides[index]` pixels, all in a row."""
    picture = np.full((*size, 3), SKY[::-1], np.uint8)
    left = 40
    for index, side in sides.items():
        picture[10 : 10 + side, left : left + side] = PALETTE.colours[index, ::-1]
        left += side + 4
    return picture


class Asker:
    def __init__(self, degrees=90, **sim):
        self.places = Viewpoints()
        settings = sim_settings(**sim).sim
        self.model = StandIn(WORLD, PALETTE, self.places, settings, math.radians(degrees))

    def ask(self, noun, picture, place=(0.0, 0.0)):
        self.places.note(place)
        return self.model.answer(TaskLine(candidates=wanted(noun)), [picture])["candidates"]

    def mean_count(self, noun, picture, cells):
        return np.mean([len(self.ask(noun, picture, (cell * 0.5, 0))) for cell in range(cells)])


def test_it_boxes_by_noun_and_judges_no_attribute():
    assert Asker().ask("cabinet", squares({0: 20, CABINET: 64})) == [
        {
            "name": "red cabinet",
            "image_index": 0,
            "box_2d": [100, 100, 740, 200],
            "matches_phrase": None,
            "sure": True,
            "matches_text": None,
        }
    ]


@pytest.mark.parametrize(("side", "share"), [(64, 0.1), (20, 0.2)])
def test_it_doubts_as_often_as_it_misses_and_a_lookalike_no_more(side, share):
    asker = Asker(noise="typical", lookalike=f"chair={WORLD.boxes[STOOL].id}")
    for index in (0, STOOL):
        picture = squares({index: side})
        boxes = [box for cell in range(600) for box in asker.ask("chair", picture, (cell / 2, 0))]
        assert np.mean([not box["sure"] for box in boxes]) == pytest.approx(share, abs=0.05)


def test_it_points_at_a_far_landmark_whether_or_not_a_thing_is_there():
    asker, task = Asker(), TaskLine(candidates=wanted("cup"), anchors=wanted("cabinet"))
    asker.places.note((0.0, 0.0))
    far, near = (asker.model.answer(task, [squares({CABINET: side})]) for side in (40, 85))
    assert far["closer"]["box_2d"] == far["anchors"][0]["box_2d"]
    assert near["closer"] is None


def test_it_lists_the_eight_largest_in_random_order():
    asker, picture = Asker(), squares({index: 10 + 4 * index for index in range(10)})
    replies = [asker.ask("chair", picture) for _ in range(3)]
    orders = {tuple(found["box_2d"][2] // 10 - 10 for found in reply) for reply in replies}
    assert len(orders) == 3
    assert {tuple(sorted(order)) for order in orders} == {tuple(range(18, 47, 4))}


@pytest.mark.parametrize(
    ("level", "degrees", "least"),
    [("none", 90, 6), ("typical", 90, 10), ("harsh", 90, 16), ("typical", 69, 15)],
)
def test_small_things_are_not_seen(level, degrees, least):
    asker = Asker(degrees, noise=level)
    assert asker.mean_count("chair", squares({0: least - 1}), 20) == 0
    assert asker.mean_count("chair", squares({0: least}), 20) > 0.2


@pytest.mark.parametrize(
    ("level", "side", "rate"),
    [
        ("none", 29, 0),
        ("typical", 30, 0.1),
        ("typical", 29, 0.2),
        ("harsh", 30, 0.25),
        ("harsh", 29, 0.5),
    ],
)
def test_things_are_missed(level, side, rate):
    picture = squares(dict.fromkeys(range(8), side), size=(44, 640))
    missed = 1 - Asker(noise=level).mean_count("chair", picture, 250) / 8
    assert missed == pytest.approx(rate, abs=3 * math.sqrt(rate * (1 - rate) / 2000))


def test_asking_again_from_the_same_cell_does_not_help():
    asker, picture = Asker(noise="harsh"), squares({0: 20})
    first = [len(asker.ask("chair", picture, (cell / 2 + 0.01, -0.01))) for cell in range(30)]
    again = [len(asker.ask("chair", picture, (cell / 2 + 0.49, -0.49))) for cell in range(30)]
    assert first == again
    assert set(first) == {0, 1}


def test_errors_are_keyed_on_where_a_picture_was_taken():
    asker, picture = Asker(noise="harsh"), squares({0: 20})
    missed_at = next(x for x in range(50) if not asker.ask("chair", picture, (x, 0)))
    asker.places.note((missed_at, 0), picture)
    assert asker.mean_count("chair", picture, 30) == 0


@pytest.mark.parametrize(("level", "sigma"), [("typical", 0.05 * 60 + 1), ("harsh", 0.1 * 60 + 2)])
def test_each_edge_is_off(level, sigma):
    asker, picture = Asker(noise=level), np.roll(squares({0: 60}, size=(140, 640)), 30, axis=0)
    found = [one["box_2d"] for x in range(500) for one in asker.ask("chair", picture, (x, 0))]
    edges = np.array(found) * (0.14, 0.64, 0.14, 0.64)
    assert edges.mean(axis=0) == pytest.approx((40, 40, 100, 100), abs=sigma / 6)
    assert edges.std(axis=0) == pytest.approx([sigma] * 4, rel=0.1)


@pytest.mark.parametrize(("level", "share"), [("none", 0), ("typical", 0.25), ("harsh", 0.5)])
def test_a_share_of_nouns_has_one_lookalike_of_a_like_height(level, share):
    models = [Asker(noise=level, seed=seed).model for seed in range(2000)]
    drawn = [model.lookalike("chair") for model in models]
    assert np.mean([index is not None for index in drawn]) == pytest.approx(share, abs=0.035)
    assert set(drawn) == ({None, CABINET, STOOL} if share else {None})
    assert drawn == [model.lookalike("chair") for model in models]


@pytest.mark.parametrize(("side", "rate"), [(79, 0.6), (80, 0.15)])
def test_a_lookalike_is_mistaken_less_often_from_close_by(side, rate):
    asker, picture = Asker(lookalike=f"chair={STOOL}"), squares({STOOL: side})
    assert asker.mean_count("chair", picture, 600) == pytest.approx(rate, abs=0.05)
    assert len({len(asker.ask("chair", picture)) for _ in range(20)}) == 1
    assert asker.mean_count("cabinet", picture, 20) == 0


def test_a_forced_lookalike_must_exist():
    with pytest.raises(InputError, match="no box 99"):
        Asker(lookalike="chair=99")


def test_it_says_what_is_here_and_what_a_later_step_wants():
    later = LaterStep(step=3, text="go to the stool", wanted=wanted("stool"))
    task = TaskLine(candidates=wanted("sofa"), anchors=wanted("chair"), later=(later,))
    answer = Asker().model.answer(task, [squares({0: 50}), squares({STOOL: 30, CABINET: 40})])
    assert answer["here"] == ["A place with: chair, tv cabinet, stool."]
    assert (answer["candidates"], len(answer["anchors"])) == ([], 1)
    (sighting,) = answer["sightings"]
    assert (sighting["step"], sighting["image_index"]) == (3, 1)
    assert sighting["what"] == "the stool next to the tv cabinet"


def test_a_survey_lists_the_eight_largest_things_that_were_not_asked_for():
    sides = dict.fromkeys(range(10), 30) | {CABINET: 50, STOOL: 40, len(LABELS): 60}  # and a wall
    reply = Asker().model.answer(
        TaskLine(candidates=wanted("stool"), survey=True), [squares(sides)]
    )
    assert sorted(other["name"] for other in reply["others"]) == ["chair"] * 7 + ["tv cabinet"]
    assert reply["room"] == ""


def test_a_survey_misses_things_and_is_fooled_by_a_lookalike():
    asker, names = Asker(noise="typical", lookalike=f"wardrobe={STOOL}"), []
    for step in range(300):
        asker.places.note((float(step), 0.0))
        reply = asker.model.answer(TaskLine(candidates=(), survey=True), [squares({STOOL: 40})])
        names += [other["name"] for other in reply["others"]]
    assert len(names) / 300 == pytest.approx(0.9, abs=0.05)
    assert names.count("wardrobe") / len(names) == pytest.approx(0.6, abs=0.1)
