"""Directions that give no distance: "walk forward, turn left, and face the sink".

Nothing says where to turn, so they can only be hints. The place that they lead to is the leg.
"""

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.moves import read_heading, read_move
from sightline.instruction import ROBOT_SIDES, Constraint, Phrase
from sightline.language.read_back import SPOT_WORDS


class LooseDirections:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self.start: int | None = None  # where they began, until a leg says where they lead
        self._turned = False

    def step_over(self) -> bool:
        cursor, start = self._cursor, self._cursor.at
        if cursor.take(patterns.TURN_SOMEHOW) or (self.start is not None and self._turns()):
            self._turned = True
        elif not cursor.take(patterns.SET_OFF):
            return False
        self.begin(start)
        return True

    def begin(self, start: int) -> None:
        self.start = start if self.start is None else self.start

    def refuse_if_open(self) -> None:
        if self.start is not None:
            raise self._cursor.stuck("say how far, or to where", self.start)

    def end_at(self, legs: list[Constraint]) -> list[Constraint]:
        """The same legs, of which the first is where the directions lead."""
        first, *rest = legs
        if self.start is None:
            return legs
        if first.kind in ("turn", "wait") or (self._turned and not first.phrases):
            self.refuse_if_open()
        change = {
            "kind": "goto" if first.kind == "face" else first.kind,
            "phrases": tuple(map(_unsided, first.phrases)) if self._turned else first.phrases,
            "text": self._cursor.said(self.start),
        }
        self.start, self._turned, self._cursor.passed_over = None, False, True
        return [first.model_copy(update=change), *rest]

    def _turns(self) -> bool:
        """Or, once it has, moves. "Turn left at the sofa" says where, and is a leg."""
        cursor, start = self._cursor, self._cursor.at
        kinds = {leg.kind for leg in read_move(cursor) or read_heading(cursor)}
        is_loose = kinds == {"turn"} or (self._turned and kinds and kinds <= {"turn", "move"})
        if not is_loose or cursor.sees(patterns.TURNING_POINT):
            cursor.at = start
        return cursor.at > start


def _unsided(phrase: Phrase) -> Phrase:
    """The robot will not be facing as the speaker had it, so geometry cannot settle its sides."""
    lost = [SPOT_WORDS[spot] for spot in phrase.spots if spot in ROBOT_SIDES]
    change = {
        "spots": tuple(spot for spot in phrase.spots if spot not in ROBOT_SIDES),
        "qualifier": " ".join(filter(None, [phrase.qualifier, *lost])),
        "relations": tuple(
            one.model_copy(update={"anchors": tuple(map(_unsided, one.anchors))})
            for one in phrase.relations
        ),
    }
    return phrase.model_copy(update=change)
