"""What must hold in any room, whatever the model says."""

import math

import numpy as np
import shapely
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support.beliefs import context, searched, seen, show, sighting, situation

from agent_node.deciding.budget import Spent
from agent_node.deciding.policy import Policy
from agent_node.routing.way_points import WayPoints
from sightline.records import LegReport

quick = settings(max_examples=25, deadline=None, derandomize=True, database=None)
points = st.tuples(st.floats(-4.3, 4.3), st.floats(-4.3, 4.3)).filter(
    lambda p: math.hypot(*p) > 0.4
)


@quick
@given(
    points, points, points, st.floats(0.8, 5), st.booleans(), st.sampled_from(["rgbd", "panorama"])
)
def test_no_way_point_exceeds_the_cap_or_crosses_a_known_keep_out(goal, one, other, cap, gap, kind):
    assume(not gap or 1.8 < math.dist(one, other) < 4)  # wide enough to be called a path
    avoid = "the path between the piano and the bench" if gap else "the piano"
    ctx = context(f"Go to the sofa, avoiding {avoid}.", way_max_m=cap, **{"robot.kind": kind})
    for origin in [(0, 0), (0, 0.8), (0.8, 0)]:
        boxes = [("piano", one), ("bench", other)][: 1 + gap]
        show(
            ctx,
            *(seen(n, *xy, 0.8, role="anchor", origin=np.add(xy, origin) + 0.7) for n, xy in boxes),
        )
    now = situation(searched(ctx))
    terrain = now.terrain
    route = terrain.route(int(np.linalg.norm(terrain.xy - goal, axis=1).argmin()))
    ways = WayPoints(route, ctx.floor, now.keep_outs, ctx.settings)
    (zone,) = (zone for zone in now.keep_outs if zone.firm)
    for robot in map(tuple, route[::4]):
        ways.advance(robot)
        aim = ways.next(robot)
        assert aim is not None and math.dist(robot, aim.xy) <= cap
        already = zone.core.distance(shapely.Point(robot))
        allowed = min(0.28 if gap else 1.25, already - 0.16)
        assert zone.core.distance(shapely.LineString([robot, aim.xy])) >= allowed


@quick
@given(st.lists(points, min_size=1, max_size=4), st.sampled_from(["full", "baseline"]))
def test_a_sighting_never_binds(places, policy):
    ctx = context("Go to the sofa and stop at the bin.", policy=policy)
    for origin in [(0, 0), (0, 0.8), (0.8, 0)]:
        show(
            ctx,
            sightings=[sighting(2, "bin", *xy, origin=np.add(xy, origin) + 0.7) for xy in places],
        )
    ctx.finish_leg(LegReport(kind="goto", text="", state="done"))
    now = situation(searched(ctx), *np.multiply(places[0], 0.9))
    Policy(ctx).decide(now, Spent(0.0, 0, 6.0), [])
    assert [leg.state for leg in ctx.done[1:]] != ["done"]
    assert ctx.done[1:] or all(thing.role != "binding" for thing in now.things())
