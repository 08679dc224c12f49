"""Whole missions that take a photo, have one judged, face a thing, or ask about where they are."""

import math

import cv2
import numpy as np
import pytest
from support.judges import CANNOT_TELL, mock_judge
from support.missions import Trial, at
from support.model_server import status
from support.sim_worlds import block, room, wall

from sightline.events import Captured, Control, Goto
from sightline.geometry import bearing, wrap
from sightline.records import YesOrNo

SOFA = block("sofa", -3.0, 1.0, (0.9, 2.2, 0.8))
PLANTS = [block("plant", 2.8, y, (0.4, 0.4, 1.0)) for y in (-2.5, 2.5)]
LOUNGE = room(SOFA, *PLANTS, half=3.6)
CHALLENGE = {"robot.kind": "panorama", "mission.way_max_m": 6, "robot.radius_m": 0.3}


def keeping(views):
    def meddle(trial, event):
        views.extend(event.views if isinstance(event, Captured) else ())
        return [event]

    return meddle


def view_of(photo, views):
    """The camera's own, whose picture the photo is."""
    picture = cv2.imdecode(np.frombuffer(photo.data, np.uint8), cv2.IMREAD_COLOR)

    def apart(view):
        return cv2.norm(picture, cv2.imdecode(np.frombuffer(view.picture, np.uint8), 1))

    return min((view for view in views if view.base == photo.taken_from), key=apart)


def corners_in(view, box):
    """As shares of the picture's sides."""
    points = np.array([(x, y, z) for x, y, *_ in box.corners for z in (box.bottom, box.top)])
    return view.to_pixels(points)[:, :2] / view.camera[:2]


def is_facing(trial, box):
    pose = trial.robot.body.pose
    return abs(wrap(bearing(pose.xy, box.center[:2]) - pose.yaw)) < 0.25


def test_a_photo_has_the_whole_thing_and_is_mostly_of_it():
    trial = Trial(LOUNGE, "Take a photo of the sofa.", keeping(views := []))
    (photo,) = trial.status.photos
    assert trial.status.success and (photo.leg, photo.file) == (1, "photos/1.jpg")
    corners = corners_in(view_of(photo, views), SOFA)
    assert corners.min() > 0 and corners.max() < 1 and np.ptp(corners[:, 0]) > 0.4


def test_a_panorama_gives_the_view_that_has_the_thing():
    trial = Trial(LOUNGE, "Take a photo of the sofa.", keeping(views := []), **CHALLENGE)
    (photo,) = trial.status.photos
    middle = corners_in(view_of(photo, views), SOFA).mean(axis=0)
    assert trial.status.success and 0 < middle[0] < 1


def test_a_photo_of_nothing_in_particular_needs_no_model_and_no_drive():
    trial = Trial(LOUNGE, "Turn left and take a photo.")
    (photo,) = trial.status.photos
    assert photo.taken_from.yaw == pytest.approx(math.pi / 2, abs=0.2) and photo.leg == 2
    assert (trial.status.model_calls, trial.status.path_m, trial.status.success) == (0, 0, True)


def test_there_is_no_photo_of_what_is_not_found():
    trial = Trial(LOUNGE, "Take a photo of the piano.", **{"mission.time_limit_s": 60})
    assert (trial.states, trial.status.photos) == (["missed"], ())


def test_every_plant_gets_its_photo():
    trial = Trial(LOUNGE, "Check every plant.")
    places = sorted(photo.position[1] for photo in trial.status.photos)
    assert trial.status.success and places == pytest.approx([-2.5, 2.5], abs=0.3)


def test_the_photos_so_far_outlive_a_cancel():
    def meddle(trial, event):
        visited = any(step.action == "stand" for step in trial.steps)
        return [event, *[Control(event.time, "cancel")] * visited]

    trial = Trial(LOUNGE, "Check every plant.", meddle)
    assert (trial.status.outcome, len(trial.status.photos)) == ("cancelled", 1)


@pytest.mark.parametrize("said", ["yes", "no"])
def test_the_models_word_on_a_good_view_is_the_answer(said):
    with mock_judge(LOUNGE, said) as model:
        trial = Trial(LOUNGE, "Is the sofa clean?", **model.settings)
    assert trial.status.answer == YesOrNo(yes=said == "yes") and trial.status.success
    assert [task["question"] for task in model.asked] == ["is the sofa clean?"]
    assert len(trial.status.photos) == 1 and trial.status.reply


def test_a_model_that_cannot_tell_is_shown_other_views_and_gives_no_answer():
    with mock_judge(LOUNGE, CANNOT_TELL) as model:
        trial = Trial(LOUNGE, "Is the sofa clean?", **model.settings)
    ended, spots = trial.status, [step.pose.xy for step in trial.steps if step.action == "judge"]
    assert (ended.answer, ended.guess, trial.doubts) == (None, None, ["cannot_tell"])
    assert len(spots) == 3 and math.dist(*spots[:2]) > 0.5 and len(ended.photos) == 1


def test_a_failed_call_is_no_answer_and_is_made_again():
    with mock_judge(LOUNGE, status(400), "no") as model:
        trial = Trial(LOUNGE, "Is the sofa clean?", **model.settings)
    assert trial.status.answer == YesOrNo(yes=False)


def test_a_call_is_kept_for_the_question():
    with mock_judge(LOUNGE, "yes") as model:
        trial = Trial(LOUNGE, "Is the sofa clean?", **model.settings, max_model_calls=3)
    assert len(model.asked) == 1 and trial.status.model_calls <= 3


@pytest.mark.parametrize(
    ("text", "said", "yes", "photos"),
    [
        ("Are the plants alive?", ["yes"], True, 2),
        ("Are the plants alive?", ["no"], False, 1),
        ("Are the plants alive?", ["yes", CANNOT_TELL], None, 2),
        ("Is any plant dead?", ["no", "yes"], True, 2),
    ],
)
def test_a_question_about_several_is_put_of_each(text, said, yes, photos):
    with mock_judge(LOUNGE, *said) as model:
        ended = Trial(LOUNGE, text, **model.settings).status
    assert (ended.answer and ended.answer.yes, len(ended.photos)) == (yes, photos)


def test_the_stand_in_does_not_pretend_to_judge():
    trial = Trial(LOUNGE, "Go to the sofa and check whether it is clean.")
    assert trial.status.outcome == "failed" and not trial.sent(Goto)


def test_to_face_a_thing_is_only_to_turn():
    trial = Trial(LOUNGE, "Face the sofa.")
    assert trial.status.success and is_facing(trial, SOFA) and trial.status.path_m < 0.05


def test_after_a_drive_it_faces_the_one_at_hand():
    lamps = [block("lamp", 2.5, y, (0.4, 0.4, 1.5)) for y in (-3.0, 2.8)]
    world = room(block("desk", 0.5, 3.0, (1.2, 0.6, 0.75)), *lamps, half=3.6)
    trial = Trial(world, "Go to the desk and face the lamp.")
    assert trial.status.success and is_facing(trial, lamps[1]) and trial.stopped_from(0) < 1


def test_it_does_not_go_looking_for_a_thing_to_face():
    trial = Trial(room(SOFA, wall(-2, -1, -2, 3.5), half=3.6), "Face the sofa.")
    assert (trial.states, trial.doubts, trial.status.path_m) == (["missed"], ["not_found"], 0)


def test_a_pause_during_a_photo_loses_nothing():
    taken = next(s.time for s in Trial(LOUNGE, "Photograph the sofa.").steps[::-1][1:])
    pause, resume = (lambda t, verb=verb: Control(t, verb) for verb in ("pause", "resume"))
    trial = Trial(LOUNGE, "Photograph the sofa.", at(round(taken + 0.1, 1), pause, resume))
    assert [step.action for step in trial.steps].count("photograph") == 2
    assert trial.status.success and len(trial.status.photos) == 1


CUP = (0.15, 0.15, 0.2)
DESKS = [block("desk", x, 2.5, (1.2, 0.6, 0.75)) for x in (-2.5, 2.5)]
CUPS = [block("cup", x, 2.5, CUP, bottom=0.75) for x in (-2.8, -2.2, 2.5)]
STUDY = room(*DESKS, *CUPS, block("lamp", 3.2, 1.6, (0.3, 0.3, 1.5)), half=3.6)


def test_a_question_after_a_drive_is_about_where_it_arrived_and_outlives_a_later_leg():
    text = "Go to the desk by the lamp and count the cups on it, then come back."
    ended = Trial(STUDY, text).status
    assert ended.success and ended.answer.count == 1
    assert {photo.leg for photo in ended.photos} == {2}


def test_a_question_about_a_place_that_was_not_reached_has_no_answer():
    trial = Trial(STUDY, "Go to the piano and count the cups.", **{"mission.time_limit_s": 120})
    assert trial.states == ["missed", "missed"]
    assert (trial.status.answer, trial.status.guess) == (None, None)
