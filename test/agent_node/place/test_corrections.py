"""A user's word on things and rooms, and the looks that come after it."""

import math
import time
from dataclasses import replace

import pytest
from support.places import CHAIRS, PIANO, SOFA, WALLS, errand, known_home
from support.sim_worlds import block, room

from agent_node.enquiry.enquirer import Enquirer
from agent_node.objects import hull
from agent_node.objects.denials import Denials
from agent_node.place.merge import merge
from agent_node.place.store import Store
from agent_node.place_editor import PlaceEditor
from sightline.errors import InputError
from sightline.records import GroundingRequest

YEAR_S = 365 * 24 * 3600
BRIEF = {"mission.time_limit_s": 90}


@pytest.fixture
def editor(tmp_path):
    return PlaceEditor(known_home(tmp_path))


def called(editor, noun):
    return [thing for thing in editor.read().things if thing.noun == noun]


def ask(editor, text):
    """As of when the home was seen."""
    enquirer = Enquirer(editor.read())
    enquirer.known = replace(enquirer.known, now=0.0)
    return enquirer.ask(text)


def test_a_relabelled_thing_is_confirmed_by_boxes_under_its_old_name(editor, tmp_path):
    sofa = editor.relabel("sofa", "day bed")
    trial = errand(tmp_path, "Go to the day bed.", now=YEAR_S)
    assert trial.states == ["done"] and trial.stopped_from(0) < 1
    assert [thing.id for thing in called(editor, "day bed")] == [sofa.id]
    assert not called(editor, "sofa")
    assert "sofa" in {wanted.noun for wanted in trial.sent(GroundingRequest)[0].anchors}


@pytest.mark.parametrize("correction", ["relabel", "remove"])
def test_what_the_model_still_boxes_as_a_sofa_is_not_taken_for_one(editor, tmp_path, correction):
    editor.relabel("sofa", "bench") if correction == "relabel" else editor.remove("sofa")
    trial = errand(tmp_path, "Go to the sofa.", **BRIEF)
    assert trial.states == ["missed"] and trial.status.legs[0].position is None
    assert max(x for x, _ in trial.path) > 2 and not called(editor, "sofa")
    assert ask(editor, "Go to the sofa.").legs[0].state == "missed"


def test_a_removal_bars_that_noun_at_that_spot_and_no_more(editor, tmp_path):
    editor.remove("sofa")
    moved, bed = replace(SOFA, center=(-3.4, 3, 0.4)), block("bed", 3.4, 3, (0.8, 1.6, 0.8))
    trial = errand(
        tmp_path, "Go to the bed, then the sofa.", room(moved, bed, PIANO, *WALLS, half=4)
    )
    assert trial.states == ["done", "done"]


def test_a_sliver_beside_a_removed_thing_is_denied_only_until_it_shows_a_shape_of_its_own(editor):
    editor.remove("sofa")
    corrections = editor.read().corrections
    denials, lift = Denials(corrections), corrections[0].thing.lift
    x, y = max(lift.outline)

    def beside(gap, width):
        corners = [(x + gap + dx, y + dy) for dx in (0, width) for dy in (0, width)]
        return hull.of_lift(
            lift.model_copy(update={"outline": corners, "position": (*corners[0], 0.4)})
        )

    assert denials.follow("new", "sofa", beside(0.3, 0.01))
    assert denials.of("new", beside(0.3, 0.01)) == ("sofa",)
    assert denials.of("new", beside(0.3, 0.8)) == denials.of("far", beside(3.0, 0.01)) == ()


def test_removing_a_double_spares_the_thing_itself(editor, tmp_path):
    (sofa,) = called(editor, "sofa")
    double = sofa.model_copy(update={"id": "d0ab1e000000"})
    Store(tmp_path).update(lambda p: p.model_copy(update={"things": (*p.things, double)}))
    editor.remove(double.id)
    assert errand(tmp_path, "Go to the sofa.").states == ["done"]
    assert [thing.id for thing in called(editor, "sofa")] == [sofa.id]


def test_an_added_thing_that_is_never_seen_is_gone_to_and_kept_but_not_claimed(editor, tmp_path):
    kit = editor.add("defibrillator", (-3.8, 2, 1.2))
    trial = errand(tmp_path, "Go to the defibrillator.", now=time.time() + YEAR_S)
    assert trial.states == ["unsure"] and "no_close_look" in trial.doubts
    assert math.dist(trial.path[-1], (-3.8, 2)) < 1.3 and trial.status.mission_seconds < 120
    assert [(t.id, t.position) for t in called(editor, kit.noun)] == [(kit.id, kit.position)]
    assert ask(editor, "How many defibrillators are there?").answer.count == 1
    assert "saw" not in ask(editor, "Where is the defibrillator?").reply


def test_an_added_thing_is_one_with_what_is_then_seen_near_that_spot(editor, tmp_path):
    printer = editor.add("printer", (-2.9, 2.5))
    world = room(block("printer", -3.4, 3), SOFA, PIANO, *CHAIRS, *WALLS, half=4)
    assert errand(tmp_path, "Go to the printer.", world).states == ["done"]
    (seen,) = called(editor, "printer")
    assert seen.id == printer.id and math.dist(seen.position[:2], (-3.4, 3)) < 0.4


def test_a_relabelled_thing_that_has_gone_is_not_claimed_and_stays_in_the_place(editor, tmp_path):
    editor.relabel("sofa", "bench")
    trial = errand(tmp_path, "Go to the bench.", room(PIANO, *CHAIRS, *WALLS, half=4), **BRIEF)
    assert trial.states == ["missed"] and len(called(editor, "bench")) == 1


def test_a_mission_that_began_before_the_corrections_does_not_undo_them(editor, tmp_path):
    before = editor.read()
    sofa, chair = (
        editor.relabel("sofa", "bench"),
        editor.remove(editor.thing("chair", (-1.5, 0.5)).id),
    )
    again = {sofa.id: {"seen": 9.0}, chair.id: {"id": "a_new_id"}}
    things = tuple(thing.model_copy(update=again.get(thing.id)) for thing in before.things)
    place = merge(before, before.model_copy(update={"things": things}), editor.read())
    by_id = {thing.id: thing for thing in place.things}
    assert (by_id[sofa.id].noun, by_id[sofa.id].seen) == ("bench", 9.0)
    assert not {chair.id, "a_new_id"} & by_id.keys()


def test_each_correction_can_be_taken_back(editor):
    before = editor.read()
    editor.relabel("sofa", "bench")
    ids = [editor.remove("bench").id, editor.add("mop", (0, 1)).id]
    for identity in ids:
        editor.undo(identity[:6])
    assert set(map(repr, editor.read().things)) == set(map(repr, before.things))
    assert not editor.read().corrections


def test_a_thing_is_picked_by_id_spot_or_phrase_and_never_by_a_guess(editor):
    near = editor.add("mop", (-3, 3))
    far = editor.add("mop", (1, -3))
    editor.name("the dock", (-2, 3))
    assert editor.thing(far.id[:6]) == editor.thing("mop", (1.2, -3)) == far
    assert editor.thing("the mop nearest the dock") == near
    for words in ("mop", "a mop", "the red mop", "giraffe", "stop", far.id[:3]):
        with pytest.raises(InputError):
            editor.remove(words)
    assert len(called(editor, "mop")) == 2


@pytest.mark.parametrize(
    ("noun", "at"),
    [
        ("person", (0, 1)),
        ("kitchen", (0, 1)),
        ("mop by the door", (0, 1)),
        ("", (0, 1)),
        ("mop", (40, 1)),
        ("mop", (math.nan, 1)),
        ("mop", (0, 1, -2)),
        ("mop", (0,)),
    ],
)
def test_what_cannot_be_added_is_refused(editor, noun, at):
    with pytest.raises(InputError):
        editor.add(noun, at)
    assert not editor.read().corrections


def test_a_rooms_kind_overrules_its_things_until_it_is_cleared(editor, tmp_path):
    editor.set_room((3, 0), "kitchen")
    editor.set_room((3, 1), "Conference Room")
    trial = errand(tmp_path, "Go to the meeting room.")
    assert trial.states == ["done"] and trial.path[-1][0] > 2
    assert ask(editor, "Go to the meeting room.").known
    assert not any(ask(editor, f"Go to the {kind}.").known for kind in ("kitchen", "living room"))
    editor.set_room((3, -1))
    assert not ask(editor, "Go to the meeting room.").known
