"""What words mean, once the user has said which thing they are for."""

import math

import numpy as np

from agent_node.objects.memory import is_at
from agent_node.reference_resolution.choice import Choice, Option
from agent_node.reference_resolution.phrase_fit import odds_of, truth_of
from sightline.geometry import Point3
from sightline.instruction import SIGHTS, Constraint

SUITS = 0.3  # the least fit of a thing that is asked about, or that an answer still holds for


def is_about_one_thing(constraint: Constraint) -> bool:
    """Whether its words are meant to pick out a single thing, and no other will do."""
    if constraint.kind not in ("goto", "pass_near", "find", *SIGHTS) or constraint.visits_each:
        return False
    phrases = constraint.phrases
    return len(phrases) == 1 and phrases[0].is_thing and not phrases[0].indefinite


def as_told(choice: Choice, spot: Point3) -> Choice:
    """The thing at that spot has no rivals. If none there suits the words, nothing changes."""
    there = [
        option
        for option in choice.options
        if option.fit >= SUITS and not option.is_false and is_at(option.things[0], spot)
    ]
    if not there:
        return choice
    meant = min(there, key=lambda option: math.dist(option.position, spot))
    # The user has vouched for the clauses, and only the thing itself is left to be seen.
    belief = meant.things[0].belief
    confidence = truth_of(odds_of(np.array([belief])))
    return Choice([Option(meant.things, confidence, 1.0, belief)], stakes={meant.things[0]: 1.0})
