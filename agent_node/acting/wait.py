"""Stand, and see whether a way clears."""

from agent_node.acting.robot_io import Activity, Body
from agent_node.deciding.ctx import Ctx
from agent_node.deciding.plan import Wait

_LOOK_AGAIN_S = 2.0  # long enough for a sweep to come


def wait_for_way(body: Body, ctx: Ctx, plan: Wait) -> Activity[str]:
    """Returns how the wait ended, in words for the next step's reason."""
    began, floor = body.seconds, ctx.floor
    while body.seconds - began < plan.seconds:
        floor.clear_newcomers(plan.blocked)
        yield from body.until(lambda: False, _LOOK_AGAIN_S)
        if not floor.newcomers.block(plan.blocked).any():
            ctx.failed_goals.clear()  # any of them may have failed for this reason alone
            return f"the way cleared after {body.seconds - began:.0f} s"
    floor.newcomers.settle(plan.blocked)
    return f"the way was still blocked after {plan.seconds:.0f} s"
