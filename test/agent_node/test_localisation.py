from dataclasses import replace

import numpy as np
import pytest
from support.missions import Trial, at, in_turn
from support.sim_worlds import block, room

from agent_node.mapping.occupancy import Occupancy
from agent_node.place.editing import with_names
from agent_node.place.keeper import Keeper
from agent_node.place.store import Store
from sightline.events import Captured, Halt, Map, Scan, Tick
from sightline.geometry import Pose
from sightline.place import Name


def out_by_a_metre(since, until):
    def meddle(trial, event):
        if since <= event.time < until:
            if isinstance(event, Tick):
                return [replace(event, pose=event.pose._replace(y=event.pose.y + 1))]
            if isinstance(event, Scan):
                return [replace(event, sensor=event.sensor._replace(y=event.sensor.y + 1))]
            if isinstance(event, Captured):
                shift = np.zeros((4, 4))
                shift[1, 3] = 1
                (view,) = event.views
                moved = replace(view, map_from_camera=view.map_from_camera + shift)
                return [replace(event, views=(moved,))]
        return [event]

    return meddle


@pytest.mark.parametrize(
    ("seconds", "said"), [(0.05, "came straight back once"), (2.0, "localisation jumped twice")]
)
def test_a_pose_that_strays_on_the_way_to_a_name_is_reported_and_the_robot_goes_on(
    tmp_path, seconds, said
):
    dock = Name(name="the dock", position=(4.0, 0.0))
    Store(tmp_path).update(lambda place: with_names(place, [dock]))
    keeper = Keeper(str(tmp_path), pytest.fail)
    trial = Trial(room(), "Go to the dock.", out_by_a_metre(3.0, 3.0 + seconds), keeper=keeper)
    keeper.close()
    assert trial.states == ["done"] and said in trial.status.reason
    assert trial.sent(Halt, 3.0, 3.0) and trial.path[-1] == pytest.approx((4, 0), abs=0.4)


def test_a_stray_pose_makes_the_robot_forget_nothing():
    world = room(block("sofa", 4.2, 0, (0.8, 1.6, 0.8)))
    trial = Trial(world, "Go to the sofa.", out_by_a_metre(11.0, 11.05))
    assert trial.states == ["done"]
    assert sum("a first look" in step.reason for step in trial.steps) == 1


@pytest.mark.parametrize("redrawn", [True, False], ids=["by SLAM", "a saved map"])
def test_after_a_jump_the_old_map_is_used_only_if_no_newer_one_comes(monkeypatch, redrawn):
    def map_at(y):
        return lambda time: Map(time, Pose(0, y, 0), 0.05, np.zeros((4, 4), np.int8))

    used, now = [], [0.0]
    monkeypatch.setattr(Occupancy, "add_map", lambda _, m, *__: used.append((m.origin.y, now[-1])))
    maps = [at(1.0, map_at(0)), *[at(8.0, map_at(1))] * redrawn]
    clock = lambda _, event: now.append(event.time) or [event]  # noqa: E731
    meddle = in_turn(*maps, out_by_a_metre(3.0, 99.0), clock)
    assert "jumped once" in Trial(room(), "Wait 20 seconds.", meddle).status.reason
    assert used == [(0, 1.0), (1, 8.0) if redrawn else (0, pytest.approx(12.8, abs=0.3))]


def test_a_wait_is_added_to_the_time_limit():
    text = "Go forward 1 metre, wait there for 2 minutes, then come back."
    trial = Trial(room(), text, time_limit_s=60)
    assert trial.states == ["done"] * 3 and trial.status.mission_seconds > 120
