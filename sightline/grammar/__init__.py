"""A grammar that turns a sentence into legs and keep-outs, with no model call.

Every word must be accounted for. What cannot be read with confidence is a `ParseError`, so that
no keep-out is dropped in silence.
"""

from sightline.grammar.aliases import aliases_for, spelt_out
from sightline.grammar.clauses import read_clauses
from sightline.grammar.cursor import Cursor
from sightline.grammar.descriptions import as_a_description, asks_which, is_chosen, read_description
from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.interjections import interjection_in, says_to_keep_out
from sightline.grammar.names import Names
from sightline.grammar.order import driving_order
from sightline.grammar.phrases import PhraseReader
from sightline.grammar.questions import as_found, read_question
from sightline.grammar.recall import with_its_looks
from sightline.grammar.refusals import refuse_a_time
from sightline.instruction import Constraint, Instruction, Phrase

__all__ = ["ParseError", "UnsupportedError", "assemble", "parse", "parse_phrase"]

MAX_CONSTRAINTS = 40


def parse(text: str, names: Names | None = None) -> Instruction:
    """Read an instruction, or raise `ParseError`.

    With `names`, even if there are none, what is like a name and is not among them is refused.
    """
    if interjection := interjection_in(text):  # first, since no limit may refuse a stop
        if interjection.kind == "pause" and says_to_keep_out(text):
            raise UnsupportedError(
                "a pause cannot add a keep-out to a mission: give the whole instruction again, "
                "with the keep-out, and then resume"
            )
        return assemble(text, [interjection], [])
    if aliases := aliases_for(text, names):  # a model and the scorer know no sayings
        text = spelt_out(text, aliases)
    cursor = Cursor(text, names)
    if is_chosen(cursor):
        return assemble(text, [read_description(cursor)], [])
    try:
        return _read_order(text, cursor).model_copy(update={"is_abridged": cursor.passed_over})
    except ParseError as error:
        refuse_a_time(cursor)
        may_describe = asks_which(cursor) or not isinstance(error, UnsupportedError)
        if may_describe and (found := as_a_description(cursor)):
            return assemble(text, [found], [])
        raise


def _read_order(text: str, cursor: Cursor) -> Instruction:
    if question := read_question(cursor):
        return assemble(text, with_its_looks(question) if question.afresh else [question], [])
    clauses = read_clauses(cursor)
    keep_outs = [c for clause in clauses if clause.keep_out for c in clause.constraints]
    return assemble(text, as_found(driving_order(clauses), cursor), keep_outs)


def parse_phrase(text: str, names: Names | None = None, things: bool = False) -> Phrase:
    """Read one referring phrase, such as "the chair closest to the window"."""
    cursor = Cursor(text, names)
    phrase = PhraseReader(cursor).target(joins=True, things=things)
    cursor.take(r"\.")
    if not cursor.at_end:
        raise cursor.stuck()
    return phrase


def assemble(text: str, legs: list[Constraint], keep_outs: list[Constraint]) -> Instruction:
    """Make an instruction of constraints, if a robot could carry it out."""
    if not legs:
        raise ParseError("the instruction names no destination: say where to go or stop")
    if len(legs) + len(keep_outs) > MAX_CONSTRAINTS:
        raise UnsupportedError(
            f"the instruction has more than {MAX_CONSTRAINTS} legs and keep-outs"
        )
    for keep_out in keep_outs:
        if any(_place(leg) == _place(keep_out) for leg in legs):
            raise ParseError(f'"{keep_out.text}" forbids a place that the instruction also visits')
    text = text.encode(errors="replace").decode()  # bytes that were not UTF-8 cannot be stored
    return Instruction(text=text, legs=tuple(legs), keep_outs=tuple(keep_outs))


def _place(constraint: Constraint) -> list[list[tuple[str, ...]]]:
    """What a constraint refers to, apart from its wording."""
    return sorted(
        [(p.name, *p.picks, *(f"{r.kind} {r.nth}" for r in p.relations)) for p in phrase.walk()]
        for phrase in constraint.phrases
    )
