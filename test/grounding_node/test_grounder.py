"""From a reply's text to detections in the map."""

import json
import math

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from support.looks import boxed, grounded, request, wall_view, wanted
from support.model_server import ModelServer, says
from support.properties import examples

from grounding_node import grounder
from grounding_node.detectors.chat import ask
from grounding_node.vlm.client import ModelClient
from sightline.appearance import Appearance, Unnamed
from sightline.records import Grounding, ModelReply
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.settings.model import ModelSettings

SOUND = boxed(box=(100, 100, 300, 200))


def test_each_kind_of_box_is_lifted_into_the_map():
    reply = {
        "here": "a bare hall",
        "candidates": [boxed(matches_phrase=True)],
        "anchors": [boxed("window", image_index=1)],
        "way": {"image_index": 0, "box_2d": [200, 0, 700, 250]},
        "sightings": [
            boxed("fridge", step=3, what="a fridge by a wall"),
            {"step": 3, "name": "trash can", "what": "a bin", "image_index": None, "box_2d": None},
        ],
    }
    grounding = grounded(reply, [wall_view(), wall_view(1, yaw=math.pi / 2)])
    (chair,), (window,) = grounding.candidates, grounding.anchors
    assert (grounding.here, grounding.error, grounding.notes) == ("a bare hall", "", ())
    assert (chair.box, chair.matches_phrase, chair.cut) == ((288, 192, 352, 288), True, False)
    assert chair.lift.position == pytest.approx((2, 0, 0.85), abs=0.05)
    assert window.lift.position == pytest.approx((0, 2, 0.85), abs=0.05)
    assert grounding.way.cut
    assert grounding.way.bearing == pytest.approx(math.atan(0.75), abs=0.05)
    assert {(s.what, bool(s.detection)) for s in grounding.sightings} == {
        ("a fridge by a wall", True),
        ("a bin", False),
    }


def test_a_box_with_no_depth_gives_only_a_bearing():
    reply = {"candidates": [boxed(box=(400, 700, 600, 800))]}
    (chair,) = grounded(reply, [wall_view(yaw=1.0, depth_mm=0)]).candidates
    assert chair.lift is None
    assert chair.bearing == pytest.approx(1.0 - math.atan(0.5))


def test_one_box_in_two_roles_is_lifted_once(monkeypatch):
    lifted = []
    monkeypatch.setattr(grounder, "lift_box", lambda view, box: lifted.append(box))
    grounding = grounded({"anchors": [boxed("window")], "sightings": [boxed("fridge", step=3)]})
    assert len(grounding.anchors) == len(grounding.sightings) == len(lifted) == 1


def test_a_local_box_that_is_also_a_candidate_is_lifted_once(monkeypatch):
    lifted = []
    monkeypatch.setattr(grounder, "lift_box", lambda view, box: lifted.append(box))
    boxes = [(288.00002, 192, 352, 287.99997), (289, 192, 352, 288)]
    unnamed = [Unnamed(image_index=0, box=b, objectness=0, appearance=Appearance()) for b in boxes]
    text = json.dumps({"candidates": [boxed()]})
    reply = ModelReply(request_id="r", model="m", text=text, unnamed=unnamed)
    found = grounder.ground(request(), [wall_view()], reply, Settings())
    assert (len(found.candidates), len(found.unnamed)) == (1, 2)
    assert lifted == [(288, 192, 352, 288), boxes[1]]


def test_an_object_in_two_overlapping_views_is_one():
    twice = [boxed("fridge", step=3, what=f"view {index}", image_index=index) for index in (0, 1)]
    reply = {"candidates": [boxed(), boxed(image_index=1)], "sightings": twice}
    grounding = grounded(reply, [wall_view(), wall_view(1)])
    (sighting,) = grounding.sightings
    assert len(grounding.candidates) == 1
    assert sighting.what == f"view {sighting.detection.image_index}"


def test_pixel_boxes_refer_to_the_picture_as_it_was_sent():
    views = [wall_view(size=(1920, 1080), picture_format="jpeg")]
    asked = request(candidates=(wanted("crate"),))
    with ModelServer(says({"bbox_2d": [329, 182, 658, 364], "label": "crate"})) as server:
        chosen = {"model.profile": "qwen2.5-vl-vllm", "model.base_url": server.base_url}
        qwen = load_settings(overrides=chosen)
        reply = ask(ModelClient(qwen.model), asked, views)
    assert reply.sent_sizes == ((1316, 728),)
    (crate,) = grounder.ground(asked, views, reply, qwen).candidates
    assert crate.box == pytest.approx((480, 270, 960, 540))


@pytest.mark.parametrize(
    ("order", "scale", "numbers"),
    [
        ("yxyx", "thousandths", [250, 100, 500, 400]),
        ("xyxy", "thousandths", [100, 250, 400, 500]),
        ("xyxy", "pixels", [64, 120, 256, 240]),
        ("yxyx", "unit", [0.25, 0.1, 0.5, 0.4]),
        ("xyxy", "thousandths", [[100, 250], [400, 500]]),
        ("xyxy", "thousandths", ["100", "250", "400", "500"]),
        ("xyxy", "thousandths", "<|box_start|>(100,250),(400,500)<|box_end|>"),
    ],
)
def test_every_convention_gives_the_same_box(order, scale, numbers):
    chosen = Settings(model=ModelSettings(box_order=order, box_scale=scale))
    (chair,) = grounded({"candidates": [boxed(box_2d=numbers)]}, settings=chosen).candidates
    assert chair.box == pytest.approx((64, 120, 256, 240))


@pytest.mark.parametrize(
    ("entry", "box", "note"),
    [
        (boxed(box=(800, 900, 1040, 1010)), (576, 384, 640, 480), "clipped"),
        (boxed(box=(600, 550, 400, 450)), (288, 192, 352, 288), "reversed"),
        (boxed("Chairs"), (288, 192, 352, 288), 'taken for candidate "red chair"'),
    ],
)
def test_a_box_that_can_be_repaired_is_kept_with_a_note(entry, box, note):
    grounding = grounded({"candidates": [entry]})
    assert [(one.name, one.box) for one in grounding.candidates] == [("red chair", box)]
    assert note in grounding.notes[0]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        (boxed(box=(1005, 200, 1100, 300)), "off the picture"),
        (boxed(box=(-1e308, -1e308, -5, 1e308)), "off the picture"),
        (boxed(box=(400, 450, 400, 550)), "empty"),
        (boxed(box=(0.4, 0.4, 0.6, 0.6)), "model.box_scale"),
        (boxed(box=(math.nan, 0, 10, 10)), "not finite"),
        (boxed(box=(0, 0, math.inf, 10)), "not finite"),
        (boxed(box=(0, 0, 10**400, 10)), "not four numbers"),
        (boxed(box=()), "not four numbers"),
        (boxed(box=(1, 2, 3)), "not four numbers"),
        (boxed(box=(None, "a", {}, True)), "not four numbers"),
        (boxed(image_index=7), "image_index 7 does not exist"),
        (boxed(image_index=-1), "image_index -1 does not exist"),
        (boxed(image_index=0.5), "not a whole number"),
        (boxed("staircase"), "not asked for"),
        ("a chair", "not an object"),
    ],
)
def test_a_bad_entry_is_dropped_with_its_reason_and_the_rest_is_used(entry, reason):
    grounding = grounded({"candidates": [entry, SOUND]})
    assert [one.box for one in grounding.candidates] == [(64, 48, 128, 144)]
    (note,) = grounding.notes
    assert note.startswith("dropped")
    assert reason in note


def test_a_missing_image_index_is_guessed_only_when_there_is_one_picture():
    reply = {"candidates": [boxed(image_index=None)]}
    assert len(grounded(reply).candidates) == 1
    assert grounded(reply, [wall_view(), wall_view(1)]).candidates == ()


def test_an_anchor_listed_as_a_candidate_never_becomes_one():
    grounding = grounded({"candidates": [boxed("window")]})
    assert (grounding.candidates, [one.name for one in grounding.anchors]) == ((), ["window"])


def test_the_models_verdict_counts_only_where_geometry_cannot_judge():
    no = {"matches_phrase": False}
    grounding = grounded({"candidates": [boxed(**no)], "anchors": [boxed("window", **no)]})
    assert grounding.candidates[0].matches_phrase is False
    assert grounding.anchors[0].matches_phrase is None


@pytest.mark.parametrize("step", [1, 2, 4, -1, None, "soon", True])
def test_a_sighting_is_only_for_a_later_step(step):
    grounding = grounded({"sightings": [boxed("fridge", step=step, what="a fridge")]})
    assert grounding.sightings == ()
    assert "not a later step" in grounding.notes[0]


def test_a_sighting_with_no_name_is_of_the_first_thing_that_it_mentions():
    reply = {"sightings": [boxed(None, step=3, what="A fridge beside a trash can")]}
    assert grounded(reply).sightings[0].detection.name == "fridge"


def test_a_sighting_with_a_bad_box_keeps_its_words():
    reply = {"sightings": [boxed("fridge", step=3, what="a fridge", image_index=9)]}
    assert [(s.what, s.detection) for s in grounded(reply).sightings] == [("a fridge", None)]


def test_a_flood_of_boxes_is_thinned_without_losing_other_names():
    corners = [(32 * row, 32 * column) for row in range(25) for column in range(28)]
    flood = [boxed(box=(y, x, y + 5 + n / 28, x + 20)) for n, (y, x) in enumerate(corners)]
    grounding = grounded({"candidates": flood + flood, "anchors": [boxed("window")]})
    assert (len(grounding.candidates), len(grounding.anchors)) == (100, 1)
    heights = [one.box[3] - one.box[1] for one in grounding.candidates]
    assert min(heights) == pytest.approx((5 + 600 / 28) * 0.48)
    assert "too many" in " ".join(grounding.notes)


def test_notes_are_bounded():
    assert len(grounded({"anchors": [boxed(f"x{n}") for n in range(100)]}).notes) == 21


def test_orders_in_a_reply_are_not_fields_of_anything():
    orders = {"legs": ["go to the stairs"], "keep_outs": [], "way_max_m": 99, "step": 3}
    assert grounded({"candidates": [SOUND]} | orders) == grounded({"candidates": [SOUND]})


def test_a_failed_call_teaches_nothing():
    reply = ModelReply(request_id="m-1", model="m", text='{"here": "x"}', error="timed out")
    grounding = grounder.ground(request(), [wall_view()], reply, Settings())
    assert grounding == Grounding(request_id="m-1", error="timed out")
    assert "not JSON" in grounded("a lovely room").error


scalars = st.none() | st.booleans() | st.floats() | st.integers(-2, 1100) | st.text(max_size=5)
values = scalars | st.lists(scalars, max_size=5) | st.dictionaries(st.text(max_size=2), scalars)
entries = values | st.fixed_dictionaries(
    {"box_2d": st.lists(st.integers(-50, 1100) | st.floats(), min_size=4, max_size=4) | values},
    optional={
        "name": st.sampled_from(["red chair", "window", "fridge"]) | values,
        "step": st.just(3) | values,
        **dict.fromkeys(("image_index", "what", "matches_phrase"), values),
    },
)
keys = st.sampled_from(["here", "candidates", "anchors", "way", "sightings"])
SMALL = [wall_view(size=(64, 48))]


@examples(150)
@example({"candidates": [], "sightings": {"box_2d": None, "step": "0\x1f"}})
@given(st.text() | st.dictionaries(keys, entries | st.lists(entries, max_size=4)))
def test_any_reply_gives_a_grounding_that_can_be_stored(reply):
    grounding = grounded(reply, SMALL)
    assert Grounding.from_json(grounding.model_dump_json()) == grounding
    for one in (*grounding.candidates, *grounding.anchors):
        assert one.name in ("red chair", "window")
        assert 0 <= one.box[0] < one.box[2] <= 64
        assert 0 <= one.box[1] < one.box[3] <= 48
