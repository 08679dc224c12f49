"""The local models as a `Detector`: a request in, and a reply in a chat model's form out."""

import json
import threading
import time
from collections.abc import Sequence
from typing import Any

from grounding_node.detectors.local.finder import Finder, NamedBox
from grounding_node.detectors.local.glossary import glossary_of
from grounding_node.vlm.boxes import from_pixels
from grounding_node.vlm.crops import crop_index, view_of
from grounding_node.vlm.pictures import colour_of
from sightline.appearance import Unnamed
from sightline.errors import InputError
from sightline.records import GroundingRequest, ModelReply, ParseRequest, Wanted
from sightline.settings.model import ModelSettings
from sightline.views import View

_SCORE_DIGITS = 4
_SUREST = 0.9999  # so that a rounded score still has log odds

_Answer = tuple[dict[str, Any], list[Unnamed]]


class LocalDetector:
    problem = ""

    def __init__(self, settings: ModelSettings, finder: Finder) -> None:
        self._settings, self._finder = settings, finder
        self._busy = threading.Lock()  # a cancelled mission's call may still be running

    def detect(self, request: GroundingRequest, views: Sequence[View]) -> ModelReply:
        if request.query:
            error, name = self._settings.cannot_judge(), self._settings.name
            return ModelReply(request_id=request.id, model=name, error=error, fatal=True)
        began, views = time.monotonic(), sorted(views, key=lambda view: view.image_index)
        text, error, glossary = "", "", None
        unnamed: list[Unnamed] = []
        try:
            with self._busy:
                answer = self._name if request.crops else self._find
                fields, unnamed = answer(request, views)
                text = json.dumps(fields)
                if request.glossary is not None and self._finder.embeds:
                    models = self._settings.name, self._settings.verifier
                    glossary = glossary_of(*models, request.glossary)
        except (InputError, OSError) as problem:  # a bad picture, or a model that cannot be read
            error = str(problem)
        return ModelReply(
            request_id=request.id,
            model=self._settings.name,
            text=text,
            error=error,
            latency_s=time.monotonic() - began,
            sent_sizes=tuple((view.camera.width, view.camera.height) for view in views),
            unnamed=tuple(unnamed),
            glossary=glossary,
        )

    def parse(self, request: ParseRequest) -> ModelReply:
        error = "the local detector only looks, and cannot read a sentence"
        return ModelReply(request_id=request.id, model=self._settings.name, error=error, attempts=0)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _find(self, request: GroundingRequest, views: Sequence[View]) -> _Answer:
        later = [(step.step, wanted) for step in request.later for wanted in step.wanted]
        asked = [*request.candidates, *request.anchors, *(wanted for _, wanted in later)]
        nouns, settings = list(dict.fromkeys(wanted.noun for wanted in asked)), self._settings
        pictures = [colour_of(view) for view in views]
        crops = settings.verified_crops if nouns else settings.survey_crops
        proposals = self._finder.look(pictures, nouns, crops)
        found = self._finder.find(proposals, nouns, settings.min_score, request.survey)

        def entries(wanted: Wanted) -> list[dict[str, Any]]:
            own = (one for one in found if one.noun == wanted.noun)
            return [{"name": wanted.name, **self._place(one, views[one.picture])} for one in own]

        reply = {
            "candidates": [entry for wanted in request.candidates for entry in entries(wanted)],
            "anchors": [entry for wanted in request.anchors for entry in entries(wanted)],
            "sightings": [{"step": n, **entry} for n, wanted in later for entry in entries(wanted)],
        }
        if request.survey:
            reply["others"] = [
                {"name": one.noun, **self._place(one, views[one.picture])}
                for one in found
                if one.noun not in nouns
            ]
        return reply, [
            Unnamed(
                image_index=views[one.picture].image_index,
                box=one.box,
                objectness=round(one.objectness, _SCORE_DIGITS),
                appearance=one.appearance,
            )
            for one in proposals
            if self._finder.embeds
        ]

    def _place(self, found: NamedBox, view: View) -> dict[str, Any]:
        size = (view.camera.width, view.camera.height)
        return {
            "image_index": view.image_index,
            self._settings.box_key: from_pixels(found.box, size, self._settings),
            "score": round(min(found.score, _SUREST), _SCORE_DIGITS),
        }

    def _name(self, request: GroundingRequest, views: Sequence[View]) -> _Answer:
        said, seen = [], []
        for number, crop in enumerate(request.crops):
            picture = colour_of(view_of(crop, views))
            what, fits, share, looks = self._finder.name(picture, crop.box, crop.noun)
            score = round(min(share, 1.0), _SCORE_DIGITS)
            said.append(
                {"crop_index": crop_index(number), "what": what, "fits": fits, "score": score}
            )
            seen.append(
                Unnamed(image_index=crop.image_index, box=crop.box, objectness=0, appearance=looks)
            )
        return {"crops": said}, seen
