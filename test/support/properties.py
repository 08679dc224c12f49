"""What the property tests share: how many examples to draw, and ways to damage an input."""

import math

from hypothesis import settings
from hypothesis import strategies as st

from sightline.errors import InputError

USUAL_EXAMPLES = 100

_PIECES = [b"nan", b"-inf", b"1e308", b"9" * 30, b"\n", b",", b";", b'"', b"#", b"\0", b"\xff\xfe"]
EDITS = st.lists(
    st.tuples(
        st.integers(0, 1 << 16),
        st.sampled_from(_PIECES) | st.binary(max_size=8),
        st.sampled_from(["insert", "overwrite", "overwrite", "cut"]),
    ),
    max_size=3,
)
_ODD = [None, True, 0, -1, 2**31, 10**30, 1e308, math.nan, -math.inf, "", "x", [], [[]], [0], {}]
_GONE = object()


def examples(count, **more):
    """Settings for a test that draws `count` examples in the suite, and more in `make fuzz`."""
    return settings(max_examples=count * settings().max_examples // USUAL_EXAMPLES, **more)


def mangled(data, edits):
    for place, piece, how in edits:
        start = place % (len(data) + 1)
        gone = {"insert": 0, "overwrite": max(len(piece), 1), "cut": len(data)}[how]
        data = data[:start] + piece + data[start + gone :]
    return data


@st.composite
def altered(draw, document):
    """A JSON document with one part, at any depth, left out or replaced by something odd."""
    is_leaf = not (isinstance(document, dict | list) and document)
    if is_leaf or draw(st.integers(0, 5)) == 5:
        return draw(st.sampled_from(_ODD) | st.text(max_size=4) | st.floats())
    parts = dict(document if isinstance(document, dict) else enumerate(document))
    key = draw(st.sampled_from(list(parts)))
    parts[key] = _GONE if draw(st.integers(0, 5)) == 5 else draw(altered(parts[key]))
    kept = {key: part for key, part in parts.items() if part is not _GONE}
    return kept if isinstance(document, dict) else list(kept.values())


def refused_or(read, *arguments, naming=""):
    """What `read` gives, or None if it refuses in one line. Any other error fails the test."""
    try:
        return read(*arguments)
    except InputError as error:
        assert naming in str(error) and "\n" not in str(error)
        return None


def attempt(read, file, data):
    file.write_bytes(data)
    return refused_or(read, file, naming=file.name)
