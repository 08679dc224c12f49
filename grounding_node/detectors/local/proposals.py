"""What a first stage gives: every box that may hold something, with a logit for each name."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sightline.geometry import Array


class Proposals(NamedTuple):
    boxes: Array  # (n, 4): centre x and y, width and height, as shares of the picture
    logits: Array  # (n, names)
    embeddings: Array | None = None  # whose products with a name's are the logits, but for a shift


class Proposer(Protocol):
    def prepare(self, names: Sequence[str]) -> None:
        """Do ahead of time whatever does not depend on the picture."""

    def propose(self, bgr: Array, names: Sequence[str], asked: Sequence[str]) -> Proposals:
        """`asked` are those of the names that the robot is looking for."""
