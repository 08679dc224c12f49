import pytest
from support.beliefs import context, next_action, searched, seen, show


@pytest.mark.parametrize(("apart", "state"), [(3.8, "unsure"), (7.0, "done")])
def test_none_is_claimed_only_if_what_was_seen_surely_does_not_suit(apart, state):
    ctx = context("Is there a chair near the lamp?", use_class_prior=False)
    for origin in [(-2, 1), (-1, 1), (0, 1), (1, 1)]:
        lamp = seen("lamp", -3.5, 3.5, role="anchor", origin=origin)
        spots = [(apart, 0), (0.7 * apart, -0.7 * apart), (0, -apart)]
        show(ctx, lamp, *(seen("chair", x - 3.5, y + 3.5, origin=origin) for x, y in spots))
    close = next_action(searched(ctx), calls=ctx.settings.mission.max_model_calls)
    assert ctx.guess.yes is False and close.report.state == state
    assert ("undecided" in close.report.doubts) == (state == "unsure")
    assert (close.answer is None) == (state == "unsure")
