"""What a large model may add to its boxes. A reply needs none of it."""

import json
from pathlib import Path

import pytest
from support.looks import boxed, grounded, request, wall_view, wanted

from grounding_node.vlm.parts import ReplyPart, joined
from sightline.model_records import TextVerdict, Total, Wanted
from sightline.settings.load import load_settings

TEXT = "the chair near the window"
CHAIR = Wanted(name="chair", noun="chair", text=TEXT, has_clause=True)
COUNT = request(candidates=(CHAIR,), total=True)
SPOT = {"image_index": 0, "box_2d": [300, 100, 500, 300]}


def test_each_is_read():
    chair, total = boxed("chair", sure=False, matches_text="yes"), {"image_index": 0, "count": 1}
    said = {"here": ["a hall", "a den", "a hall"], "candidates": [chair], "total": total}
    answer = grounded(said | {"closer": SPOT, "way": SPOT}, asked=COUNT)
    (box,) = answer.candidates
    assert (box.sure, box.of_text) == (False, TextVerdict(text=TEXT, holds=True))
    assert (answer.rooms_here, answer.total) == (("a hall", "a den"), Total(**total))
    assert answer.closer.lift.position == answer.way.lift.position


def test_a_reply_with_none_of_them_says_nothing_of_them():
    answer = grounded({"here": "a hall", "candidates": [boxed("chair")]}, asked=COUNT)
    (box,) = answer.candidates
    assert box.sure is box.of_text is answer.closer is answer.total is None
    assert answer.rooms_here == ("a hall",)


@pytest.mark.parametrize(
    "total",
    [4, "all", {"count": 4}, {"image_index": 3, "count": 4}, {"image_index": 0, "count": -1}],
)
def test_a_bad_total_is_none_and_loses_no_box(total):
    answer = grounded({"candidates": [boxed("chair", sure="maybe")], "total": total}, asked=COUNT)
    assert answer.total is None and [box.sure for box in answer.candidates] == [None]


def test_what_was_not_asked_is_not_heard():
    said = {"candidates": [boxed(matches_text=True)], "total": {"image_index": 0, "count": 1}}
    answer = grounded(said)
    assert answer.total is answer.candidates[0].of_text is None


def test_a_look_in_parts_keeps_each_room_and_numbers_each_picture():
    last = {"here": ["a den"], "closer": SPOT, "total": {"image_index": 0, "count": 2}}
    fields = joined([ReplyPart({"here": "a hall"}, [0], 0), ReplyPart(last, [1], 0)])
    assert fields["here"] == ["a hall", "a den"]
    assert fields["closer"][0]["image_index"] == fields["total"][0]["image_index"] == 1


def as_really_said(name, pictures, candidate, anchor, **asked):
    """What a large model replied through a relay, under the `claude` profile."""
    said = json.loads(Path(__file__).with_name("real_looks.json").read_text())[name]
    thing = Wanted(name=candidate, noun=candidate, text=f"the {candidate}", has_clause=True)
    look = request(pictures=pictures, candidates=(thing,), anchors=(wanted(anchor),), **asked)
    views = [wall_view(index, yaw=index) for index in range(pictures)]
    return grounded(said, views, look, load_settings((), {"model.profile": "claude"}))


def test_a_large_models_own_search():
    answer = as_really_said("search", 3, "chair", "cabinet")
    assert [(one.box, one.sure) for one in answer.candidates] == [((215, 240, 233, 266), True)]
    assert [one.sure for one in answer.anchors] == [False] * 3
    assert (answer.way.box, answer.closer.box) == ((180, 100, 270, 302), (210, 238, 270, 270))


def test_a_large_models_own_count():
    answer = as_really_said("count", 6, "vase", "dining table", total=True)
    assert answer.total == Total(image_index=3, count=3) and len(answer.rooms_here) == 2
    assert [one.of_text.holds for one in answer.candidates if one.image_index == 3] == [True] * 3
