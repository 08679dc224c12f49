import pytest
from support.scoring import phrase

from scorer.rules.label_matching import head_label

LABELS = [
    "couch",
    "night stand",
    "partition wall",
    "round table",
    "soccer ball",
    "table",
    "windows",
]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("the soccer ball near the couch", ("soccer ball",)),
        ("the sofas", ("couch",)),
        ("the black bedside table closest to the window", ("night stand",)),
        ("the folding screen", ("partition wall",)),
        ("the window", ("windows",)),
        ("the small table", ("round table", "table")),
        ("the round table", ("round table",)),
        ("the dining table", ("table",)),
        ("the piano near the couch", ()),
    ],
)
def test_head_label(text, labels):
    assert head_label(phrase(text), LABELS) == labels
