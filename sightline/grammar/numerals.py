"""Numbers, in digits or in words: "25", "two hundred and four", "one and a half"."""

import re

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_VALUES = {word: n for n, word in enumerate(_SMALL)} | {w: 20 + 10 * n for n, w in enumerate(_TENS)}
_FRACTIONS = {"half": 0.5, "quarter": 0.25, "couple": 2.0}

_TO_99 = rf"({'|'.join(_TENS)})([ -]({'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL[::-1])}"
WHOLE = rf"[0-9]+|(a|one|two|three) hundred(( and)? ({_TO_99}))?|{_TO_99}"
NUMBER = (
    rf"(a )?(half|quarter)( of)?( an?)?|a couple( of)?|[0-9]+\.[0-9]+|({WHOLE})( and a half)?|an?"
)


def value(number: str) -> float:
    """Of a number in digits or in words."""
    whole, half, _ = number.partition(" and a half")
    total = 0.0
    for word in re.split("[ -]", whole):
        if word in _FRACTIONS:
            return _FRACTIONS[word]
        if word == "hundred":
            total = 100 * (total or 1)
        else:
            total += float(word) if word[0].isdigit() else _VALUES.get(word, 0)
    return (1.0 if whole in ("a", "an") else total) + (0.5 if half else 0.0)
