"""Whole missions on odometry that drifts, with a localiser that corrects it."""

import math

import numpy as np
import pytest
import shapely
from support.drops import edge_distance, holed_room
from support.missions import Trial
from support.places import HOME, errand, first_errand, known_home
from support.sim_worlds import block, room, write_world

from agent_node.mapping.correction import PoseCorrection, Ramp
from agent_node.place.editing import with_names
from agent_node.place.packing import floor_of
from agent_node.place.store import Store
from sightline.bags.recording import Recording
from sightline.events import KeepOuts, Tick
from sightline.place import Name
from sightline.records import GroundingRequest
from sightline.settings.load import load_settings
from sightline.spatial.rigid import Rigid
from sightline_cli.replay.engine import replay_recording
from sightline_sim.running.inprocess import run_mission

SOFA = block("sofa", 4.2, 0, (0.8, 1.6, 0.8))
LINKED = {"sim.odometry_drift": 1e-6, "sim.correct_every_m": 1e3}


def localiser(*errors):
    """A meddler. At each of those seconds, the localiser's error becomes that."""

    def meddle(trial, event):
        for seconds, error in errors:
            if isinstance(event, Tick) and abs(event.time - seconds) < 0.01:
                trial.robot.localiser.correct(Rigid(*error))
                if not seconds:  # it was so before the mission began
                    trial.robot.body.drive(0, 0, 1.0)
                    return [trial._tick()]
        return [event]

    return meddle


def wrong_until(seconds, error=(0, 1.2, 0.15)):
    return localiser((0, error), (seconds, (0, 0, 0)))


def first_looks(trial):
    return sum("a first look" in step.reason for step in trial.steps)


def test_drift_is_shared_out_along_the_track_and_a_wrong_start_is_not():
    track = [(x / 10, 0.0) for x in range(401)]
    drift = PoseCorrection(Rigid(0, 0.4), track, Ramp(), {})
    assert drift.shares[[0, 200, 300, 400]] == pytest.approx([0, 0, 0.5, 1], abs=0.01)
    assert PoseCorrection(Rigid(0, 0.4), track[:30], Ramp(), {}).shares.min() == 1
    undone = PoseCorrection(Rigid(0, -0.4), [*track, (40.1, 0.0)], drift.ramp, {})
    assert undone.shares[:-1] == pytest.approx(drift.shares)


@pytest.mark.parametrize("seconds", [5.0, 13.0])  # with pictures at the model, and on the way
def test_what_was_seen_from_a_wrong_pose_is_moved_and_not_forgotten(seconds):
    trial = Trial(room(SOFA), "Go to the sofa.", wrong_until(seconds), **LINKED)
    assert trial.states == ["done"] and trial.stopped_from(0) < 1
    assert "localisation was corrected once" in trial.status.reason
    assert shapely.Point(trial.status.legs[0].position[:2]).distance(trial.footprint(0)) < 0.1
    assert len(trial._mission._ctx.memory.of("sofa")) == 1
    assert first_looks(trial) == 1
    assert len(trial.sent(GroundingRequest)) == trial.status.model_calls


def test_a_keep_out_moves_with_its_thing():
    world = room(SOFA, block("plant", 2, 0.2, (0.5, 0.5, 1.0)))
    text = "Go to the sofa, avoiding the plant."
    trial = Trial(world, text, wrong_until(13.0), **LINKED)
    before, after = (
        shapely.Polygon(
            [k for k in trial.sent(KeepOuts, until=until) if k.zones][-1].zones[0].polygon
        )
        for until in (13.0, 13.8)
    )
    assert before.centroid.distance(shapely.Point(2, 0.2)) > 1.2
    assert after.centroid.distance(shapely.Point(2, 0.2)) < 0.3
    assert trial.status.success and trial.passed_within(1) > 0.6


def test_a_drop_moves_too():
    hole = (1.5, -1.0, 2.8, 1.0)
    trial = Trial(holed_room(hole, 1.0, SOFA), "Go to the sofa.", wrong_until(11.0), **LINKED)
    drops = shapely.points(trial._mission._ctx.floor.ground.drops()[0])
    assert len(drops) and shapely.distance(shapely.box(*hole), drops).max() < 0.25
    assert trial.states == ["done"] and edge_distance(trial, hole) > 0.2


def test_a_move_is_finished_across_a_correction():
    trial = Trial(room(), "Go forward 3 m.", wrong_until(3.0), **LINKED)
    assert trial.states == ["done"] and math.dist(trial.path[-1], (3, 0)) < 0.25


def test_a_correction_that_is_too_large_is_a_jump():
    trial = Trial(room(SOFA), "Go to the sofa.", wrong_until(13.0, (0, 6, 0)), **LINKED)
    assert "localisation jumped once" in trial.status.reason and first_looks(trial) == 2
    assert trial.states == ["done"]


def stray_share(place, world=HOME):
    """Of the stored obstacles, those that are over 0.25 m from anything."""
    floor = floor_of(place.floor)
    return np.mean([world.clearance(xy) > 0.25 for xy in floor.grid.points(floor.occupied)])


def test_the_place_stays_where_it_is_and_takes_no_harm(tmp_path):
    bowl = Name(name="the bowl", region=((0, -2), (1, -2), (1, -1), (0, -1)), no_go=True)
    Store(known_home(tmp_path)).update(lambda place: with_names(place, [bowl]))
    astray = localiser((1.0, (0.5, -0.6, 0.0)), (2.0, (0, 0, 0)))
    trial = errand(tmp_path, "Go to the sofa.", meddle=astray, **LINKED)
    assert trial.status.success and first_looks(trial) == 0
    assert "corrected twice" in trial.status.reason
    assert max(len(sent.zones) for sent in trial.sent(KeepOuts)) == 2
    assert len(trial.sent(KeepOuts)[-2].zones) == 1
    place, was = Store(tmp_path).read(), first_errand()[1]
    assert stray_share(place) < 0.01
    now = {thing.id: thing.position for thing in place.things}
    assert max(math.dist(thing.position, now[thing.id]) for thing in was.things) < 0.15


def test_a_run_that_drifts_is_recorded_and_replays(tmp_path):
    values = {"sim.odometry_drift": 0.1, "sim.correct_every_m": 2.5, "sim.noise": "none"}
    scene = write_world(tmp_path / "scene", room(SOFA))
    run = run_mission(scene, "Go to the sofa.", load_settings((), values), tmp_path / "run")
    assert "localisation was corrected" in run.info.reason and run.info.success
    recording = Recording(tmp_path / "run")
    replay = replay_recording(recording, recording.settings)
    assert (replay.difference, replay.told_differently, replay.outcome) == (None, 0, "completed")
