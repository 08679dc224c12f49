import numpy as np
import pytest
from support.beliefs import assess, context

from agent_node.policy.exploration.information_gain import LEAST_GAIN
from agent_node.policy.exploration.next_best_view import Pace, best_viewpoint


class Spots:
    """Stakes that are each settled only from within half a metre."""

    def __init__(self, stakes):
        self.xy, self.weights = np.array(list(stakes)), np.array(list(stakes.values()))

    def gain_bound(self, origins):
        return 1.0 * (np.linalg.norm(origins[:, None] - self.xy, axis=2) < 0.5)

    visible_gain = gain_bound

    def frontier_gain(self, origins):
        return np.zeros((len(origins), len(self.xy)))

    def fresh_gain(self, origins, shares):
        return shares


@pytest.mark.parametrize(("second", "side"), [({}, -1), ({(4.2, 1.2): 0.3}, 1)])
def test_a_long_drive_is_shared_by_the_two_looks_at_its_end(second, side):
    now = assess(context("Go to the chair."))
    spots = Spots({(-4.2, 0.0): 0.33, (4.2, 0.0): 0.3} | second)
    view = best_viewpoint(spots, now.costmap, now.stops, Pace(0.3, 5.0, None), {}, False)
    assert np.sign(now.costmap.xy[view.vertex][0]) == side


class Beyond(Spots):
    """Stakes that are settled from anywhere further along the x axis."""

    def gain_bound(self, origins):
        return 1.0 * (origins[:, :1] > self.xy[:, 0])

    visible_gain = gain_bound


@pytest.mark.parametrize("edge", np.arange(1.5, 2.3, 0.1))
def test_a_close_look_still_shows_its_thing_when_the_base_stops_short(edge):
    now = assess(context("Go to the chair."))
    view = best_viewpoint(
        Beyond({(edge, 0.0): 1.0}), now.costmap, now.stops, Pace(0.5, 5.0, None), {}, True
    )
    assert edge + 0.25 < now.costmap.xy[view.vertex][0] < edge + 1.2


def test_a_close_look_with_no_room_to_stop_short_is_still_tried():
    now = assess(context("Go to the chair."))
    stops = now.stops & (now.costmap.xy[:, 0] < 2.1)
    stops &= now.costmap.xy[:, 0] > 1.9
    view = best_viewpoint(
        Beyond({(1.9, 0.0): 1.0}), now.costmap, stops, Pace(0.5, 5.0, None), {}, True
    )
    assert view.vertex is not None and view.gain > 0


def test_a_near_look_that_is_too_slight_to_take_does_not_hide_a_further_one():
    now = assess(context("Go to the chair."))
    spots = Spots({(0.0, 0.0): 0.9 * LEAST_GAIN, (4.2, 4.2): 1.5 * LEAST_GAIN})
    view = best_viewpoint(spots, now.costmap, now.stops, Pace(0.3, 5.0, None), {}, False)
    assert view.gain > LEAST_GAIN
