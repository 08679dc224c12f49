"""The first stage: OWL, or whichever model the settings name."""

from collections.abc import Sequence

import numpy as np

from grounding_node.detectors.local.compiled import Network, cache_file
from grounding_node.detectors.local.proposals import Proposals, Proposer
from grounding_node.detectors.local.texts import box_texts
from sightline.errors import InputError
from sightline.geometry import Array


class Owl:
    """OWL-ViT and OWLv2. They embed the picture apart from the text, so rivals cost nothing."""

    def __init__(self, model: str, device: str, threads: int, pads: bool) -> None:
        """OWLv2 was trained on padded pictures, and OWL-ViT on stretched ones."""
        self._pads = pads
        self._network = Network(model, "OwlImage", device, threads)
        self._texts = box_texts(model)

    def prepare(self, names: Sequence[str]) -> None:
        self._texts.embed(names)

    def propose(self, bgr: Array, names: Sequence[str], asked: Sequence[str]) -> Proposals:
        shown = self._network.padded(bgr) if self._pads else bgr
        boxes, embeddings, shift, scale = self._network(shown)
        boxes = boxes * np.tile(np.divide(shown.shape[1::-1], bgr.shape[1::-1]), 2).astype("f4")
        logits = (embeddings @ self._texts.embed(names).T + shift) * scale
        return Proposals(boxes, np.asarray(logits), embeddings * scale)


def open_proposer(model: str, device: str, threads: int) -> Proposer:
    kind = _model_type(model)
    if kind in ("owlvit", "owlv2"):
        return Owl(model, device, threads, pads=kind == "owlv2")
    if kind in ("grounding-dino", "mm-grounding-dino"):
        from grounding_node.detectors.local.grounding_dino import GroundingDino

        return GroundingDino(model, device)
    raise InputError(f"it is a {kind} model, and not OWL-ViT, OWLv2 or Grounding DINO")


def _model_type(model: str) -> str:
    """Kept on disk, so that a robot with no network need not ask Hugging Face."""
    path = cache_file(model, ".type")
    if not (path.exists() and path.stat().st_size):
        from grounding_node.detectors.local.modules import model_type

        path.write_text(model_type(model), encoding="utf-8")
    return path.read_text(encoding="utf-8")
