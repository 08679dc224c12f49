"""Finds a form's quotes in the sentence, in any script."""

import re
from dataclasses import dataclass

from sightline.grammar import ParseError
from sightline.grammar.negations import folded
from sightline.grammar.reading.form import Form, FormClause, FormThing

_WORD = re.compile(r"[^\W_]+")
_SPACED = r"[0-9a-z\u00df-\u052f]"  # in other scripts, a word may be joined to the next
_BREAK = re.compile(
    r"[;:!?()\n\u060c\u3001\u3002\u2013\u2014]|[,.](?!\d)| - |\b(?:then|but|so|while|and)\b"
)


@dataclass(frozen=True)
class Span:
    start: int
    end: int

    def holds(self, at: int) -> bool:
        return self.start <= at < self.end


@dataclass(frozen=True)
class Quoted:
    """A clause, with where its words and its own things are."""

    clause: FormClause
    spans: list[Span]
    things: list[tuple[FormThing, Span]]

    @property
    def start(self) -> int:
        return max(self.spans, key=lambda span: span.end - span.start).start

    def holds(self, at: int) -> bool:
        return any(span.holds(at) for span in self.spans)


class Quotes:
    def __init__(self, text: str, form: Form) -> None:
        self.text = folded(text)
        self._taken = [False] * len(self.text)
        said = [*(clause.quotes for clause in form.clauses), form.idle]
        spans: list[list[Span]] = [[] for _ in said]
        # The longest first, since "the sofa" is also in "the sofa bed".
        every = [(quote, n) for n, quotes in enumerate(said) for quote in quotes]
        for quote, n in sorted(every, key=lambda pair: -len(pair[0])):
            if _WORD.search(quote):
                spans[n].append(self._take(quote))
        self.idle = spans.pop()
        things = {thing.id: thing for thing in form.things}
        for thing in form.things:
            self._places(thing.quote)
        self.clauses = []
        for clause, own in zip(form.clauses, spans, strict=True):
            if not own:
                raise ParseError(f"its {clause.kind} quotes nothing")
            placed = [(things[n], self._within(things[n].quote, own)) for n in clause.things]
            self.clauses.append(Quoted(clause, own, placed))

    def left_out(self) -> list[str]:
        """Each run of words that nothing quotes."""
        rest = "".join("|" if taken else c for c, taken in zip(self.text, self._taken, strict=True))
        return [" ".join(run) for part in rest.split("|") if (run := _WORD.findall(part))]

    def words(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def clause_round(self, at: int) -> Span:
        """From the punctuation or connective before that character, to the next."""
        breaks = [found.span() for found in _BREAK.finditer(self.text)]
        start = max((end for _, end in breaks if end <= at), default=0)
        return Span(start, min((s for s, _ in breaks if s > at), default=len(self.text)))

    def _take(self, quote: str) -> Span:
        """Of several places, the first that is least spoken for."""
        span = min(self._places(quote), key=lambda one: sum(self._taken[one.start : one.end]))
        self._taken[span.start : span.end] = [True] * (span.end - span.start)
        return span

    def _within(self, quote: str, spans: list[Span]) -> Span:
        places = self._places(quote)
        return next((one for one in places if any(s.holds(one.start) for s in spans)), places[0])

    def _places(self, quote: str) -> list[Span]:
        pattern = r"[\W_]*".join(map(re.escape, _WORD.findall(folded(quote)[: len(self.text) * 2])))
        found = re.finditer(rf"(?<!{_SPACED}){pattern}(?!{_SPACED})", self.text) if pattern else ()
        if not (places := [Span(*one.span()) for one in found]):
            raise ParseError(f'"{quote:.80}" is not in the sentence')
        return places
