import pytest
from support.beliefs import context, scan_of_room, show
from support.looks import wall_view

from agent_node.mapping.depth_frame import DepthFrame
from agent_node.mapping.occupancy import Occupancy
from agent_node.objects.coverage import IN_PASSING, Coverage
from agent_node.objects.priors import prior_for_phrase
from agent_node.sensor_model import DEFAULT_SENSOR
from sightline.grammar import parse
from sightline.settings.mission import RobotSettings

SPOT = (2.0, 0.0)


def cells_of(floor, mask):
    return floor.grid.points(mask).round(2).tolist()


def unseen(coverage, name):
    return float(coverage.unseen(name, coverage.grid.cells(SPOT)))


def test_a_saved_map_comes_back_in_its_place_without_newcomers_or_bumps():
    floor = context("Go to the sofa.").floor
    floor.add_frame(DepthFrame(wall_view(depth_mm=5000)))
    lasting = [cells_of(floor, mask) for mask in (floor.occupied, floor.known, floor.seen_walls)]
    scan = scan_of_room(time=3.0)
    scan.ranges[:16] = 1.55
    floor.add_scan(scan)
    floor.add_bump((-2.0, 1.0))
    again = Occupancy(RobotSettings(), (-17.3, 8.2))
    again.restore(floor.save())
    assert cells_of(floor, floor.occupied) != lasting[0]
    assert [cells_of(again, m) for m in (again.occupied, again.known, again.seen_walls)] == lasting


def test_what_is_seen_now_wins_over_what_was_saved():
    small = Occupancy(RobotSettings(), (0.0, 0.0))
    small.add_scan(scan_of_room(half=2.0))
    floor = context("Go to the sofa.").floor
    before = cells_of(floor, floor.occupied)
    floor.restore(small.save())
    floor.restore(Occupancy(RobotSettings(), (0.0, 0.0)).save())
    assert cells_of(floor, floor.occupied) == before


def test_saved_coverage_fades_and_outlives_a_mission_that_does_not_name_it():
    ctx = context("Go to the sofa.")
    show(ctx, view=wall_view(depth_mm=5000))
    searched = 1 - unseen(ctx.coverage, "sofa")
    between = context("Go to the chair.").coverage
    between.restore(ctx.coverage.save(), 0.5)
    assert unseen(between, "chair") == pytest.approx(1.0)
    last = context("Go to the sofa.").coverage
    last.restore(between.save(), 0.5)
    assert searched > 0.7
    assert 1 - unseen(last, "sofa") == pytest.approx(searched / 4, abs=0.01)


def test_a_new_name_profits_from_what_was_noted_in_passing_and_a_small_thing_less():
    coverage = Coverage(context("Go to the sofa.").floor.grid, {}, DEFAULT_SENSOR)
    coverage.add([DepthFrame(wall_view(depth_mm=5000))], {IN_PASSING: 0.7})
    for name in ("sofa", "mug"):
        coverage.watch(name, prior_for_phrase(parse(f"Go to the {name}.").legs[0].phrases[0]))
    assert unseen(coverage, "sofa") < 0.5 < 0.9 < unseen(coverage, "mug")


def test_one_name_can_be_forgotten_alone():
    ctx = context("Go to the sofa near the chair.")
    show(ctx, view=wall_view(depth_mm=5000))
    ctx.coverage.forget(["sofa"])
    assert unseen(ctx.coverage, "chair") < 0.5 < 0.99 < unseen(ctx.coverage, "sofa")
