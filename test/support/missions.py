"""Whole missions in small rooms, with a hook for meddling with what the mission is told."""

import math
from contextlib import ExitStack

import numpy as np
import shapely

from sightline.events import Goto, Tick
from sightline.records import Step
from sightline.settings.load import load_settings
from sightline_sim.robots import build
from sightline_sim.running.inprocess import _Loop
from sightline_sim.running.model_link import ModelLink


class Trial(_Loop):
    """Runs on construction. `meddle(trial, event)` returns the events to deliver in its place."""

    def __init__(self, world, text, meddle=None, crashes=False, keeper=None, **settings):
        values = {"sim.noise": "none", "camera.picture_format": "png"} | settings
        self.world, self.outputs, self.gotos = world, [], []
        self._meddle = meddle or (lambda trial, event: [event])
        self._told = None
        self.robot, stand_in = build(world, load_settings((), values))
        with ExitStack() as stack:
            link = ModelLink(stack, stand_in, load_settings((), values))
            super().__init__(self.robot, link, None, self._note, keeper)
            self.status = self.run(text, [])
        assert ("internal error" in self.status.reason) == crashes

    def _deliver(self, event):
        for changed in self._meddle(self, event):
            if isinstance(changed, Tick) and changed.pose:
                self._told = changed.pose
            super()._deliver(changed)

    def _note(self, output):
        self.outputs.append((self._now, output))
        if isinstance(output, Goto):
            self.gotos.append((self._told, output.pose))

    def sent(self, kind, since=-1.0, until=math.inf):
        return [out for t, out in self.outputs if isinstance(out, kind) and since <= t <= until]

    @property
    def steps(self):
        return self.sent(Step)

    @property
    def track(self):
        return shapely.LineString(self.path)

    @property
    def states(self):
        return [leg.state for leg in self.status.legs]

    @property
    def doubts(self):
        return [code for leg in self.status.legs for code in leg.doubts]

    @property
    def longest_way_point(self):
        return max(math.dist(robot.xy, goal.xy) for robot, goal in self.gotos)

    def footprint(self, index):
        return shapely.Polygon(np.array(self.world.boxes[index].corners)[:, :2])

    def stopped_from(self, index):
        return self.footprint(index).distance(shapely.Point(self.path[-1]))

    def passed_within(self, index):
        return self.footprint(index).distance(self.track)

    def crossed(self, one, other):
        ends = [self.world.boxes[index].center[:2] for index in (one, other)]
        return self.track.intersects(shapely.LineString(ends))


def at(seconds, *events):
    """A meddler that adds events, each made from the time, when the clock shows `seconds`."""

    def meddle(trial, event):
        due = isinstance(event, Tick) and abs(event.time - seconds) < 0.01
        return [event, *(make(event.time) for make in events if due)]

    return meddle


def in_turn(*meddlers):
    def meddle(trial, event):
        events = [event]
        for meddler in meddlers:
            events = [new for old in events for new in meddler(trial, old)]
        return events

    return meddle
