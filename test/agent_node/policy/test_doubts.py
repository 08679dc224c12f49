"""Whole missions: crop checks, the model's way, and a person in a doorway."""

from dataclasses import replace
from pathlib import Path

import pytest
from support.beliefs import seen
from support.missions import Trial
from support.sim_worlds import block, room, wall

from sightline.events import Answer
from sightline.geometry import bearing
from sightline.records import Detection, GroundingRequest
from sightline_sim.worlds.loading import load_world

SAMPLE = Path(__file__).parents[3] / "sightline_sim" / "sample" / "flat"
SOFA = block("sofa", 3.5, 0, (0.9, 1.8, 0.8))


def answers(change):
    """A meddler that rewrites each answer's fields."""

    def meddle(trial, event):
        if not isinstance(event, Answer):
            return [event]
        fields = change(trial, event.grounding)
        return [replace(event, grounding=event.grounding.model_copy(update=fields))]

    return meddle


def deny_every_crop(trial, grounding):
    no = {"fits": False, "what": "bench"}
    return {"verdicts": tuple(verdict.model_copy(update=no) for verdict in grounding.verdicts)}


def test_a_lookalike_that_is_boxed_every_time_is_unmasked_by_its_crop():
    """The real sofa is further off, and the bench is taken for one in every picture."""
    bench, sofa = block("bench", 2.5, 0, (0.9, 1.8, 0.8)), block("sofa", -6.5, 0, (1.2, 0.9, 0.8))
    world = room(bench, sofa, half=7.5)

    def ask_about_benches_too(trial, grounding):
        if not grounding.verdicts:
            return {"candidates": grounding.candidates + tuple(as_sofas(grounding))}
        return {}

    def as_sofas(grounding):
        for lead in grounding.sightings:
            yield lead.detection.model_copy(update={"name": "sofa", "role": "candidate"})

    trial = Trial(world, "Go to the sofa, then go to the bench.", answers(ask_about_benches_too))
    assert any('took the sofa for "bench"' in step.reason for step in trial.steps)
    assert trial.status.legs[0].position[:2] == pytest.approx((-6.5, 0), abs=0.7)


def test_a_thing_that_the_model_denies_is_never_done_and_the_reason_says_so():
    trial = Trial(room(SOFA), "Go to the sofa.", answers(deny_every_crop))
    assert trial.states == ["unsure"] and "crop_denied" in trial.doubts
    assert '"bench"' in trial.status.reason
    assert sum(bool(request.crops) for request in trial.sent(GroundingRequest)) == 1


def test_a_landmark_that_shows_in_only_one_look_is_not_taken_for_one():
    table = block("table", 3.4, 0, (0.8, 1.2, 0.75))
    world = room(table, block("vase", 3.4, 0, (0.15, 0.15, 0.25), bottom=0.75), half=4)
    boxes = []

    def box_the_vase_once(trial, grounding):
        boxes.extend(grounding.anchors[:1])
        return {} if len(boxes) == 2 else {"anchors": ()}

    trial = Trial(world, "Go to the table with the vase on it.", answers(box_the_vase_once))
    assert (trial.states, trial.doubts) == (["missed"], ["false_clause"])


def test_a_landmark_that_was_boxed_once_from_afar_gets_another_look():
    """In the sample flat the first look makes the side table sure, and shows its vase small."""
    spots = set()

    def note_the_vase(trial, grounding):
        spots.update(round(box.origin[0]) for box in grounding.anchors)
        return {}

    text = "Go to the side table with a vase on it, then go to the stool."
    trial = Trial(load_world(SAMPLE), text, answers(note_the_vase))
    assert trial.states[0] == "done" and len(spots) > 1


@pytest.mark.parametrize(("penalty", "taken"), [(0, (1.0, 3.5)), (6, (3.0, 0))])
def test_a_thing_that_shows_only_from_afar_gives_way_if_the_sensor_model_says_so(penalty, taken):
    """The first answer alone boxes a sofa inside a cupboard, where no later look can miss it."""
    world = room(SOFA, block("cupboard", 1, 3.5, (1.4, 1.4, 2.0)))

    def add_a_phantom(trial, grounding):
        real = tuple(box.model_copy(update={"score": 0.6}) for box in grounding.candidates)
        phantom = seen("sofa", 1, 3.5, size=0.8, score=0.95)
        return {"candidates": (*real, phantom) if grounding.request_id.endswith("-1") else real}

    settings = {"unconfirmed_log_odds": penalty, "crop_px": 999}
    trial = Trial(world, "Go to the sofa.", answers(add_a_phantom), **settings)
    assert trial.status.legs[0].position[:2] == pytest.approx(taken, abs=0.6)


def test_the_baseline_asks_about_no_crop():
    trial = Trial(room(SOFA), "Go to the sofa.", policy="baseline")
    assert not any(request.crops for request in trial.sent(GroundingRequest))


@pytest.mark.parametrize("side", [1, -1])
def test_the_robot_takes_the_doorway_that_the_model_boxes(side):
    """Two like rooms, each with a door from the hall. Neither door shows the sofa."""
    halls = [wall(x0, y, x1, y) for y in (1.5, -1.5) for x0, x1 in ((-6, 2), (3, 6))]
    world = room(block("sofa", -4.5, 3 * side, (0.9, 1.8, 0.8)), *halls, half=6)

    def box_the_door(trial, grounding):
        _, y = origin = trial.robot.body.pose.xy
        toward = bearing(origin, (2.5, 1.5 * side))
        way = Detection(
            role="way", name="", image_index=0, box=(0, 0, 9, 9), origin=origin, bearing=toward
        )
        return {"way": way if abs(y) < 1.5 else None}

    trial = Trial(world, "Go to the sofa.", answers(box_the_door))
    assert trial.states == ["done"]
    assert min(y * side for _, y in trial.path) > -1.5


def test_it_waits_for_a_person_in_the_only_doorway():
    world = room(block("sofa", 4, 0, (0.9, 1.8, 0.8)), wall(2, -5, 2, -0.5), wall(2, 0.5, 2, 5))
    trial = Trial(world, "Go to the sofa.", **{"sim.noise": "field"})
    assert ("wait", "blocked_way") in [(step.action, step.purpose) for step in trial.steps]
    assert any("the way cleared" in step.reason for step in trial.steps)
    assert trial.stopped_from(0) < 1 and trial.robot.body.collisions == 0
