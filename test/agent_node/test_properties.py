"""What must hold in any room, whatever the model says."""

import math

import numpy as np
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st
from support.beliefs import assess, context, next_action, searched, seen, show, sighting
from support.properties import examples

from agent_node.challenge_base.way_points import Leader
from agent_node.planning.way_points import WayPoints
from sightline.records import LegReport

points = st.tuples(st.floats(-4.3, 4.3), st.floats(-4.3, 4.3)).filter(
    lambda p: math.hypot(*p) > 0.4
)


@examples(25)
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
    now = assess(searched(ctx))
    costmap = now.costmap
    route = costmap.route(int(np.linalg.norm(costmap.xy - goal, axis=1).argmin()))
    ways = (Leader if kind == "panorama" else WayPoints)(
        route, ctx.floor, now.keep_outs, ctx.settings
    )
    (zone,) = (zone for zone in now.keep_outs if zone.firm)
    for robot in map(tuple, route[::4]):
        ways.advance(robot)
        aim = ways.next(robot)
        assert aim is not None and math.dist(robot, aim.xy) <= cap
        already = zone.core.distance(shapely.Point(robot))
        allowed = min(0.28 if gap else 1.25, already - 0.16)
        assert zone.core.distance(shapely.LineString([robot, aim.xy])) >= allowed


@examples(25)
@given(st.lists(points, min_size=1, max_size=4), st.sampled_from(["full", "baseline"]))
def test_a_sighting_never_binds(places, policy):
    ctx = context("Go to the sofa and stop at the bin.", policy=policy)
    for origin in [(0, 0), (0, 0.8), (0.8, 0)]:
        show(
            ctx,
            sightings=[sighting(2, "bin", *xy, origin=np.add(xy, origin) + 0.7) for xy in places],
        )
    ctx.finish_leg(LegReport(kind="goto", text="", state="done"), (0.0, 0.0))
    xy = np.multiply(places[0], 0.9)
    action = next_action(searched(ctx), *xy)
    assert action.name != "arrive" or "no_close_look" in action.report.doubts
    assert not any(map(assess(ctx, *xy).trusted, ctx.memory.of("bin")))
