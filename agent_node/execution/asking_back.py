"""Stand, ask the sender which of two things is meant, and take in the answer."""

from agent_node.belief.ctx import Ctx
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.policy.proposers.asking import Ask
from sightline.events import Chosen, Input
from sightline.findings import Question


def ask_back(robot: RobotInterface, ctx: Ctx, ask: Ask) -> Activity[Chosen | None]:
    """None if no answer came in time. A pause or a fault takes the question back."""
    if robot.has_goal:
        robot.halt("asking which is meant")
    robot.questions += 1
    question = robot.question = Question(
        id=f"{robot.mission}/question-{robot.questions}",
        text=ask.text,
        leg=ctx.leg_number,
        options=ask.options,
        wait_s=ctx.settings.mission.ask_wait_s,
    )

    def its_answer(event: Input) -> Chosen | None:
        return event if isinstance(event, Chosen) and event.question == question.id else None

    try:
        chosen = yield from robot.expect(its_answer, question.wait_s)
    finally:
        robot.question = None
    if chosen:
        spots = [thing.survivor.position for thing in ask.things]
        meant = spots.pop(chosen.choice - 1) if chosen.choice else None
        ctx.recall.rule_out(ctx.leg, spots, meant)
        ctx.place.rule_out(ctx.leg)
    return chosen


def news_of(chosen: Chosen | None, ask: Ask) -> str:
    if chosen is None:
        return "the question was not answered"
    return f"told that {ask.options[chosen.choice - 1].of if chosen.choice else 'neither'} is meant"
