import numpy as np
import pytest
from support.beliefs import context, situation

from agent_node.deciding.budget import Spent
from agent_node.deciding.moment import Moment
from agent_node.deciding.search import best_viewpoint, next_best_view


class Spots:
    """Stakes that are each settled only from within half a metre."""

    searched_share, awaited_gain = 0.0, 0.0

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
    now = situation(context("Go to the chair."))
    spots = Spots({(-4.2, 0.0): 0.33, (4.2, 0.0): 0.3} | second)
    view = best_viewpoint(spots, now.terrain, now.stops, speed=0.3, look_seconds=5.0)
    assert np.sign(now.terrain.xy[view.place][0]) == side


@pytest.mark.parametrize(
    ("in_vain", "stake", "goes"), [(0, 0.03, True), (2, 0.03, False), (9, 0.15, True)]
)
def test_after_drives_that_were_not_worth_a_picture_it_goes_only_for_more(in_vain, stake, goes):
    ctx = context("Go to the chair.")
    ctx.leg_state.in_vain = in_vain
    moment = Moment(situation(ctx), Spent(0.0, 0, 6.0), [])
    assert (next_best_view(moment, Spots({(3.0, 0.0): stake}), "") is not None) == goes


class Beyond(Spots):
    """Stakes that are settled from anywhere further along the x axis."""

    def gain_bound(self, origins):
        return 1.0 * (origins[:, :1] > self.xy[:, 0])

    visible_gain = gain_bound


@pytest.mark.parametrize("edge", np.arange(1.5, 2.3, 0.1))
def test_a_close_look_still_shows_its_thing_when_the_base_stops_short(edge):
    now = situation(context("Go to the chair."))
    view = best_viewpoint(Beyond({(edge, 0.0): 1.0}), now.terrain, now.stops, 0.5, 5.0, exact=True)
    assert edge + 0.25 < now.terrain.xy[view.place][0] < edge + 1.2


def test_a_close_look_with_no_room_to_stop_short_is_still_tried():
    now = situation(context("Go to the chair."))
    stops = now.stops & (now.terrain.xy[:, 0] < 2.1)
    stops &= now.terrain.xy[:, 0] > 1.9
    view = best_viewpoint(Beyond({(1.9, 0.0): 1.0}), now.terrain, stops, 0.5, 5.0, exact=True)
    assert view.place is not None and view.gain > 0
