from support.beliefs import best, context, place, seen, show

from agent_node.reference_resolution.baseline_resolver import DEMOTED

BALL = "Go to the soccer ball near the couch."


def rebind(ctx, *boxes):
    show(ctx, *boxes)
    ctx.leg_state.binding = best(ctx)
    return ctx.leg_state.binding


def test_the_baseline_chooses_by_the_lifted_anchor():
    boxes = [
        seen("soccer ball", 1, 0),
        seen("soccer ball", 3, 3),
        seen("couch", 4, 3, role="anchor"),
    ]
    assert place(rebind(context(BALL, policy="baseline"), *boxes)) == [3, 3]


def test_a_candidate_far_from_its_anchor_is_demoted_and_kept():
    boxes = [seen("soccer ball", -4, -3), seen("couch", 4, 2.4, role="anchor")]
    choice = rebind(context(BALL, policy="baseline"), *boxes)
    assert (place(choice), choice.confidence) == ([-4, -3], DEMOTED)


def test_a_reading_from_close_by_replaces_one_from_far_off_and_not_the_reverse():
    ctx = context(BALL, policy="baseline")
    assert place(rebind(ctx, seen("soccer ball", 4, 0))) == [4, 0]
    assert place(rebind(ctx, seen("soccer ball", 0, 2))) == [0, 2]
    assert place(rebind(ctx, seen("soccer ball", -3, 0))) == [0, 2]
    assert place(rebind(ctx)) == [0, 2]
