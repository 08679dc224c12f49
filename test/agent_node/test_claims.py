"""Whole missions in which something is not known, and so is not claimed."""

from dataclasses import replace

import pytest
from support.missions import Trial, at, in_turn
from support.sim_worlds import block, room, wall

from sightline.events import Answer, Control, Tick
from sightline.geometry import Pose

CHAIR = (0.5, 0.5, 0.9)
TABLE = block("table", 2.6, 0, (0.8, 1.2, 0.75))
VASE = block("vase", 2.5, 0, (0.2, 0.2, 0.35), bottom=0.75)
ROOM = room(TABLE, VASE, half=3.5)
CLAIMS = ["Go to the {}.", "Find the {}.", "Is there a {}?", "Count the {}."]


def answers(change):
    def meddle(trial, event):
        if not isinstance(event, Answer):
            return [event]
        fields = change(event.grounding)
        return [replace(event, grounding=event.grounding.model_copy(update=fields))]

    return meddle


def judge_every_box(grounding):
    return {
        field: tuple(box.model_copy(update={"matches_phrase": True}) for box in boxes)
        for field, boxes in (("candidates", grounding.candidates), ("anchors", grounding.anchors))
    }


def deny_every_crop(grounding):
    no = {"fits": False, "what": "jug"}
    return {"verdicts": tuple(verdict.model_copy(update=no) for verdict in grounding.verdicts)}


def box_the_vase_from_one_spot(grounding):
    def kept(boxes):
        return tuple(b for b in boxes if b.name != "vase" or max(map(abs, b.origin)) < 0.3)

    return {"candidates": kept(grounding.candidates), "anchors": kept(grounding.anchors)}


def says_yes(trial):
    given = trial.status.answer.model_dump(exclude={"objects"}) if trial.status.answer else {}
    return trial.states == ["done"] and given not in ({"yes": False}, {"count": 0})


@pytest.mark.parametrize("claim", CLAIMS)
@pytest.mark.parametrize("phrase", ["pink vase", "vase on the pink table"])
def test_a_word_that_nothing_judged_stops_a_claim(claim, phrase):
    trial = Trial(ROOM, claim.format(phrase))
    assert (trial.states, trial.doubts) == (["unsure"], ["unjudged_word"])
    assert '"pink"' in trial.status.reason


@pytest.mark.parametrize("claim", CLAIMS)
def test_with_its_words_judged_the_claim_is_made(claim):
    assert says_yes(
        Trial(ROOM, claim.format("pink vase on the big table"), answers(judge_every_box))
    )


@pytest.mark.parametrize("phrase", ["nearest vase", "vase in this room"])
def test_a_word_that_geometry_judges_needs_no_model(phrase):
    assert Trial(ROOM, f"Go to the {phrase}.").states == ["done"]


def test_a_word_about_a_room_is_judged_by_nothing():
    world = room(block("bed", 2.5, 0, (2.0, 1.6, 0.6)), half=4)
    assert Trial(world, "Go to the big bedroom.").states == ["done"]
    trial = Trial(world, "Go to the bedroom on the left.")
    assert (trial.states, trial.doubts) == (["unsure"], ["unjudged_word"])
    assert '"on the left"' in trial.status.reason


def test_where_there_is_no_such_thing_of_any_colour_it_is_a_no():
    trial = Trial(ROOM, "Is there a pink piano?")
    assert (trial.states, trial.status.answer.yes) == (["done"], False)


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_thing_that_shows_from_only_one_spot_is_never_claimed(claim):
    trial = Trial(ROOM, claim.format("vase"), answers(box_the_vase_from_one_spot), time_limit_s=150)
    assert not says_yes(trial) and {"no_second_look", "undecided"} & set(trial.doubts)


@pytest.mark.parametrize("claim", CLAIMS)
def test_nor_is_one_whose_crop_is_denied(claim):
    text = claim.format("vase on the table")
    assert not says_yes(Trial(ROOM, text, answers(deny_every_crop), time_limit_s=150))


@pytest.mark.parametrize("claim", CLAIMS)
def test_a_landmark_needs_that_evidence_too(claim):
    text = claim.format("table with a vase on it")
    assert not says_yes(Trial(ROOM, text, answers(box_the_vase_from_one_spot), time_limit_s=150))


@pytest.mark.parametrize("claim", ["Go to the crate.", "Is there a crate?"])
def test_a_second_look_that_could_not_be_taken_stops_a_claim(claim):
    trial = Trial(room(block("crate", 1.6, 0), half=3), claim, max_model_calls=1)
    assert trial.states == ["unsure"] and trial.status.answer is None
    assert "no_second_look" in trial.doubts
    assert "the cap on model calls was reached" in trial.status.reason


def test_a_thing_that_is_always_boxed_but_whose_crop_is_denied_is_not_known_to_be_absent():
    trial = Trial(ROOM, "Is there a table?", answers(deny_every_crop))
    assert trial.states == ["unsure"] and trial.status.answer is None
    assert "crop_denied" in trial.doubts


@pytest.mark.parametrize("text", ["Is there a piano?", "How many pianos are there?"])
@pytest.mark.parametrize(
    ("cut", "cause"),
    [
        ({"time_limit_s": 100}, "time ran short"),
        ({"max_model_calls": 2}, "the cap on model calls"),
        ({"meddle": at(20, lambda t: Control(t, "cancel"))}, "cancelled"),
    ],
)
def test_a_search_that_is_cut_short_gives_no_answer(text, cut, cause):
    trial = Trial(room(TABLE, half=9), text, **cut)
    assert trial.states != ["done"] and trial.status.answer is None
    assert trial.status.guess.model_dump(exclude={"objects"}) in ({"yes": False}, {"count": 0})
    assert trial.doubts == ["cut_short"] and cause in trial.status.reason


def test_a_poor_guess_is_no_answer_to_a_find():
    world = room(TABLE, block("vase", -2.5, 0, (0.2, 0.2, 0.35)), half=3.5)
    trial = Trial(world, "Find the vase on the table.", time_limit_s=150)
    assert trial.states == ["missed"] and trial.status.answer is None and trial.status.guess


def behind_a_narrow_door(*things):
    return room(*things, wall(1.5, -4, 1.5, -0.33), wall(1.5, 0.33, 1.5, 4), half=4)


@pytest.mark.parametrize("text", ["Is there a piano?", "How many chairs are there?"])
def test_floor_that_could_not_be_reached_leaves_the_answer_unknown(text):
    world = behind_a_narrow_door(block("piano", 2.2, 3.3), block("chair", -2, 0, CHAIR))
    trial = Trial(world, text, radius_m=0.35)
    assert trial.states == ["unsure"] and trial.status.answer is None
    assert trial.doubts == ["out_of_reach"]


def test_floor_out_of_reach_says_nothing_of_what_is_on_a_table_that_was_found():
    world = behind_a_narrow_door(block("table", -2.5, 0, (0.8, 1.2, 0.75)))
    trial = Trial(world, "Is there a vase on the table?", radius_m=0.35)
    assert (trial.states, trial.status.answer.yes) == (["done"], False)


def test_a_room_that_was_not_recognised_is_not_known_to_be_empty():
    trial = Trial(ROOM, "Is there a vase in the bathroom?")
    assert trial.states == ["unsure"] and trial.status.answer is None
    assert trial.doubts == ["unknown_room"]


CHAIRS = [block("chair", x, y, CHAIR) for x, y in [(2.5, 0), (-3.5, 1), (0, 4), (1, -4), (-4, -4)]]


@pytest.mark.parametrize("words", ["a chair", "any chair", "one of the chairs"])
def test_where_any_one_will_do_it_is_done_without_a_search(words):
    trial = Trial(room(*CHAIRS, half=8), f"Go to {words}.")
    assert trial.states == ["done"] and min(map(trial.stopped_from, range(5))) < 1
    assert trial.status.path_m < 5


def test_the_chair_is_still_in_doubt_among_several():
    trial = Trial(room(*CHAIRS, half=5), "Go to the chair.")
    assert trial.states == ["unsure"] and "rival" in trial.doubts


def test_any_one_must_still_suit_its_clause():
    world = room(*CHAIRS, block("piano", -1.5, -4.5), half=5.5)
    trial = Trial(world, "Go to a chair near the piano.")
    assert trial.states == ["done"] and min(trial.stopped_from(3), trial.stopped_from(4)) < 1


def test_any_one_is_one_that_can_be_reached():
    world = behind_a_narrow_door(block("chair", 3.5, 0, CHAIR), block("chair", -3.5, 3.5, CHAIR))
    trial = Trial(world, "Go to a chair.", radius_m=0.35)
    assert trial.states == ["done"] and trial.stopped_from(1) < 1.2


def test_a_gap_may_be_framed_by_any_one():
    world = room(TABLE, block("chair", 2.6, 2.2, CHAIR), block("chair", 2.6, -2.3, CHAIR))
    assert Trial(world, "Go between the table and a chair.").states == ["done"]


def pauses(count):
    return in_turn(
        *(at(1.0 + n, lambda t: Control(t, "pause")) for n in range(count)),
        *(at(1.3 + n, lambda t: Control(t, "resume")) for n in range(count)),
    )


@pytest.mark.parametrize("text", ["Wait 30 seconds.", "Go forward 4 m."])
def test_a_pause_is_no_failed_try(text):
    assert Trial(room(half=6), text, pauses(20)).states == ["done"]


def test_a_jump_in_localisation_does_not_start_a_wait_again():
    def jumps(trial, event):
        moved = isinstance(event, Tick) and event.pose and event.time > 25
        return [replace(event, pose=Pose(event.pose.x + 2, *event.pose[1:])) if moved else event]

    trial = Trial(room(), "Wait 30 seconds.", jumps)
    assert trial.states == ["done"]
    assert trial.status.mission_seconds == pytest.approx(30, abs=2)
