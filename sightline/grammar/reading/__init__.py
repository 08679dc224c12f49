"""A chat model's reading of a sentence that the grammar refused.

The model fills a `Form`, quoting the words that each part came from. It is trusted no further than
the sentence bears those quotes out.
"""

from sightline.grammar import ParseError, assemble
from sightline.grammar.arrivals import about_arrivals
from sightline.grammar.interjections import says_to_keep_out
from sightline.grammar.reading.checks import check, check_a_correction
from sightline.grammar.reading.filling import constraints_of
from sightline.grammar.reading.form import Form
from sightline.grammar.recall import with_its_looks
from sightline.instruction import Constraint, Instruction, Kind
from sightline.language.read_back import read_back

__all__ = ["Form", "read_form"]

_ALONE = ("not_that", "ask_again", "where", "compare")


def read_form(text: str, form: Form) -> Instruction:
    """The instruction, whose text is it in plain English, or a `ParseError`."""
    kinds = [clause.kind for clause in form.clauses]
    if kinds in (["stop"], ["pause"]):  # to stand still is safe, whatever was meant
        # A mission that was only paused would go on, with no keep-out for what was forbidden.
        kind: Kind = "pause" if kinds == ["pause"] and not says_to_keep_out(text) else "stop"
        return assemble(f"{kind.title()}.", [Constraint(kind=kind, phrases=(), text=kind)], [])
    said = constraints_of(form, text)
    legs = [one for one in said if not one.kind.startswith("avoid")]
    keep_outs = [one for one in said if one.kind.startswith("avoid")]
    if len(said) > 1 and any(
        leg.kind in (*_ALONE, "stop", "pause") or leg.from_memory for leg in legs
    ):
        raise ParseError("a stop, or a question about what is known, must be the whole sentence")
    plain = read_back(assemble(text, legs, keep_outs))
    if kinds == ["not_that"]:
        check_a_correction(text)
    else:
        check(text, form, plain)
    if len(legs) == 1 and legs[0].afresh:
        return assemble(plain, with_its_looks(legs[0]), keep_outs)
    return assemble(plain, about_arrivals(legs), keep_outs)
