"""Things first, and names after."""

import base64

import pytest
from support.beliefs import context, seen, show
from support.things import cube, glossary, look, memory

from agent_node.objects import hull
from agent_node.objects.record import record_of
from agent_node.place.things import recall_things, worth_keeping
from sightline.formats.images import decode_image
from sightline.records import Verdict

TURNS = [0.25 * n for n in range(8)]
CHAIR = {"chair": 3.0, "stool": 1.0}


def believed(things, noun):
    return [thing for thing in things if things.chance(thing, noun) > 0.5]


def test_boxes_join_whatever_they_were_called_and_the_names_compete():
    things = memory()
    for turn, name in zip(TURNS, ["stool", "chair", "chair", "toilet", "chair"], strict=False):
        look(things, turn, cube(name))
    (thing,) = things
    assert thing.noun == "chair" and believed(things, "chair") == [thing]
    assert not believed(things, "stool")


def test_one_picture_that_boxes_a_thing_under_two_names_makes_one_thing():
    things = memory()
    found = look(things, 0, cube("chair", role="candidate"), cube("stool", 0.03), asked=["chair"])
    assert len(found) == 2 and len(set(found.values())) == 1
    assert next(iter(things)).noun == "stool"  # nothing had put that word in the model's mouth


def test_a_kind_of_a_noun_takes_its_votes_only_with_a_fair_share_of_its_own():
    for kinds, noun in ((3, "coffee table"), (1, "table")):
        things = memory()
        for n, turn in enumerate(TURNS):
            look(things, turn, cube("coffee table" if n < kinds else "table", size=0.5))
        assert [thing.noun for thing in believed(things, "table")] == [noun]


@pytest.mark.parametrize("name", ["chair", CHAIR], ids=["chat", "local"])
def test_one_lucky_box_is_outvoted_by_the_views_that_should_have_shown_it(name):
    things = memory(embedded=name is CHAIR)
    look(things, 0, cube(name))
    assert believed(things, "chair")
    for turn in TURNS[1:4]:
        look(things, turn)
    assert not believed(things, "chair")
    for turn in TURNS * 2:
        look(things, turn, depth_m=6)
    assert not list(things)


@pytest.mark.parametrize(
    ("how", "missed"),
    [
        ({"depth_m": 1.0}, False),
        ({"survey": False, "asked": ["sofa"]}, False),
        ({"survey": False, "asked": ["chair"]}, True),
    ],
    ids=["hidden", "not asked for", "asked for"],
)
def test_a_miss_needs_a_plain_view_and_a_question(how, missed):
    things = memory()
    look(things, 0, cube("chair"))
    look(things, 0.3, **how)
    assert bool(next(iter(things)).missed) is missed


def test_a_full_list_of_larger_things_denies_no_small_one():
    things = memory()
    (cup,) = look(things, 0, cube("cup", size=0.2, bottom=0.7)).values()
    look(things, 0.1, *(cube("box", 0.0, 0.6 * n - 2.1, 0.5) for n in range(8)))
    assert cup.missed == 0


def test_one_bad_reading_from_close_by_does_not_move_what_many_have_placed():
    things = memory()
    for turn in TURNS:
        look(things, turn, cube("chair"))
    (chair,) = look(things, 0, cube("chair", -0.6)).values()
    assert chair.seen == 9 and hull.centre(chair.hull)[:2] == pytest.approx((0, 0), abs=0.01)


@pytest.mark.parametrize("name", ["chair", CHAIR], ids=["chat", "local"])
def test_neighbours_that_touch_stay_two(name):
    things = memory(embedded=name is CHAIR)
    for turn in TURNS[:4]:
        look(things, turn, cube(name, 0, -0.4), cube(name, 0, 0.4))
    assert len(believed(things, "chair")) == 2


def test_a_part_is_folded_into_its_whole_and_a_thing_on_it_is_not():
    things, table = memory(embedded=True), {"table": 4.0}
    for turn in TURNS[:4]:
        corner = cube(table, -0.3, 0.3, 0.5, 0.6)
        look(things, turn, cube(table, size=1.1), corner, cube({"stool": 4.0}, 0.2, -0.2, 0.4))
    (whole,) = believed(things, "table")
    assert len(list(things)) == 3 and whole.shape.height > 1
    assert believed(things, "stool")


def test_a_chair_that_was_lifted_flat_onto_the_floor_is_no_second_chair():
    things = memory(embedded=True)
    look(things, 0, cube(CHAIR))
    assert not look(things, 0, cube(CHAIR, 1.5, 1.5, size=0.1)) and len(list(things)) == 1


def stored(**logits):
    things = memory(embedded=True)
    for turn in TURNS[:3]:
        look(things, turn, cube(logits))
    later = memory()
    later.recall((record_of(thing, 0.0), 1.0) for thing in things)
    return later


def test_a_word_that_comes_later_is_matched_to_a_stored_thing():
    things = stored(hassock_cover=4.0, stool=2.0)
    assert believed(things, "stool") and not believed(things, "hassock cover")
    things.take_up(glossary("hassock cover"))
    assert believed(things, "hassock cover") and not believed(things, "stool")


def test_a_mission_is_offered_the_nearest_likeness_when_no_stored_thing_bears_its_noun():
    things = memory(embedded=True)
    for turn in TURNS[:3]:
        look(things, turn, cube({"stool": 3.0, "chair": 1.5}), cube({"table": 9.0}, 0, 1.5))
    ctx = context("Go to the chair.")
    ctx.memory.things.take_up(glossary())
    recall_things(ctx.memory, [record_of(one, 0.0) for one in things], ctx.asked, (), (0, 0), 0)
    (guess,) = ctx.memory.of("chair")
    assert guess.thing.noun == "stool" and guess.belief < 0.2


def test_the_embeddings_of_other_models_are_not_compared():
    things = stored(hassock_cover=4.0, stool=2.0)
    things.take_up(glossary("hassock cover", models="others"))
    assert believed(things, "stool") and not believed(things, "hassock cover")


def test_a_colour_is_judged_from_a_stored_thing():
    red, blue = stored(chair=4.0, red=3.0), stored(chair=4.0, blue=3.0)
    for things in (red, blue):
        assert next(iter(things)).suits("red chair") is None
        things.take_up(glossary())
    assert next(iter(red)).suits("red chair") > 0.8 > 0.2 > next(iter(blue)).suits("red chair")


def test_a_thing_keeps_its_few_best_crops():
    things = memory()
    for n, turn in enumerate(TURNS):
        look(things, turn, cube("chair", cut=n < 5))
    crops = next(iter(things)).crops
    assert len(crops) == 3 and crops[-1].quality > 0.5
    assert max(decode_image(base64.b64decode(crops[0].jpeg)).shape) == 128


@pytest.mark.parametrize("person", ["woman", {"person": 2.0, "chair": 2.5}], ids=["chat", "local"])
def test_no_crop_is_cut_of_a_person_or_of_what_a_person_overlaps(person):
    things = memory(embedded=isinstance(person, dict))
    sitting, apart = cube(person, size=0.7, bottom=0.6), cube("stool", 0, 1.5, 0.5)
    look(things, 0, cube("sofa", size=0.9), sitting, apart)
    assert [thing.noun for thing in things if thing.crops] == ["stool"]


def test_a_thing_seen_before_its_place_was_recognised_is_not_kept_twice():
    earlier, things = memory(), memory()
    look(earlier, 0, cube("chair"))
    look(things, 1, cube("chair", 0.1))
    things.recall((record_of(thing, 0.0), 1.0) for thing in earlier)
    (chair,) = things
    assert chair.seen == 2 and chair.id == next(iter(earlier)).id


@pytest.mark.parametrize("faces_seen", [2, 6])
def test_a_face_of_a_piece_of_furniture_and_the_rest_of_it_are_one(faces_seen):
    things, table = memory(embedded=True), {"table": 4.0}
    face = cube(table, -0.5, size=1.0)
    sheet = seen(**face).lift.model_copy(update={"outline": ((-0.5, -0.5), (-0.5, 0.5))})
    for _ in range(faces_seen):
        look(things, 0, face | {"lift": sheet})
    for _ in range(4):
        look(things, 1.6, cube(table, 0.1, size=1.0), depth_m=2.4)
    assert len(list(things)) == 2 and len(believed(things, "table")) == 1


@pytest.mark.parametrize(("what", "kept"), [("a Couch", ["sofa"]), ("the floor", [])])
def test_a_crop_renames_a_thing_and_one_of_the_bare_floor_unmakes_it(what, kept):
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 2, 0, size=0.8))
    ctx.memory.hear(ctx.memory.of("chair")[0], Verdict(name="chair", fits=False, what=what))
    assert [thing.noun for thing in worth_keeping(ctx.memory, 0.0)[0]] == kept


def test_a_large_things_record_has_its_front_in_the_open_and_not_inside_it():
    ctx = context("Go to the wardrobe.")
    show(ctx, seen("wardrobe", 3.0, 0.0, 1.4))
    (wardrobe,) = ctx.memory.of("wardrobe")
    assert record_of(wardrobe.thing, 0.0).front == pytest.approx((3.0 - 0.7 - 0.4, 0.0), abs=0.1)
