import numpy as np
import pytest
from support.beliefs import assess, context, searched

from agent_node.policy.exploration.seeking import stakes_to_seek
from agent_node.reference_resolution.choice import Choice, Option


def sought(ctx, holds, where=lambda x: x > -99):
    """The stakes, when the posterior leaves only a tenth to the floor."""
    now = assess(ctx)
    x = now.costmap.xy[:, 0]
    stakes = 0.1 * where(x) / np.count_nonzero(where(x))
    choice = Choice([Option((), 0.2, 0.8, 0.05, holds)], {"cup": stakes})
    return x, stakes_to_seek(choice, now.unseen)["cup"]


@pytest.mark.parametrize(("holds", "total"), [(0.05, 1.0), (0.9, 0.1)])
def test_a_thing_whose_clause_is_false_leaves_the_search_its_whole_worth(holds, total):
    assert sought(context("Go to the cup."), holds)[1].sum() == pytest.approx(total)


def test_floor_that_the_words_rule_out_gets_none_of_it():
    x, stakes = sought(context("Go to the cup."), 0.05, lambda x: x > 2)
    assert stakes.sum() == pytest.approx(1.0) and not stakes[x <= 2].any()


def test_a_floor_that_is_well_searched_is_not_searched_again_for_it():
    assert sought(searched(context("Go to the cup.")), 0.05)[1].sum() == pytest.approx(0.1)
