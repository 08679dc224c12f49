"""Grounding DINO as the first stage. It fuses text and picture, so it always runs in PyTorch."""

from collections.abc import Sequence

import cv2
import numpy as np
import torch
import transformers

from grounding_node.detectors.local.modules import ImageHalf
from grounding_node.detectors.local.proposals import Proposals
from grounding_node.detectors.local.weights import source_of
from sightline.errors import InputError
from sightline.geometry import Array

_SHORT_PX, _MOST_LONG_PX = 800, 1333  # as it was trained, on pictures in their own proportions
# Its prompt has no room for the rivals, so they get a faint box's logit and the verifier decides.
_UNASKED_LOGIT = -3.0


class GroundingDino:
    def __init__(self, model: str, device: str) -> None:
        self._half, self._device = ImageHalf(model).to(device), device
        self._tokenizer = transformers.AutoTokenizer.from_pretrained(source_of(model))

    def prepare(self, names: Sequence[str]) -> None:
        """Nothing can be done without the picture."""

    def propose(self, bgr: Array, names: Sequence[str], asked: Sequence[str]) -> Proposals:
        if not asked:
            raise InputError("Grounding DINO boxes only the nouns that it is asked: use OWL-ViT")
        phrases = [f"{name.lower()}. " for name in asked]
        tokens = self._tokenizer("".join(phrases), return_tensors="pt", return_offsets_mapping=True)
        starts, ends = tokens.pop("offset_mapping")[0].numpy().T
        sides = bgr.shape[1::-1]
        scale = min(_SHORT_PX / min(sides), _MOST_LONG_PX / max(sides))
        size = [max(round(side * scale), 1) for side in sides]
        pixels = torch.from_numpy(cv2.dnn.blobFromImage(bgr, size=size, swapRB=True))
        with torch.inference_mode():
            normalised = self._half.normalised(pixels.to(self._device))
            found = self._half.model(pixel_values=normalised, **tokens.to(self._device))
        by_token = found.logits[0, :, : len(starts)].cpu().numpy()
        logits = np.full((len(by_token), len(names)), _UNASKED_LOGIT)
        start = 0
        for name, phrase in zip(asked, phrases, strict=True):
            own = (starts >= start) & (ends > starts) & (ends <= start + len(name))
            logits[:, names.index(name)] = by_token[:, own].max(axis=1)
            start += len(phrase)
        return Proposals(found.pred_boxes[0].cpu().numpy(), logits)
