"""Questions that a robot answers from its place, and the checks that may follow."""

import math

import pytest
import shapely
from support.four_rooms import FLAT, KITCHEN, known_flat
from support.missions import Trial
from support.places import errand
from support.sim_worlds import block, room

from agent_node.place.store import Store
from sightline.events import Goto
from sightline.formats.images import decode_image
from sightline.geometry import Pose
from sightline.place import Errand, Name
from sightline.records import Told

HOURS_2 = 7200.0
FRIDGE = (5.5, -1.5)


@pytest.fixture
def ask(tmp_path):
    known_flat(tmp_path)
    times = iter(range(100))

    def ask(text, world=FLAT, **settings):
        return errand(tmp_path, text, world, HOURS_2 + next(times), **settings)

    return ask


def is_at_once(trial):
    status = trial.status
    return not trial.sent(Goto) and status.model_calls == 0 and status.mission_seconds < 1


def nouns(trial):
    return {thing.noun for thing in trial.status.answer.objects}


def without(label, *more):
    return room(*(box for box in FLAT.boxes if box.label != label), *more, half=6.5)


def test_where_is_says_the_room_a_landmark_and_the_age_and_shows_a_picture(ask):
    trial = ask("Where is the fridge?")
    status = trial.status
    assert is_at_once(trial) and status.success and status.age_s == HOURS_2
    assert math.dist(status.answer.object.centre[:2], FRIDGE) < 0.4
    assert all(said in status.reply for said in ("memory", "kitchen", "stove", "2 hours"))
    (photo,) = status.photos
    assert photo.age_s == HOURS_2 and decode_image(photo.data) is not None


def test_find_still_drives_to_a_thing_that_is_remembered(ask):
    status = ask("Find the fridge.").status
    assert status.success and status.path_m > 3 and status.age_s is None
    assert "kitchen" in status.reply and "memory" not in status.reply and status.photos


def test_a_thing_that_is_not_remembered_is_searched_for(ask):
    trial = ask("Where is the piano?", without("", block("piano", 3.5, 1.3, (1.4, 0.6, 1.2))))
    assert trial.status.success and trial.status.age_s is None and trial.track.intersects(KITCHEN)


def test_memory_does_not_vouch_for_a_colour_that_nothing_judged(ask):
    assert ask("Where is the red sofa?").status.age_s is None


def test_go_and_check_finds_a_thing_that_has_moved(ask):
    moved = without("refrigerator", block("refrigerator", 3.0, 1.4, (0.7, 0.7, 1.8)))
    assert math.dist(ask("Where is the fridge?", moved).status.legs[0].position[:2], FRIDGE) < 0.4
    status = ask("Go and check.", moved).status
    assert status.age_s is None and math.dist(status.answer.object.centre[:2], (3.0, 1.4)) < 0.4


def test_of_several_it_tells_of_the_nearest_and_then_of_the_next(ask):
    first = ask("Where did I leave my chair?")
    assert first.doubts == ["rival"] and first.status.legs[0].position[1] < 0
    second = ask("Not that one.")
    assert is_at_once(second) and second.status.legs[0].position[1] > 5


def test_there_is_nothing_to_check_after_a_drive(ask):
    ask("Where is the fridge?")
    ask("Turn left.")
    trial = ask("Go and check.")
    assert trial.status.outcome == "failed" and not trial.sent(Goto)


def test_a_check_keeps_the_keep_outs_of_its_question(ask):
    ask("Find the sofa, avoiding the bed.", **{"mission.time_limit_s": 2})
    assert len(ask("Check again.", **{"mission.time_limit_s": 2}).status.keep_outs) == 1


def test_where_are_you_has_a_fresh_photo_and_needs_no_model(ask):
    trial = ask("Where are you?")
    assert is_at_once(trial) and "living room" in trial.status.answer.text
    assert [photo.age_s for photo in trial.status.photos] == [None]


def test_what_is_in_a_room_lists_that_room_alone(ask):
    trial = ask("What is in the kitchen?")
    assert is_at_once(trial) and nouns(trial) == {"refrigerator", "stove"}
    assert all(KITCHEN.contains(shapely.Point(p.position[:2])) for p in trial.status.photos)


def test_a_check_of_a_room_lists_what_is_there_now(ask):
    changed = without("stove", block("piano", 3.5, 1.3, (1.4, 0.6, 1.2)))
    trial = ask("Go and check what is in the kitchen.", changed)
    assert trial.status.age_s is None and nouns(trial) == {"piano", "refrigerator"}


def test_what_can_you_see_is_one_fresh_picture_and_no_memory(ask):
    trial = ask("What can you see?", without("", block("suitcase", 1.5, 0.3, (0.4, 0.4, 0.7))))
    status = trial.status
    assert not trial.sent(Goto) and status.model_calls == 1 and len(status.photos) == 1
    assert "suitcase" in nouns(trial) and "sofa" not in nouns(trial) and status.age_s is None


def test_with_no_place_it_looks_round_and_does_not_drive():
    for text in ("What is around you?", "Where are you?", "What is in this room?"):
        status = Trial(FLAT, text).status
        assert isinstance(status.answer, Told) and status.path_m < 0.1 and status.photos
        assert "sofa" in status.reply or "living room" in status.reply


def test_a_room_that_is_not_known_is_looked_for_only_if_asked_where_it_is():
    status = Trial(FLAT, "What is in the office?").status
    assert status.answer is None and status.path_m < 0.1
    trial = Trial(FLAT, "Where is the office?")
    assert isinstance(trial.status.answer, Told) and trial.status.legs[0].position[1] > 2


def test_names_of_a_map_that_does_not_fit_are_not_used(tmp_path):
    lab = Name(name="the lab", region=((-1, -1), (1, -1), (1, 1), (-1, 1)))
    Store(known_flat(tmp_path)).update(lambda place: place.model_copy(update={"names": (lab,)}))
    assert "the lab" in errand(tmp_path, "Where are you?", FLAT).status.reply
    elsewhere = errand(tmp_path, "Where are you?", room(half=3.2)).status
    assert elsewhere.answer and "lab" not in elsewhere.reply


def test_a_check_that_needs_no_drive_does_not_go_back_to_an_earlier_errand(tmp_path):
    here = Name(name="the dock", position=(0, 0)), Name(name="the mat", position=(0.1, 0))
    earlier = Errand(at=0.0, start=Pose(4.0, 0.0, 0.0), end=Pose(0.0, 0.0, 0.0))
    changes = {"names": here, "errand": earlier}
    Store(known_flat(tmp_path)).update(lambda place: place.model_copy(update=changes))
    status = errand(tmp_path, "Go and check which is nearer, the dock or the mat.", FLAT).status
    assert status.answer and status.path_m < 0.5


def test_a_room_that_could_not_be_entered_is_not_said_to_be_empty(tmp_path):
    lab = Name(name="the lab", region=((2, 2), (6, 2), (6, 6), (2, 6)), no_go=True)
    Store(known_flat(tmp_path)).update(lambda place: place.model_copy(update={"names": (lab,)}))
    assert errand(tmp_path, "Go and check what is in the office.", FLAT).status.answer is None
