import gc
import weakref

from support.beliefs import context, next_action, searched, seen, show

from agent_node.policy.attempts import Attempt, AttemptLog


def test_the_log_keeps_a_drive_and_not_the_costmap_that_it_was_planned_on():
    ctx, log = context("Go to the chair."), AttemptLog()
    show(ctx, seen("chair", 4, 0, 0.9, origin=(-3, 0)))
    drive = next_action(searched(ctx))
    field, end = weakref.ref(drive.watch), drive.end
    log.add(ctx.leg_state, Attempt(drive, 0.0, end))
    del drive
    gc.collect()
    assert field() is None and log.of(ctx.leg_state).last.action.end == end
