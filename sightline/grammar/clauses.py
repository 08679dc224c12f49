"""Reads a sentence as clauses: a verb, its places, and the words that join it to the last."""

from sightline.grammar import patterns
from sightline.grammar.checks import read_check
from sightline.grammar.corrections import take_back
from sightline.grammar.cursor import Cursor
from sightline.grammar.directions import LooseDirections
from sightline.grammar.joints import DEPENDENT, Clause, is_participle, read_joints, read_postscript
from sightline.grammar.moves import read_heading, read_move, read_stay
from sightline.grammar.places import PlaceReader, Route, Verb
from sightline.grammar.refusals import refuse_deed, refuse_question
from sightline.grammar.remarks import refuse_advice, refuse_remark
from sightline.grammar.sights import read_faced, read_sight
from sightline.grammar.tours import read_tour
from sightline.grammar.verbless import read_verbless
from sightline.grammar.words import ROOMS

_VERBS: tuple[tuple[Verb, str], ...] = (
    ("avoid", patterns.AVOID),
    ("stop", patterns.COME_TO_REST),
    ("visit", patterns.VISIT),
    ("move", patterns.MOVE),
    ("stop", patterns.STOP),
    ("pass", patterns.PASS),
    ("take", rf"({patterns.TAKE})(?= ({patterns.PATH}) )"),
)
# What a verb means with no preposition.
_DIRECT: dict[Verb, Route] = {"pass": "past", "visit": "to", "avoid": "past", "touch": "past"}
_THERE = r"(stop|halt|park|wait|stay) (right )?there"
_TURNS_TO = rf"(, )?facing|(again )?toward|to(?= the (?!({'|'.join(sorted(ROOMS))}|\w+ room) ))"
_ACTS = rf"{patterns.TAKE}|{patterns.VISIT}|{patterns.TOUCH}"


def read_clauses(cursor: Cursor) -> list[Clause]:
    return _ClauseReader(cursor).read()


def _may_say_where(clause: Clause, last: Clause | None) -> bool:
    """Such as "stop at the mat before you enter the hall", which may not mean to enter it."""
    if last is None or clause.joints - {"pause"} != {"before"}:
        return False
    arrives = clause.constraints[0].text.lower().startswith(("reach", "enter", "get"))
    return last.verb == "turn" or (last.verb == "stop" and arrives)


def _is_the_way_out(clause: Clause, last: Clause | None) -> bool:
    """In "leave the room through the door", the door is all: beyond it is another room."""
    if last is None or clause.verb != "via" or not clause.participle:
        return False
    left, way = last.constraints[-1], clause.constraints[0]
    return left.kind == "leave_room" and not left.phrases and way.through


class _ClauseReader:
    def __init__(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._places = PlaceReader(cursor)
        self._clauses: list[Clause] = []
        self._loose = LooseDirections(cursor)

    @property
    def _last(self) -> Clause | None:
        return self._clauses[-1] if self._clauses else None

    def read(self) -> list[Clause]:
        cursor = self._cursor
        refuse_question(cursor)
        carried: set[str] = set()  # the joints of a clause that made no leg
        while True:
            if take_back(cursor, self._places, self._clauses):
                continue
            start = cursor.at
            joints = read_joints(cursor)
            refuse_remark(cursor, joints, self._last, start)
            joints -= {"caution", "remark"}
            if cursor.at_end:
                if joints & (DEPENDENT | {"or", "but", "earlier"}):
                    raise cursor.stuck(start=start)
                self._loose.refuse_if_open()
                return self._clauses
            if self._stays(joints):
                self._loose.refuse_if_open()
                if cursor.sees(r", (after|once|when|before|as soon as)"):
                    raise cursor.stuck("say where to stop", start)
                continue
            if not joints & (DEPENDENT | {"or", "earlier"}) and self._loose.step_over():
                carried = carried or joints or {"then"}
                continue
            if carried and joints - {"pause", "and", "then", "stop", "last", "toward"}:
                self._loose.refuse_if_open()
            self._clause(carried or joints, bool(carried))
            last, carried = self._clauses[-1], set()
            if not last.keep_out and (stay := read_stay(cursor)):
                if last.constraints[-1].kind not in ("goto", "stop_between"):
                    raise cursor.stuck("only a stop can last for a time", start)
                last.constraints += stay
            last.joints |= read_postscript(cursor)

    def _stays(self, joints: set[str]) -> bool:
        """Step over "and stop there", which adds nothing."""
        last, cursor = self._last, self._cursor
        if joints & (DEPENDENT | {"or"}) or (last and last.keep_out and "stop" not in joints):
            return False
        if last and last.constraints[-1].kind == "pass_between" and cursor.sees(_THERE):
            last.constraints[-1] = last.constraints[-1].model_copy(update={"kind": "stop_between"})
        if last and last.constraints[-1].kind == "goto" and cursor.take(patterns.STOP_AT_IT):
            return True
        return bool(cursor.take(patterns.STOP_THERE))

    def _clause(self, joints: set[str], set_off: bool) -> None:
        cursor, start, last = self._cursor, self._cursor.at, self._last
        negated = bool(cursor.take(patterns.NOT))
        if cursor.sees(rf"avoid(ing)? (?=\w+ing )({patterns.MOVE}|{patterns.PASS}|{_ACTS})"):
            if negated:
                raise cursor.stuck("it is negated twice", start)
            negated = bool(cursor.take(r"\S+"))
        if "or" in joints:
            if last is None or not last.keep_out:
                raise cursor.stuck('"or" leaves the choice open', max(start - 1, 0))
            negated = not cursor.sees(patterns.AVOID)
        clause = Clause(joints, "move", negated, is_participle(cursor.word), [])
        if not negated and self._needs_no_route(clause, start):
            return
        if cursor.sees(rf"(?!{patterns.MOVE} )(start|begin)(n?ing)?"):
            joints.add("first")
        verb = self._verb(negated)
        if verb is None:
            if cursor.at > start and not cursor.sees(rf"{patterns.PAST}|{patterns.BETWEEN}"):
                raise cursor.stuck("a negation must say where not to go", start)
            if cursor.at > start or (set_off and cursor.sees(rf"{patterns.TO}|{patterns.PAST}")):
                self._add(clause, start)
            elif new := read_verbless(cursor, self._places, self._clauses, joints, negated):
                self._add(new, start)
            return
        if negated and verb in ("avoid", "stop"):
            raise cursor.stuck("this is not a place to keep out of", start)
        clause.verb, clause.keep_out = verb, negated or verb == "avoid"
        self._add(clause, start)

    def _verb(self, negated: bool) -> Verb | None:
        cursor = self._cursor
        if negated and not cursor.sees(r"cross(ing)? between") and cursor.take(patterns.TOUCH):
            return "touch"
        if cursor.sees(patterns.CROSS):
            return "via"
        return next((verb for verb, pattern in _VERBS if cursor.take(pattern)), None)

    def _needs_no_route(self, clause: Clause, start: int) -> bool:
        """Read a clause that has no verb of going to a place, if that is what comes next."""
        if tour := read_tour(self._cursor):
            clause.verb, clause.constraints = "step", tour
            self._add(clause, start)
            return True
        if self._sees(clause, start):
            return True
        refuse_deed(self._cursor)
        return self._placeless(clause, start)

    def _sees(self, clause: Clause, start: int) -> bool:
        """Read a photo, a question or a turn to face something."""
        cursor = self._cursor
        is_a_turn, cursor.at = cursor.sees(patterns.FACE) and read_move(cursor), start
        if is_a_turn:  # "face left"
            return False
        legs = [leg for one in self._clauses if not one.keep_out for leg in one.constraints]
        it = next((leg.phrases[0] for leg in reversed(legs) if len(leg.phrases) == 1), None)
        check = read_check(cursor, it)
        clause.constraints = [check] if check else read_sight(cursor, self._places.phrases, it)
        if clause.constraints:
            clause.verb, clause.participle = "see", False
            self._add(clause, start)
        return bool(clause.constraints)

    def _placeless(self, clause: Clause, start: int) -> bool:
        """Read a turn, a move, a wait or a way out, if that is what comes next."""
        cursor = self._cursor
        if cursor.take(patterns.LEAVE):
            clause.verb, clause.constraints = "leave", [self._places.way_out(start)]
            self._add(clause, start)
            return True
        legs = read_move(cursor)
        clause.constraints = legs or read_heading(cursor)
        if not clause.constraints:
            return False
        if clause.joints & {"while", "toward", "earlier"} or (
            clause.participle and not clause.joints & {"before", "after", "first", "last"}
        ):
            raise cursor.stuck("it is unclear when to do this", start)
        kind, at = clause.constraints[-1].kind, cursor.at
        clause.verb = "turn" if legs and kind == "turn" else "step"
        if kind in ("turn", "wait") and (where := cursor.take(patterns.TURNING_POINT)):
            route: Route = "past" if where.endswith(("after", "past")) else "to"
            clause.constraints.insert(0, self._places.leg("stop", route, at))
            clause.joints.add("at")
            if where.startswith(("when", "once")) and cursor.sees(rf"turn|{patterns.GO}"):
                raise cursor.stuck("this may belong to the clause before it or after it", at)
        if legs and kind == "turn" and cursor.take(_TURNS_TO):
            clause.constraints.append(read_faced(cursor, self._places.phrases, None, start))
        self._add(clause, start)
        if not legs:
            self._loose.begin(start)
        return True

    def _add(self, clause: Clause, start: int) -> None:
        """Read the clause's place, unless it has one, and keep the clause."""
        cursor, places = self._cursor, self._places
        self._refuse_if_negation_may_reach(clause, start)
        if not clause.constraints:
            if clause.verb == "move" and not clause.keep_out:
                cursor.take("from here")
                if cursor.take("from"):
                    clause.constraints.append(places.leg(clause.verb, "to", start))
            route = places.preposition(clause.verb, clause.keep_out) or _DIRECT.get(clause.verb)
            if route is None:
                raise cursor.stuck(start=start)
            if route == "between" and clause.verb == "visit":
                raise cursor.stuck('say "stop between" or "go between"', start)
            if clause.keep_out:
                clause.constraints.append(places.keep_out(route, start))
            else:
                refuse_advice(cursor, clause, self._last, start)
                clause.announces_list = bool(cursor.take(patterns.LIST_OPENING))
                clause.constraints.append(places.leg(clause.verb, route, start))
        if not clause.keep_out:
            clause.constraints = self._loose.end_at(clause.constraints)
        if _may_say_where(clause, self._last):
            raise cursor.stuck("this may say where, or what to do next", max(start - 1, 0))
        if _is_the_way_out(clause, self._last):
            unsaid = self._clauses.pop()
            clause.joints, clause.participle = unsaid.joints, unsaid.participle
        self._clauses.append(clause)

    def _refuse_if_negation_may_reach(self, clause: Clause, start: int) -> None:
        """In "avoid the rug and going near the stairs", the stairs are not a destination."""
        last, joints = self._last, clause.joints
        if last is None or not last.keep_out or clause.keep_out:
            return
        if joints & {"stop", "then", "last", "toward", "but"}:
            return
        if joints & {"before", "after"}:
            doubtful = last.verb != "avoid" and not last.participle
        elif "while" in joints:
            doubtful = last.verb != "avoid" and self._cursor.words[start - 1] == "by"
        else:
            doubtful = clause.participle or (not joints and self._cursor.at == start)
        if doubtful:
            raise self._cursor.stuck("it is unclear whether this is forbidden too", start)
