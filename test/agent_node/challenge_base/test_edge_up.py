import numpy as np
import shapely
from support.beliefs import context

from agent_node.challenge_base.edge_up import EdgeUp, Edging
from agent_node.execution.robot_interface import RobotInterface
from agent_node.planning.keep_outs import KeepOut
from sightline.events import Goto, Halt
from sightline.geometry import Pose

SOFA = shapely.box(2, -1, 3, 1)


def edge_up(x_at, zones=()):
    """The body, after a base that is at `x_at(seconds)` has been halted."""
    ctx = context("Go to the sofa.", **{"robot.kind": "panorama", "robot.radius_m": 0.3})
    ctx.avoid, body = list(zones), RobotInterface(ctx.settings)
    plan = Edging("", np.array([(0, 0), (1, 0)]), footprint=SOFA)
    for _ in EdgeUp(body, ctx, plan).run():
        body.seconds += 0.1
        body.pose = Pose(x_at(body.seconds), 0.0, 0.0)
    assert isinstance(body.outbox[-1], Halt)
    return body


def test_the_base_is_sent_far_past_the_thing_and_halted_beside_it():
    body = edge_up(lambda seconds: 0.5 * seconds)
    assert 1.0 <= body.pose.x < 1.1
    assert all(goto.pose.x > 5 for goto in body.outbox if isinstance(goto, Goto))


def test_a_base_that_swerves_to_and_fro_is_halted_at_its_nearest():
    body = edge_up(lambda seconds: 0.6 * abs(np.sin(seconds)))
    assert body.pose.x > 0.55 and 12 < body.seconds < 16


def test_a_base_that_veers_away_or_towards_a_keep_out_is_halted():
    assert edge_up(lambda seconds: -0.5 * seconds).pose.x > -1.0
    zone = shapely.box(-2, -1, -0.8, 1)
    body = edge_up(lambda seconds: -0.5 * seconds, [KeepOut(None, (), zone, zone, 1.0)])
    assert body.pose.x > -0.3


def test_a_drive_that_caution_cuts_short_keeps_to_its_route():
    plan = Edging("", np.linspace((0, 0), (1.5, 0), 16), footprint=SOFA)
    assert not plan.cut(0.7).is_exact and plan.cut(2.0).is_exact
