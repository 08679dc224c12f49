"""Splits a sentence into words, and steps through them by pattern."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Sequence
from functools import cache
from itertools import accumulate

from sightline.grammar.errors import ParseError, UnsupportedError
from sightline.grammar.names import Names
from sightline.grammar.words import FUNCTION_WORDS

MAX_CHARACTERS = 2000

_TOKEN = re.compile(
    r"""
    (?P<item>   (?<!\S) (?: step\ ?\d\d?\b[.):]? | \(?[a-h]\) )
              | ^[ \t]* (?: [-*\u2022](?=\s) | \d\d?[.)](?!\d) |
                          \d\d?(?=\ [^\W\d])(?!\ (?:c?m|ft|met|feet|foot|step|pace)(?:\b|[res])) ) )
  | (?P<then>   -+> | => | \u2192 )
  | (?P<word>   [^\W_]+ (?: (?: ['-] | (?<=\d)\.(?=\d) ) [^\W_]+ )* )
  | (?P<stop>   [.!?;] )
  | (?P<line>   \n )
  | (?P<pause>  [,:()\u2013\u2014-] )
  | (?P<other>  [^\s"'`\u201c\u201d] )
    """,
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)
_NUMBERED = re.compile(r"(?<!\S)\(?([0-9]{1,2})[.):](?![0-9])")
_MARKS = {"item": ".", "then": "then", "stop": ".", "line": ".", "pause": ","}
_MOST_QUOTED = 12  # words in an error
_CLAUSE_ENDS = {",", ".", "and", "then", "please"}
_ARTICLES = {"the", "a", "an"}
_RUNS_ON = FUNCTION_WORDS - {"it", "them", "there", "before", "after", "once", "when", "while"}
_SPELLINGS = {
    "&": "and",
    "thru": "through",
    "towards": "toward",
    "inbetween": "between",
    "teh": "the",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "4th": "fourth",
    "5th": "fifth",
}


class Cursor:
    """A position among lower-case words. Punctuation is the words "," and ".".

    A pattern is a regular expression over words with single spaces between them. It must end where
    a word does.
    """

    def __init__(self, text: str, names: Names | None = None) -> None:
        """With no `names`, nobody knows what the place has, and any words are read as a noun."""
        if len(text) > MAX_CHARACTERS:
            raise UnsupportedError(
                f"the instruction has {len(text)} characters, and the limit is {MAX_CHARACTERS}"
            )
        self.names, self._text = names, _clean(text)
        self.words: list[str] = []
        self._spans: list[tuple[int, int]] = []
        for token in _tokens(self._text):
            word = _MARKS.get(token.lastgroup or "") or token[0].lower()
            self.words.append(_SPELLINGS.get(word, word))
            self._spans.append(token.span())
        if not any(word[0].isalnum() for word in self.words):
            raise UnsupportedError("the instruction is empty")
        self._line = "".join(f"{word} " for word in self.words)
        self._starts = [0, *accumulate(len(word) + 1 for word in self.words)]
        self.at = 0
        self.passed_over = False  # whether some words were taken back, or were only hints

    @property
    def at_end(self) -> bool:
        return self.at == len(self.words)

    @property
    def word(self) -> str:
        return "" if self.at_end else self.words[self.at]

    def sees(self, pattern: str) -> bool:
        return _compile(pattern).match(self._line, self._starts[self.at]) is not None

    def take(self, pattern: str) -> str:
        """Step over the pattern and return its words, or return "" and stay."""
        match = _compile(pattern).match(self._line, self._starts[self.at])
        if match is None:
            return ""
        self.at = bisect_left(self._starts, match.end())
        return match[0].rstrip()

    def said(self, start: int, end: int | None = None) -> str:
        """The words from `start` up to here, as they were typed."""
        last = min(self.at if end is None else end, len(self.words)) - 1
        if last < start:
            return ""
        return " ".join(self._text[self._spans[start][0] : self._spans[last][1]].split())

    def with_words(self, changes: Sequence[tuple[int, int, str]]) -> str:
        """The sentence, with other words for those from each start to each end, in order."""
        text = self._text
        for start, end, words in reversed(changes):
            text = text[: self._spans[start][0]] + words + text[self._spans[end - 1][1] :]
        return text

    def mark_before(self, start: int) -> str:
        """The punctuation before that word, as it was typed. A line break is ""."""
        return self.said(start - 1, start) if start and self.words[start - 1] in ",." else ""

    def clause(self) -> str:
        """The words from here to the next punctuation or connective, as they were typed."""
        ends = (i for i in range(self.at + 1, len(self.words)) if self.words[i] in _CLAUSE_ENDS)
        return self.said(self.at, min(next(ends, len(self.words)), self.at + _MOST_QUOTED))

    def stuck(self, why: str = "", start: int | None = None) -> ParseError:
        """The error for the words from `start`, or from here, that could not be read."""
        start = self.at if start is None else start
        rest = self.said(start, start + _MOST_QUOTED).rstrip(".,")
        if not rest:
            return ParseError(f'the instruction ends early, at "{self.said(max(start - 4, 0))}"')
        return ParseError(f'cannot read "{rest}"' + (f": {why}" if why else ""))


def _tokens(text: str) -> list[re.Match[str]]:
    """A line break ends a sentence, unless the words beside it show that the line was wrapped."""
    tokens = list(_TOKEN.finditer(_mark_list_numbers(text)))
    spelt = ["", *(token[0].lower() for token in tokens), ""]
    return [
        token
        for token, before, after in zip(tokens, spelt, spelt[2:], strict=False)
        if token.lastgroup != "line" or not (before in _RUNS_ON or after in _RUNS_ON - _ARTICLES)
    ]


def _mark_list_numbers(text: str) -> str:
    """Make full stops of "1." and "2.", but only in a list: "go to room 2." keeps its number."""
    expected = 1
    for number in _NUMBERED.finditer(text):
        opens = not text[: number.start()].rstrip(" ")[-1:].isalnum()
        if int(number[1]) == expected and (opens or expected > 1):
            text = text[: number.start()] + ".".ljust(len(number[0])) + text[number.end() :]
            expected += 1
    return text


def _clean(text: str) -> str:
    """Undo what editors and chat programs do: curly apostrophes, wide letters, unseen marks."""
    text = unicodedata.normalize("NFKC", re.sub("[\u2018\u2019\u02bc\u00b4]", "'", text))
    text = re.sub(r"\b([Tt])\.([Vv])\b\.?", r"\1\2", text)
    text = re.sub(r"(?i)\b(left|right|top|bottom|upper)[ -](?=most\b)", r"\1", text)
    text = re.sub(r"(?i)\b(second|third|fourth|fifth)-(?=\w+(est|most)\b)", r"\1 ", text)
    text = re.sub(r"(?i)\b(the|to) (?=\1\b)", "", text)
    text = re.sub(r"(?i)^(turn)(around)\b", r"\1 \2", text)
    text = re.sub(r"(?i)(?<=\w )no\. ?(?=\d)", "number ", text)
    return "".join(c for c in text if c.isspace() or not unicodedata.category(c).startswith("C"))


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern}) ")
