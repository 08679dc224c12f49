"""The floor that a question about a room is about, so that the search keeps to it.

An errand to "the chair in the office" ends at the first such chair. A count or a no must rule out
all the floor that may be in that room, and every room has some small chance of being of any kind.
So a question takes its room for granted, as it does "the table" of "the cups on the table".
"""

from functools import cached_property

import numpy as np

from agent_node.reference_resolution import room_words
from agent_node.reference_resolution.unseen import Unseen
from agent_node.rooms.layout import NAMED, Layout
from agent_node.rooms.usual import KINDS, telling_nouns
from sightline.geometry import Array, Point
from sightline.instruction import Phrase

SURE_FIT = 0.8  # rooms that fit this well are all as good
_UNLIKELY = 0.1  # that a room is of a kind
_LOOKED_OVER = 0.6  # the share of a room that has been searched for the things that tell that kind
_ONE_USE_M2 = 40.0  # a larger room may have a part for another use, which no look has shown yet
_RUNS_ON_M = 2.5  # unknown floor this far past a room's edge may be more of that room


class AskedRoom:
    def __init__(self, phrase: Phrase, layout: Layout, unseen: Unseen, start: Point) -> None:
        """`phrase` names the room, or a thing in it. `start` is where the leg began."""
        self._phrase, self._layout, self._unseen = phrase, layout, unseen
        self._kind, self._here = room_words.kind_of(phrase), int(layout.plan.at(start))

    def chance_at(self, points: Array) -> Array:
        """For each point, the probability that it is in the room."""
        rooms = self._layout.plan.at(points)
        if room_words.means_this_room(self._phrase):
            is_a_part = self._phrase.room and len(self._layout.kinds_of(self._here)) > 1
            part = self._layout.chance_at(self._kind, points) if is_a_part else 1.0
            return np.asarray(part * (rooms == self._here))
        return np.asarray(self._layout.chance_at(self._kind, points) * self._still_open[rooms])

    @property
    def floor(self) -> Array:
        """The same for each vertex of the costmap."""
        unseen = self._unseen
        chances = self.chance_at(unseen.costmap.xy)
        beside = chances[unseen.entry] * (unseen.depth_m < _RUNS_ON_M)
        return np.asarray(np.maximum(chances, beside * (beside > NAMED)))

    @cached_property
    def _still_open(self) -> Array:
        """By room, the share of its chance that the question leaves it. Row 0 is unknown floor."""
        chances = self._layout.chance(self._kind)
        ruled_out = (chances < _UNLIKELY) & (self._has_a_plain_use() | self._is_looked_over())
        ruled_out[self._here] |= room_words.means_another_room(self._phrase)
        ruled_out[0] = False
        found = chances * ~ruled_out * (np.arange(len(chances)) > 0)
        if self._phrase.any_room:
            return np.asarray(1.0 * ~ruled_out)
        # Where there are several offices, "the office" may be any of them, or the whole floor.
        several = np.count_nonzero(found >= SURE_FIT) > 1
        meant = found > NAMED if several else found == found.max()
        others = np.interp(found.max(), (NAMED, SURE_FIT), (1.0, 0.0))
        return np.asarray(np.where(meant, 1.0, others) * ~ruled_out)

    def _has_a_plain_use(self) -> Array:
        """By room, whether it is mapped whole, and surely of some kind."""
        layout, plan = self._layout, self._layout.plan
        sure = np.max([layout.chance(kind) for kind in KINDS], axis=0) >= SURE_FIT
        one_use = (plan.areas < _ONE_USE_M2) | (layout.chance("hallway") >= SURE_FIT)
        return np.asarray(sure & one_use & ~plan.open_ended)

    def _is_looked_over(self) -> Array:
        """By room, whether what tells such a room would have been seen in it."""
        unseen, plan = self._unseen, self._layout.plan
        rooms, area = plan.under(unseen.costmap.xy), unseen.costmap.area
        left = np.mean([unseen.undetected(noun) for noun in telling_nouns(self._kind)], axis=0)
        surplus = np.bincount(rooms, area * (1 - left - _LOOKED_OVER), len(plan.areas))
        return np.asarray((surplus > 0) & (plan.areas < _ONE_USE_M2))
