"""Asks a chat model what a mission would, about cards: a look, a crop check and a count."""

import difflib
import math
from collections.abc import Sequence

from grounding_node.checks.cards import Card, draw_cards, draw_several
from grounding_node.checks.conventions import (
    ANOTHER_MODEL,
    MIN_OVERLAP,
    CheckResult,
    Sample,
    best_convention,
    check_convention,
)
from grounding_node.detectors.chat import ChatDetector
from grounding_node.grounder import ground
from grounding_node.vlm.boxes import BoxError, PictureSizes, four_numbers
from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.find_json import plain
from grounding_node.vlm.pictures import Size
from grounding_node.vlm.prompt import MAX_PLACES
from grounding_node.vlm.reply import box_of, entries_of, reply_fields
from sightline.pixel_boxes import overlap
from sightline.records import Crop, GroundingRequest, ModelReply, Wanted
from sightline.settings import Settings
from sightline.settings.model import ModelSettings

_ASPECT = 16 / 9  # so that at a megapixel neither side is near 1000
_LARGEST_PIXELS = 1920 * 1080
_MOST_CALLS = 3  # for one question, while a rate limit holds
_MOST_NAMES = 12
_SLOW_SHARE = 0.4  # of the deadline
_ANY_FAULT = "check model.base_url, model.name and the key, and that the model takes pictures"
_ONE_AT_A_TIME = "set model.pictures_per_request=1"
_FOR_CROPS = f"{_ONE_AT_A_TIME}, or use another model"


def rehearse(
    detector: ChatDetector, pictures: int, size: Size | None
) -> tuple[ModelReply, CheckResult]:
    """The reply to the look, and what it all came to."""
    client = detector.client
    size = size or _largest(client.settings)
    cards = draw_cards(pictures, size)
    request = _request(cards)
    reply = _ask(detector, request, cards)
    if reply.error:
        return reply, _explain(reply, client)
    checks = _check_look(request, cards, reply, client)
    if all(check.ok for check in checks):
        checks.append(_check_crops(detector, request, cards))
        checks.append(_check_several(detector, draw_several(size)))
    checks += _learnt(client)
    if client.slowest_s > _SLOW_SHARE * client.settings.deadline_s:
        finding = f"a request took {client.slowest_s:.0f} s, and a full room takes longer"
        checks.append(CheckResult(True, finding, _longer_deadline(client.settings)))
    ok = all(check.ok for check in checks)
    fixes = [check.fix for check in checks if check.fix and (ok or not check.ok)]
    return reply, CheckResult(ok, "; ".join(check.finding for check in checks), "; ".join(fixes))


def _explain(reply: ModelReply, client: ModelClient) -> CheckResult:
    """A failed call, with its fix."""
    error, settings = reply.error, client.settings
    if reply.retry_after_s:
        return CheckResult(
            False, error, "wait for the rate limit to pass, or raise it with the vendor"
        )
    fixes = {
        "refused the key": f"put a key for this server in {settings.key_variable}",
        "daily quota": "wait a day, or use a paid key or another model",
        "timed out": _longer_deadline(settings),
        "cut off at": f"set model.max_tokens={4 * settings.max_tokens}, if the context has room",
        "the connection to": "start the server, or correct model.base_url",
    }
    if fix := next((fix for words, fix in fixes.items() if words in error), ""):
        return CheckResult(False, error, fix)
    names = client.model_names() if reply.fatal or settings.name in error else []
    if names and settings.name not in names:
        nearest = difflib.get_close_matches(settings.name, names, _MOST_NAMES, cutoff=0)
        more = f", and {len(names) - len(nearest)} more" if len(names) > len(nearest) else ""
        fix = f"set model.name to one that the server lists: {', '.join(nearest)}{more}"
    elif "denied access" in error:
        fix = "give the key access to this model, or set model.name to one that it may use"
    elif "context" in error.lower():
        fix = "start the server with a context of 16384 tokens"
    return CheckResult(False, error, fix or _ANY_FAULT)


def _longer_deadline(settings: ModelSettings) -> str:
    return f"set model.deadline_s={min(3 * settings.deadline_s, 3600):g}"


def _largest(settings: ModelSettings) -> Size:
    height = math.sqrt(min(settings.picture_max_pixels, _LARGEST_PIXELS) / _ASPECT)
    return int(height * _ASPECT), int(height)


def _request(cards: Sequence[Card]) -> GroundingRequest:
    """With the notes of a long search, since they take room in the server's context too."""
    note = "An empty corridor, number {}, with grey walls, a tiled floor and a closed door."
    return GroundingRequest(
        id="cards",
        look="card",
        pictures=len(cards),
        instruction="Go to the shapes on the cards.",
        step=1,
        step_text="go to the shapes on the cards",
        candidates=tuple(Wanted(name=c.name, noun=c.name, text=f"the {c.name}") for c in cards),
        visited=tuple(note.format(number + 1) for number in range(MAX_PLACES)),
        survey=True,
    )


def _ask(detector: ChatDetector, request: GroundingRequest, cards: Sequence[Card]) -> ModelReply:
    for _ in range(_MOST_CALLS):
        reply = detector.detect(request, [card.view for card in cards])
        if not 0 < reply.retry_after_s <= detector.client.settings.max_wait_s:
            break
    return reply


def _check_look(
    request: GroundingRequest, cards: Sequence[Card], reply: ModelReply, client: ModelClient
) -> list[CheckResult]:
    said = _samples(cards, reply)
    if not said:
        fix = f"see that the model takes pictures (llama.cpp needs --mmproj); or {ANOTHER_MODEL}"
        return [CheckResult(False, f"it boxed none of the shapes on {len(cards)} cards", fix)]
    # A model makes up a box for a card that it never got, so those that fit badly are set aside.
    best = best_convention(list(said.values()), client.settings)
    seen = [
        card for card in cards if card.name in said and said[card.name].overlap(best) >= MIN_OVERLAP
    ]
    convention = check_convention(
        [said[c.name] for c in seen] or list(said.values()), client.settings
    )
    if not seen:
        return [convention]
    if len(seen) < len(cards):
        return [convention, _missing(len(seen), cards, client)]
    found = ground(request, [card.view for card in cards], reply, Settings(model=best)).candidates
    placed = [
        card
        for card in cards
        for one in found
        if (one.name, one.image_index) == (card.name, card.view.image_index)
        and overlap(one.box, card.box) >= MIN_OVERLAP
    ]
    if wrong := len(cards) - len({card.name for card in placed}):
        finding = f"it gave the wrong picture's number for {wrong} of {len(cards)} cards"
        return [convention, CheckResult(False, finding, _ONE_AT_A_TIME)]
    return [convention, CheckResult(True, f"all {len(cards)} pictures arrived")]


def _samples(cards: Sequence[Card], reply: ModelReply) -> dict[str, Sample]:
    """The first box given for each card's shape, whichever picture it is said to be in."""
    samples: dict[str, Sample] = {}
    for entry in entries_of(reply_fields(reply.text), "candidates"):
        said = plain(entry.get("name") or entry.get("label")).lower()
        for card, sent in zip(cards, reply.sent_sizes, strict=True):
            frame = PictureSizes((card.view.camera.width, card.view.camera.height), sent)
            if card.name in said:
                try:
                    samples.setdefault(
                        card.name, Sample(four_numbers(box_of(entry)), card.box, frame)
                    )
                except BoxError:
                    continue
    return samples


def _missing(seen: int, cards: Sequence[Card], client: ModelClient) -> CheckResult:
    together = min(client.fit.pictures, len(cards))
    finding = f"it found the shape in only {seen} of {len(cards)} pictures"
    if together == 1:
        return CheckResult(False, finding, ANOTHER_MODEL)
    fewer = max(seen * together // len(cards), 1)
    fix = f"set model.pictures_per_request={fewer}, or give the server a longer context"
    return CheckResult(False, f"{finding}, so the server may be dropping some", fix)


def _check_crops(
    detector: ChatDetector, request: GroundingRequest, cards: Sequence[Card]
) -> CheckResult:
    """As many crops as a mission sends, of which the second has another card's name."""
    shown = cards[: max(len(cards) // 2, 2)]
    names = [cards[0].name if place == 1 else card.name for place, card in enumerate(shown)]
    crops = tuple(
        Crop(name=name, noun=name, image_index=card.view.image_index, box=card.box)
        for name, card in zip(names, shown, strict=True)
    )
    request = request.model_copy(update={"id": "crops", "crops": crops})
    reply = _ask(detector, request, cards)
    if reply.error:
        failed = _explain(reply, detector.client)
        fix = _FOR_CROPS if failed.fix == _ANY_FAULT else failed.fix
        return CheckResult(False, f"its crop check failed: {failed.finding}", fix)
    answer = ground(request, [card.view for card in cards], reply, Settings())
    fits = [verdict.fits for verdict in answer.verdicts]
    if not all(fits[:1] + fits[2:]):
        return CheckResult(False, "it denied a crop that was rightly named", _FOR_CROPS)
    if fits[1:2] == [True]:
        advice = "a stronger model would stop at fewer lookalikes"
        return CheckResult(True, "it passed a crop that was wrongly named", advice)
    return CheckResult(True, "it judged the crops rightly")


def _check_several(detector: ChatDetector, shapes: Sequence[Card]) -> CheckResult:
    """Some models box only the plainest of a kind, and would count three chairs as one."""
    card = shapes[0]
    request = _request([card]).model_copy(update={"id": "several"})
    reply = _ask(detector, request, [card])
    if reply.error:
        failed = _explain(reply, detector.client)
        return CheckResult(False, f"its count failed: {failed.finding}", failed.fix)
    found = ground(request, [card.view], reply, Settings(model=detector.client.settings)).candidates
    boxed = sum(any(overlap(one.box, s.box) >= MIN_OVERLAP for one in found) for s in shapes)
    of_all = f"of the {len(shapes)} {card.name}s on one card"
    if boxed < len(shapes):
        fix = "use a model that boxes every instance: this one would count too few, and miss rivals"
        return CheckResult(False, f"it boxed only {boxed} {of_all}", fix)
    return CheckResult(True, f"it boxed each {of_all}")


def _learnt(client: ModelClient) -> list[CheckResult]:
    """What the client had to find out. Each mission would spend requests to find it out again."""
    settings, fit = client.settings, client.fit
    checks = {
        "numbering": (False, "set model.first_image_index=1"),
        "pictures": (True, f"set model.pictures_per_request={fit.pictures}"),
        "pixels": (True, f"set model.picture_max_pixels={fit.pixels}"),
        "max_tokens": (True, f"set model.max_tokens={client.options.max_tokens}"),
        "temperature": (True, "set model.temperature=null"),
        "reasoning_effort": (True, "set model.reasoning_effort="),
        "response_format": (True, "set model.response_format=none"),
        "model": (True, f"see whether {settings.name} is retired, or is another model's alias"),
    }
    notes = client.notes | client.options.notes
    return [CheckResult(checks[topic][0], note, checks[topic][1]) for topic, note in notes.items()]
