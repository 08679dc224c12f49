"""One thing that a claim still lacks."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from agent_node.objects.track import Track
from sightline.records import Doubt

Remedy = Literal["search", "tour", "close look", "clear look", "crop", "other side"]


class Need(NamedTuple):
    """It is both a look to take, and a doubt to report if it is still unmet at the end."""

    code: Doubt | None  # none if it is only worth a look, and no claim waits on it
    text: str = ""
    remedy: Remedy | None = None  # none if no more looking would help
    thing: Track | None = None


def is_settled(needs: Iterable[Need]) -> bool:
    """Whether no more looking would help."""
    return not any(need.remedy for need in needs)


def codes_of(needs: Iterable[Need]) -> tuple[Doubt, ...]:
    """A leg that has arrived is `done` if there are none."""
    return tuple(dict.fromkeys(need.code for need in needs if need.code))


def doubts_in(needs: Iterable[Need]) -> list[str]:
    """The same in words."""
    return [*dict.fromkeys(need.text for need in needs if need.code)]
