import math

import numpy as np
from support.beliefs import assess, context, searched, seen, show

from agent_node.policy.actions import Check, Travel
from agent_node.policy.arbiter import Offer, pick, price_of_time
from agent_node.policy.attempts import Attempt

ROUTE = np.array([(0.0, 0.0), (3.0, 0.0)])
SEARCH, APPROACH = Travel("", ROUTE, purpose="search"), Travel("", ROUTE)


def with_an_answer():
    ctx = context("Go to the sofa.")
    show(ctx, seen("sofa", 2, 0, 1.0))
    return searched(ctx)


def test_the_most_value_for_the_time_wins_and_not_the_most_value():
    offers = [Offer(SEARCH, 0.9, 60.0), Offer(APPROACH, 0.3, 10.0)]
    assert pick(assess(with_an_answer()), offers) is APPROACH


def test_what_takes_no_time_is_taken_before_later_offers_are_even_made():
    def offers():
        yield Offer(check, 0.1, 0.0)
        raise AssertionError("this offer would have cost a search")

    check = Check("")
    assert pick(assess(with_an_answer()), offers()) is check


def test_a_slow_offer_is_taken_only_while_there_is_no_answer_to_settle_for():
    offers = [Offer(SEARCH, 0.05, 100.0)]
    assert pick(assess(context("Go to the sofa.")), offers) is SEARCH
    assert pick(assess(with_an_answer()), offers) is None


def test_the_price_of_time_rises_as_the_budget_runs_out():
    early, late, over = (price_of_time(assess(with_an_answer(), seconds=s)) for s in (0, 540, 590))
    assert 0 < 2 * early < late < over == math.inf


def test_the_drive_under_way_is_kept_unless_another_is_clearly_better():
    now = assess(with_an_answer(), attempts=[Attempt(SEARCH, 0.0, (1.0, 0.0), interrupted=True)])
    assert pick(now, [Offer(APPROACH, 0.33, 10.0), Offer(SEARCH, 0.3, 10.0)]) is SEARCH
    assert pick(now, [Offer(APPROACH, 0.5, 10.0), Offer(SEARCH, 0.3, 10.0)]) is APPROACH
