"""A clause, and the words round it that say when it is driven."""

from dataclasses import dataclass

from sightline.grammar import patterns
from sightline.grammar.cursor import Cursor
from sightline.grammar.places import Verb
from sightline.instruction import Constraint

DEPENDENT = {"before", "after", "toward", "while"}


@dataclass
class Clause:
    joints: set[str]  # names from `patterns.JOINTS`
    verb: Verb
    keep_out: bool
    participle: bool  # "passing the table", "via the door": it describes another leg
    constraints: list[Constraint]
    announces_list: bool = False  # "visit the following:", so that a line can be an item


def read_joints(cursor: Cursor) -> set[str]:
    """Step over what stands before a clause: connectives, which are named, and courtesies."""
    joints: set[str] = set()
    while not cursor.sees(patterns.WHEN):  # "before the meeting" is no leg
        name = next((name for name, words in patterns.JOINTS if cursor.take(words)), None)
        if name:
            joints.update(name.split())
        elif cursor.sees(patterns.VISIT) or not cursor.take(patterns.COURTESY):
            break
    return joints


def read_postscript(cursor: Cursor) -> set[str]:
    """Words after a clause that say when: "go to the sofa first"."""
    if cursor.take(rf"({patterns.ON_THE_WAY})( there)?(?! (to|back) )|beforehand"):
        return {"earlier"}
    return set(cursor.take(r"(first|last)(?= ($|[,.] |(and|then|but|before|please) ))").split())


def is_participle(word: str) -> bool:
    return word.endswith("ing") and word not in ("bring", "swing")
