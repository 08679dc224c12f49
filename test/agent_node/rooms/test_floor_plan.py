import numpy as np
import pytest
import shapely
from support.floor_plans import THREE_ROOMS, drawn_floor, drawn_map, turned

from agent_node.mapping.occupancy import Occupancy
from agent_node.rooms import floor_plan
from agent_node.rooms.floor_plan import FloorPlan
from sightline.settings.graph import COSTMAP_LETHAL
from sightline.settings.mission import RobotSettings

MIDDLES = np.array([(0.0, 0.0), (4.0, 0.0), (8.0, 0.0)])


def count(plan):
    return len(plan.areas) - 1


@pytest.mark.parametrize("yaw", [0.0, 0.4, 0.79, 2.0])
def test_the_floor_is_split_at_its_doorways_whichever_way_it_lies(yaw):
    plan = FloorPlan(drawn_floor(yaw=yaw), earlier=None)
    first, second, third = plan.at(turned(MIDDLES, yaw))
    assert count(plan) == len({first, second, third}) == 3
    assert plan.at(turned([(1.6, 0), (2.4, 0), (1.7, 1.7)], yaw)).tolist() == [first, second, first]
    assert plan.neighbours(first) == [second]
    assert plan.outline(second).area == pytest.approx(14.5, abs=1.5)
    assert not plan.open_ended[1:].any()


@pytest.mark.parametrize(
    "extra",
    [
        [(3.5, -0.5, 4.5, -0.5), (3.5, 0.5, 4.5, 0.5), (3.5, -0.5, 3.5, 0.5)],  # a table's sides
        [(4, 1.3, 4, 2)],  # a cupboard
    ],
)
def test_furniture_splits_no_room(extra):
    assert count(FloorPlan(drawn_floor(THREE_ROOMS + extra), earlier=None)) == 3


def test_an_l_shaped_room_is_one():
    plan = FloorPlan(drawn_floor([(2, 2, 2, 6), (2, 2, 6, 2)], (-2, -2, 6, 6)), earlier=None)
    assert plan.at((0, 5)) == plan.at((5, 0)) > 0


@pytest.mark.parametrize("width", [1.2, 2.0, 3.0])
@pytest.mark.parametrize("yaw", [0.0, 0.6])
def test_a_corridor_is_one_room_and_none_of_those_along_it(width, yaw):
    walls = [(x - 1.5, 0, x + 1.5, 0) for x in (2, 6, 10, 14)] + [(-2, 0, -0.5, 0)]
    walls += [(x, 0, x, 4) for x in (2, 6, 10)]
    plan = FloorPlan(drawn_floor(walls, (-2, -width, 14, 4), yaw), earlier=None)
    assert count(plan) == 5
    assert len(set(plan.at(turned([(x, -width / 2) for x in range(-1, 14)], yaw)))) == 1


def test_a_passage_with_no_door_is_not_part_of_the_room_that_it_opens_into():
    plan = FloorPlan(
        drawn_floor([(2, -0.8, 9, -0.8), (2, -0.8, 2, 2)], (-2, -2, 9, 2)), earlier=None
    )
    assert 0 < plan.at((0, 0)) != plan.at((6, -1.4)) > 0


def test_a_room_that_runs_into_unknown_floor_is_open_ended():
    plan = FloorPlan(drawn_floor(unknown_from=4.5), earlier=None)
    assert plan.open_ended[plan.at(MIDDLES[:2])].tolist() == [False, True]
    assert plan.at(MIDDLES[2]) == plan.at((500.0, -500.0)) == 0


def test_no_floor_has_no_rooms():
    plan = FloorPlan(Occupancy(RobotSettings(), (0.0, 0.0)), earlier=None)
    assert count(plan) == plan.at((0.0, 0.0)) == 0
    assert plan.at(np.empty((0, 2))).shape == (0,)


def test_of_a_large_map_only_what_has_changed_is_split_again(monkeypatch):
    floor = drawn_floor(THREE_ROOMS[:2])
    before, split_cells, split = FloorPlan(floor, earlier=None), [], floor_plan.split
    floor.add_map(drawn_map(), (0.0, 0.0), COSTMAP_LETHAL)
    whole = FloorPlan(floor, earlier=None)
    monkeypatch.setattr(floor_plan, "_WHOLE_CELLS", 0)
    monkeypatch.setattr(
        floor_plan, "split", lambda f, c: split_cells.append(f.sum()) or split(f, c)
    )
    after = FloorPlan(floor, before)
    assert (count(before), count(after)) == (2, 3)
    assert split_cells[0] < 0.7 * (after.rooms > 0).sum()
    for one, other in zip(after.at(MIDDLES), whole.at(MIDDLES), strict=True):
        assert shapely.hausdorff_distance(after.outline(one), whole.outline(other)) < 0.3
