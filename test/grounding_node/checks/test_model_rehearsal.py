"""If `doctor` passes a server, a look through it is right; and if not, its fix makes it pass."""

import contextlib
import functools
import json
import math
import re

import pytest
from support import awkward_servers as quirks
from support.awkward_servers import COUNTS_FROM_ONE, changes, pictures, refuses, size_of, takes
from support.looks import request, wanted
from support.model_server import ModelServer, hangs, raw, says, status
from support.sim_worlds import Drive, block, room, sim_settings

from grounding_node.checks.calibration_card import check_detector
from grounding_node.checks.cards import draw_cards
from grounding_node.detectors import open_detector
from grounding_node.grounder import ground
from sightline.events import Capture
from sightline.records import Crop
from sightline.settings.load import load_settings
from sightline_sim.fake_vlm.stand_in_server import StandInServer

PLACES = {"crate": (0.6, 3.0), "barrel": (-3.0, -0.8)}  # in neither the first picture nor the last
CARD = (480, 360)


@functools.cache
def scene():
    drive, views = Drive(room(*(block(name, *xy) for name, xy in PLACES.items()))), []
    for index in range(4):
        drive.send(0, 0, index * math.pi / 2).finish()
        views += drive.robot.capture(0.0, Capture("look", index, 0.0))
    return drive.stand_in, views


def detector_for(settings):
    return contextlib.closing(open_detector(settings.model, sleep=lambda _: None))


def doctor(settings, size=CARD):
    with detector_for(settings) as detector:
        return check_detector(detector, settings.model, settings.sensor.most_pictures, size)


def assert_a_look_is_right(settings):
    """With a new client, as a mission has: it knows nothing of what the doctor's learnt."""
    views = scene()[1]
    asked = request(pictures=4, candidates=tuple(map(wanted, PLACES)), anchors=(), later=())
    with detector_for(settings) as detector:
        found = ground(asked, views, detector.detect(asked, views), settings).candidates
        assert sorted(one.name for one in found) == sorted(PLACES)
        assert all(math.dist(one.lift.position[:2], PLACES[one.name]) < 0.4 for one in found)
        crops = [Crop(name="", noun="crate", image_index=f.image_index, box=f.box) for f in found]
        asked = asked.model_copy(update={"crops": tuple(crops)})
        verdicts = ground(asked, views, detector.detect(asked, views), settings).verdicts
    assert [one.fits for one in verdicts] == [one.name == "crate" for one in found]


def too_wide(body):
    return any(size_of(picture)[0] > 460 for picture in pictures(body))


def x_first(body, ask):
    """It reads a crop's box in that order too."""
    task = body["messages"][-1]["content"][-1]
    box = r'"box_2d": \[(\d+), (\d+), (\d+), (\d+)\]'
    swapped = task | {"text": re.sub(box, r'"box_2d": [\2, \1, \4, \3]', task["text"])}
    user = {"role": "user", "content": [*body["messages"][-1]["content"][:-1], swapped]}
    body = body | {"messages": [*body["messages"][:-1], user]}
    return changes("box_2d", lambda box: [box[1], box[0], box[3], box[2]])(body, ask)


SERVERS = {  # its quirks; whether it passes as it is; words that the doctor must say
    "sound": ([], True, "all 6 pictures arrived; it judged the crops rightly"),
    "one picture": ([takes(1)], True, "pictures_per_request=1"),
    "two, by a 500": ([takes(2, "only {} images are supported", 500)], True, "2 at a time"),
    "three, unexplained": ([takes(3, "Bad request.")], True, "pictures_per_request=3"),
    "413": ([takes(2, "", 413)], True, "pictures_per_request=2"),
    "small pictures": ([refuses(too_wide, "Image dimensions exceed the limit")], True, "shrunk"),
    "short context": ([quirks.has_context(4096)], True, "room for a reply"),
    "short replies": ([quirks.cuts_off(above=3)], True, "cut off"),
    "no temperature": (
        [refuses(lambda body: "temperature" in body, "`temperature` is deprecated")],
        True,
        "temperature=null",
    ),
    "no schema": (
        [refuses(lambda body: "response_format" in body, "at generation_config.response_schema")],
        True,
        "response_format=none",
    ),
    "drops, with usage": ([quirks.keeps_last(2), quirks.counts_tokens()], True, "drops pictures"),
    "drops, with none": ([quirks.keeps_last(2)], False, "only 2 of 6 pictures"),
    "drops, with a fixed usage": (
        [quirks.keeps_last(3), quirks.counts_tokens(each=0)],
        False,
        "only 3 of 6 pictures",
    ),
    "counts from one": ([COUNTS_FROM_ONE], False, "counts pictures from 1"),
    "from one, and one picture": ([takes(1), COUNTS_FROM_ONE], True, "1 at a time"),
    "from one, and x first": ([COUNTS_FROM_ONE, x_first], False, "xyxy"),
    "always picture 0": ([changes("image_index", lambda _: 0)], False, "wrong picture's number"),
    "another model": ([quirks.calls_itself("lite")], True, "answers with lite"),
    "rate limit": ([quirks.limited(41, 14)], True, "all 6 pictures arrived"),
}


@pytest.mark.parametrize("kind", SERVERS)
def test_a_pass_means_that_a_look_is_right_and_a_failures_fix_works(kind, monkeypatch):
    own, passes, words = SERVERS[kind]
    quirks.put_in_front(monkeypatch, *own)
    with StandInServer(scene()[0], sim_settings().sim, lambda _: None) as server:
        settings = server.configure(sim_settings())
        report = doctor(settings)
        assert report.ok == passes
        assert words in f"{report.finding} {report.fix}"
        if not report.ok:
            settings = load_settings(
                (), dict(re.findall(r"(model\.\w+)=(\w*)", report.fix)), settings
            )
            assert doctor(settings).ok
        assert_a_look_is_right(settings)


def test_the_request_is_as_large_as_a_missions_and_every_card_can_be_told(monkeypatch):
    bodies = quirks.put_in_front(monkeypatch)
    with StandInServer(scene()[0], sim_settings().sim, lambda _: None) as server:
        settings = server.configure(sim_settings())
        assert doctor(settings, size=None).ok
        look, crops, _ = bodies
        with detector_for(settings) as detector:
            assert check_detector(detector, settings.model, pictures=24, size=(160, 120)).ok
    assert [math.prod(size_of(one)) for one in pictures(look)] == [pytest.approx(1e6, rel=0.01)] * 6
    assert len(pictures(crops)) == 6
    assert len({card.name for card in draw_cards(24, CARD)}) == 24


@pytest.mark.parametrize(
    ("fits", "ok", "words"), [(False, False, "denied"), (True, True, "passed")]
)
def test_a_model_that_gives_one_answer_to_every_crop_is_named(fits, ok, words, monkeypatch):
    quirks.put_in_front(monkeypatch, changes("fits", lambda _: fits))
    with StandInServer(scene()[0], sim_settings().sim, lambda _: None) as server:
        report = doctor(server.configure(sim_settings()))
    assert (report.ok, f"{words} a crop" in report.finding, bool(report.fix)) == (ok, True, True)


@pytest.mark.parametrize(("kept", "boxed"), [(slice(1), 1), (slice(-1, None), 1), (slice(2), 2)])
def test_a_model_that_boxes_only_some_of_a_kind_fails(kept, boxed, monkeypatch):
    def lazy(body, ask):
        code, reply = ask(body)
        message = reply["choices"][0]["message"]
        said = json.loads(message["content"])
        found = said.get("candidates", [])
        alike = ([one for one in found if one["name"] == n] for n in {f["name"] for f in found})
        message["content"] = json.dumps(said | {"candidates": [b for a in alike for b in a[kept]]})
        return code, reply

    quirks.put_in_front(monkeypatch, lazy)
    with StandInServer(scene()[0], sim_settings().sim, lambda _: None) as server:
        report = doctor(server.configure(sim_settings()))
    assert not report.ok and f"only {boxed} of the 3 blue circles" in report.finding
    assert "every instance" in report.fix


def test_a_slow_server_passes_with_advice():
    spent = []
    with StandInServer(scene()[0], sim_settings(call_s=30).sim, spent.append) as server:
        model = server.configure(sim_settings()).model
        report = check_detector(
            open_detector(model, lambda: sum(spent)), model, pictures=6, size=CARD
        )
    assert (report.ok, report.fix) == (True, "set model.deadline_s=150")


@pytest.mark.parametrize(
    ("behaviour", "fix"),
    [
        (status(404, "no such model"), "the server lists: gemini-3.8-flash, other"),
        (status(400, "The model `gemini-2.5-flash` does not exist"), "lists: gemini-3.8-flash"),
        (status(403, "Project p has no access to model gemini-2.5-flash"), "gemini-3.8-flash"),
        (status(401), "put a key for this server in SIGHTLINE_API_KEY"),
        (raw(quirks.google_429(9, "RequestsPerDay"), 429), "wait a day"),
        (raw(quirks.google_429(900), 429), "rate limit"),
        (says({"candidates": []}), "takes pictures"),
        (hangs, "set model.deadline_s="),
    ],
)
def test_a_server_that_cannot_be_used_gets_its_own_fix(behaviour, fix):
    with ModelServer(behaviour, models=["other", "models/gemini-3.8-flash"]) as server:
        values = {"base_url": server.base_url, "model.name": "gemini-2.5-flash"}
        hurry = {"deadline_s": 0.2} if behaviour is hangs else {}
        report = doctor(load_settings((), values | hurry), size=(64, 48))
    assert not report.ok
    assert fix in report.fix
