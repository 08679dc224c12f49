"""What the stand-in says of a crop, and the model's rows of the `field` errors."""

import math

import numpy as np
import pytest
from support.sim_worlds import block, room, sim_settings

from sightline.records import LaterStep, Wanted
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.mistakes import Mistakes, Vantage
from sightline_sim.fake_vlm.picture_reading import Patch
from sightline_sim.fake_vlm.stand_in import AskedCrop, CropTask, StandIn, TaskLine
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.viewpoints import Viewpoints

WORLD = room(block("chair", 3, 0), block("chair", 3, 0), block("stool", 3, 0), block("cup", 3, 0))
PALETTE = Palette(WORLD)
CHAIR, OTHER_CHAIR, STOOL, CUP, WALL = range(5)
SQUARE = (40, 40, 130, 130)
CHAIRS = (Wanted(name="chair", noun="chair", text="the chair"),)
FORCED = {"lookalike": f"chair={STOOL}"}


def picture(boxes):
    bgr = np.full((200, 640, 3), PALETTE.colours[WALL, ::-1])
    for index, (left, top, right, bottom) in boxes.items():
        bgr[top:bottom, left:right] = PALETTE.colours[index, ::-1]
    return bgr


def model(place=(0.0, 0.0), **sim):
    viewpoints = Viewpoints()
    viewpoints.note(place)
    return StandIn(WORLD, PALETTE, viewpoints, sim_settings(**sim).sim, math.pi / 2), viewpoints


def boxes_of(found):
    """Left, top, right and bottom, in pixels."""
    edges = np.array([each["box_2d"] for each in found]).reshape(-1, 4)
    return edges[:, [1, 0, 3, 2]] * (0.64, 0.2, 0.64, 0.2)


def ask(stand_in, bgr):
    return boxes_of(stand_in.answer(TaskLine(candidates=CHAIRS), [bgr])["candidates"])


def boxed(stand_in, bgr):
    """Whether something is boxed at `SQUARE`, where a box on nothing is not put."""
    return bool((np.abs(ask(stand_in, bgr) - SQUARE) < 40).all(axis=1).any())


def judge(stand_in, bgr, box=SQUARE):
    box_2d = tuple(np.array(box)[[1, 0, 3, 2]] / (0.2, 0.64, 0.2, 0.64))
    crop = AskedCrop(noun="chair", image_index=0, box_2d=box_2d, crop_index=1)
    (verdict,) = stand_in.judge(CropTask(crops=(crop,)), [bgr])["crops"]
    return verdict["what"], verdict["fits"]


def seeing_all(**sim):
    """At `field`, from a side from which neither chair is missed."""
    both = [picture({index: SQUARE}) for index in (CHAIR, OTHER_CHAIR)]
    models = (model(noise="field", seed=seed, **sim)[0] for seed in range(20))
    return next(each for each in models if all(boxed(each, bgr) for bgr in both))


@pytest.mark.parametrize(
    ("box", "verdict"),
    [
        ((35, 45, 140, 125), ("chair", True)),
        ((58, 58, 82, 82), ("cup", False)),
        ((290, 30, 400, 120), ("stool", False)),
        ((100, 100, 120, 120), ("chair", True)),
        ((120, 120, 260, 190), ("wall", False)),
        ((50, 50, 50, 50), ("nothing", False)),
    ],
)
def test_it_says_what_fills_a_crop(box, verdict):
    bgr = picture({CHAIR: SQUARE, CUP: (60, 60, 80, 80), STOOL: (300, 40, 390, 130)})
    assert judge(model()[0], bgr, box) == verdict


@pytest.mark.parametrize("level", ["none", "typical", "harsh"])
def test_a_lookalike_s_crop_passes_just_where_it_is_boxed(level):
    (stand_in, viewpoints), verdicts = model(noise=level, **FORCED), []
    stool, chair = picture({STOOL: SQUARE}), picture({CHAIR: SQUARE})
    for cell in range(40):
        viewpoints.note((cell / 2, 0))
        verdicts.append(judge(stand_in, stool))
        assert verdicts[-1][1] == bool(len(ask(stand_in, stool)))
        assert judge(stand_in, chair) == ("chair", True)
    assert set(verdicts) == {("chair", True), ("stool", False)}


@pytest.mark.parametrize(
    ("index", "share", "within"), [(STOOL, 0.5, 0.07), (CHAIR, 0.95, 0.03), (CUP, 0, 0)]
)
def test_at_field_a_crop_s_verdict_is_drawn_once_for_an_object(index, share, within):
    bgr, passes = picture({index: SQUARE}), []
    for seed in range(400):
        stand_in, viewpoints = model(noise="field", seed=seed, **FORCED)
        what, fits = judge(stand_in, bgr)
        viewpoints.note((4.0, 4.0))
        assert judge(stand_in, bgr) == (what, fits)
        assert (what == "chair") == fits
        passes.append(fits)
    assert np.mean(passes) == pytest.approx(share, abs=within)


@pytest.mark.parametrize(("draw", "share"), [(Mistakes.noticed, 0.9), (Mistakes.mistaken, 0.6)])
def test_at_field_a_side_decides_and_moving_closer_does_not_help(draw, share):
    seen = np.zeros((200, 8, 2), bool)
    for seed, sector, way in np.ndindex(seen.shape):
        degrees, metres, side = [(1, 6.0, 40), (44, 1.0, 240)][way]
        angle = math.radians(45 * sector + degrees)
        vantage = Vantage((3 - metres * math.cos(angle), -metres * math.sin(angle)), 1.0)
        mistakes = Mistakes(WORLD, SimSettings(noise="field", seed=seed))
        seen[seed, sector, way] = draw(mistakes, Patch(STOOL, (0, 0, side, side), 1), vantage)
    assert (seen[..., 0] == seen[..., 1]).all()
    assert seen.mean() == pytest.approx(share, abs=0.035)
    differ = (seen[:, ::2] != seen[:, 1::2]).mean()
    assert differ == pytest.approx(2 * share * (1 - share), abs=0.06)


def test_at_field_a_tenth_of_boxes_come_twice_each_with_its_own_edges():
    stand_in, bgr = seeing_all(), picture({CHAIR: SQUARE})
    replies = [ask(stand_in, bgr) for _ in range(600)]
    replies = [boxes[(np.abs(boxes - SQUARE) < 40).all(axis=1)] for boxes in replies]
    twice = np.array([boxes for boxes in replies if len(boxes) == 2])
    assert len(twice) / 600 == pytest.approx(0.1, abs=0.035)
    assert (twice[:, 0] - twice[:, 1]).std() == pytest.approx(10 * math.sqrt(2), rel=0.2)
    assert np.vstack(replies).std(axis=0) == pytest.approx([0.1 * 90 + 1] * 4, rel=0.1)


@pytest.mark.parametrize(("left", "share"), [(75, 0.15), (90, 0)])
def test_at_field_overlapping_boxes_can_come_as_one(left, share):
    bgr = picture({CHAIR: (40, 40, 80, 80), OTHER_CHAIR: (left, 70, left + 40, 110)})
    stand_in, union = seeing_all(), (40, 40, left + 40, 110)
    merged = [(np.abs(ask(stand_in, bgr) - union) < 22).all(axis=1).any() for _ in range(600)]
    assert np.mean(merged) == pytest.approx(share, abs=0.04)


@pytest.mark.parametrize(("level", "share"), [("field", 0.05), ("harsh", 0)])
def test_at_field_some_pictures_get_a_box_on_nothing(level, share):
    sofa = (Wanted(name="sofa", noun="sofa", text="the sofa"),)
    task = TaskLine(candidates=sofa, anchors=sofa, later=(LaterStep(step=2, text="", wanted=sofa),))
    stand_in, bgr = model(noise=level)[0], picture({CUP: (0, 0, 250, 200)})
    replies = [stand_in.answer(task, [bgr, bgr]) for _ in range(400)]
    lists = [[f for r in replies for f in r[key]] for key in ("candidates", "anchors", "sightings")]
    assert sum(map(len, lists)) / 800 == pytest.approx(share, rel=0.4)
    assert all(lists) == bool(share)
    assert all((boxes_of(found)[:, 2] > 250).all() for found in lists)
