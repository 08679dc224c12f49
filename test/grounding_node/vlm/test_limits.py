"""Refusals in the words that servers use, and what the client does about each."""

import time
from email.utils import formatdate

import pytest
from support import awkward_servers as quirks
from support.awkward_servers import google_429, pictures
from support.looks import boxed, request, wall_view
from support.model_server import ModelServer, answers, raw, says, status

from grounding_node.detectors.chat import ask
from grounding_node.grounder import ground
from grounding_node.vlm.client import UNTOLD_WAIT_S, ModelClient
from sightline.errors import InputError
from sightline.settings import Settings
from sightline.settings.load import flatten, load_settings

GOOD = {"candidates": [boxed()]}
KEY = "sk-test-0123456789abcdef"


def client_for(server, clock=lambda: 0.0, **settings):
    values = {"base_url": server.base_url, "model.name": "m"} | settings
    return ModelClient(load_settings((), values).model, clock, lambda _: None, waits=False)


def look(client, count=1, size=(64, 48)):
    return ask(client, request(pictures=count), [wall_view(n, size, yaw=n) for n in range(count)])


def once(*script, count=1, **settings):
    with ModelServer(*script) as server:
        return look(client_for(server, **settings), count), server.requests


@pytest.mark.parametrize(
    ("behaviour", "wait"),
    [
        (raw(google_429(41), 429), 41),
        (raw({"error": {"code": 429, "details": [{"retryDelay": {"seconds": 26}}]}}), 26),
        (status(429, "Quota exceeded. " + "See the docs. " * 30 + "Please retry in 45.5s."), 45.5),
        (status(429, "Rate limit reached on tokens per min. Please try again in 1m7.5s."), 67.5),
        (status(429, "Limits: 20 per minute, 200 per day. Try again in 9s."), 9),
        (status(429, "Please retry after 20 seconds."), 20),
        (status(429, headers={"Retry-After": "30"}), 30),
        (status(503, headers={"retry-after-ms": "8000"}), 8),
        (raw({"retry_after": 12}, 429), 12),
        (
            status(
                429,
                headers={
                    "x-ratelimit-remaining-requests": "7",
                    "x-ratelimit-reset-requests": "6m0s",
                    "x-ratelimit-remaining-tokens": "0",
                    "x-ratelimit-reset-tokens": "19s",
                },
            ),
            19,
        ),
    ],
)
def test_a_rate_limit_is_handed_back_at_once_with_its_wait(behaviour, wait):
    reply, sent = once(behaviour)
    assert (reply.retry_after_s, reply.fatal, len(sent)) == (wait, False, 1)


def test_a_wait_may_be_given_as_the_date_on_which_it_ends():
    end = time.time() + 100
    for headers in ({"Retry-After": formatdate(end)}, {"X-RateLimit-Reset": f"{1000 * end:.0f}"}):
        assert 50 < once(status(429, headers=headers))[0].retry_after_s <= 100


def test_a_brief_wait_is_kept_inside_the_call_and_an_untold_one_is_guessed():
    assert once(status(429, "Please try again in 820ms."), says(GOOD))[0].error == ""
    assert once(status(429))[0].retry_after_s == UNTOLD_WAIT_S
    assert once(status(500))[0].retry_after_s == 0


@pytest.mark.parametrize(
    "behaviour",
    [
        raw(google_429(19, "GenerateRequestsPerDayPerProjectPerModel-FreeTier"), 429),
        status(429, "Rate limit reached on tokens per day (TPD). Please try again in 7m12s."),
        status(429, "Rate limit exceeded: free-models-per-day"),
    ],
)
def test_a_daily_quota_is_fatal_and_named(behaviour):
    reply, sent = once(behaviour)
    assert (reply.fatal, reply.retry_after_s, len(sent)) == (True, 0, 1)
    assert "daily quota" in reply.error


def test_a_field_that_a_model_no_longer_takes_is_not_a_retired_model():
    assert once(status(400, "This model no longer takes temperature"), says(GOOD))[0].error == ""


def test_a_403_gives_the_servers_words_without_any_part_of_the_key(monkeypatch):
    monkeypatch.setenv("SIGHTLINE_API_KEY", KEY)
    reply, _ = once(status(403, "Project p (sk-tes****cdef) does not have access to model m"))
    assert reply.fatal and "does not have access to model m" in reply.error
    assert not any(word in reply.error for word in ("sk-", "cdef", "SIGHTLINE_API_KEY"))


@pytest.mark.parametrize(
    ("code", "words", "then"),
    [
        (400, "At most 1 image(s) may be provided in one request.", 1),
        (400, "Too many images provided. This model supports up to 5 images", 5),
        (500, "this model only supports one image while more than one image requested", 3),
        (400, "request (7100 tokens) exceeds the available context size (4096 tokens)", 3),
        (429, "Request too large for m on tokens per min (TPM): Limit 6000, Requested 9000", 3),
        (413, "", 3),
    ],
)
def test_a_look_that_is_too_large_goes_in_parts_from_then_on(code, words, then):
    with ModelServer(status(code, words), says(GOOD)) as server:
        client = client_for(server)
        reply, asked = look(client, 6), len(server.requests)
        look(client, 6)
    assert [len(pictures(server.requests[n])) for n in (0, 1, asked)] == [6, then, then]
    views = [wall_view(n, (64, 48), yaw=n) for n in range(6)]
    found = ground(request(pictures=6), views, reply, Settings()).candidates
    assert [one.image_index for one in found] == list(range(0, 6, then))


def test_a_passing_fault_that_speaks_of_a_context_is_no_limit():
    reply, sent = once(status(500, "context deadline exceeded"), says(GOOD), count=4)
    assert (reply.notes, len(pictures(sent[-1]))) == ((), 4)


def test_a_refusal_that_fewer_pictures_do_not_cure_teaches_nothing():
    with ModelServer(*[status(400, "No.")] * 3, says(GOOD)) as server:
        client = client_for(server)
        assert "No." in look(client, 4).error
        assert (look(client, 4).notes, len(pictures(server.requests[-1]))) == ((), 4)


@pytest.mark.parametrize(
    ("words", "then"),
    [
        ("max_tokens: 4096 > 2048, which is the maximum allowed number of output tokens", 2048),
        ("`max_tokens` must be less than or equal to `1,024`", 1024),
        (
            "This model's maximum context length is 4096 tokens. However, you requested 5496 "
            "tokens (1400 in the messages, 4096 in the completion).",
            2496,
        ),
        ("`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 1400 `inputs` tokens", 2496),
    ],
)
def test_max_tokens_is_lowered_to_what_the_server_has_room_for(words, then):
    reply, sent = once(status(400, words), says(GOOD))
    assert (reply.error, sent[-1]["max_tokens"]) == ("", then)


def test_boxes_in_pixels_are_scaled_from_a_picture_that_had_to_be_shrunk():
    whole = says({"candidates": [boxed(box=(0, 0, 339, 452))]})
    with ModelServer(status(400, "image exceeds 5 MB maximum"), whole) as server:
        client = client_for(server, box_scale="pixels")
        reply = look(client, size=(640, 480))
    (found,) = ground(request(), [wall_view()], reply, Settings(model=client.settings)).candidates
    assert (reply.sent_sizes, found.box) == (((452, 339),), (0, 0, 640, 480))


def test_a_look_that_is_put_off_goes_on_from_the_parts_that_were_answered():
    def numbered(body):
        return {"candidates": [boxed(box=(0, 0, 500, 100 * len(server.requests)))]}

    views = [wall_view(n, (64 + 8 * n, 48), yaw=2 * n) for n in range(3)]
    with ModelServer(answers(numbered), raw(google_429(30), 429), answers(numbered)) as server:
        client = client_for(server, pictures_per_request=1)
        first, second = (ask(client, request(pictures=3), views) for _ in range(2))
    assert (first.retry_after_s, second.error, len(server.requests)) == (30, "", 4)
    assert (first.input_tokens, second.input_tokens) == (100, 200)
    assert len(ground(request(pictures=3), views, second, Settings()).candidates) == 3


def test_parts_that_would_overrun_the_deadline_are_put_off():
    with ModelServer(says(GOOD)) as server:
        client = client_for(server, lambda: 15.0 * len(server.requests), pictures_per_request=1)
        views = [wall_view(n, (64 + 8 * n, 48)) for n in range(4)]
        first, second = (ask(client, request(pictures=4), views) for _ in range(2))
    assert (first.latency_s, bool(first.retry_after_s and first.text)) == (30, True)
    assert (second.error, len(server.requests)) == ("", 4)


def test_looks_that_are_put_off_side_by_side_each_keep_their_parts():
    looks = [[wall_view(n, (width + 8 * n, 48)) for n in range(2)] for width in (64, 96)]
    with ModelServer(says(GOOD)) as server:
        client = client_for(server, lambda: 29.0 * len(server.requests), pictures_per_request=1)
        replies = [ask(client, request(pictures=2), views) for views in 2 * looks]
    assert [bool(reply.retry_after_s) for reply in replies] == [True, True, False, False]
    assert (len(server.requests), client.answered) == (4, {})


def test_the_parts_of_looks_that_are_never_asked_again_do_not_pile_up(monkeypatch):
    monkeypatch.setattr("grounding_node.vlm.client._PARTS_KEPT", 3)
    with ModelServer(says(GOOD)) as server:
        client = client_for(server, lambda: 29.0 * len(server.requests), pictures_per_request=1)
        for width in range(64, 104, 8):
            look(client, 2, (width, 48))
    assert len(client.answered) == 3


def overtaken(server, client, by, then):
    """The next request is answered as `then` says, once another call has come and gone."""

    def behave(handler):
        look(client, by)
        then(handler)

    server.script.insert(0, behave)


@pytest.mark.parametrize("words", ["temperature is not supported", "max_tokens: at most 1024"])
def test_a_refusal_that_another_call_has_already_met_is_retried_whole(words):
    with ModelServer(status(400, words), says(GOOD)) as server:
        client = client_for(server, temperature=0.2, count_pictures=False)
        overtaken(server, client, 1, status(400, words))
        reply = look(client, 4)
    assert (reply.error, [len(pictures(body)) for body in server.requests]) == ("", [4, 1, 1, 4])


def test_a_call_that_ends_late_does_not_undo_a_limit_that_another_has_learnt():
    with ModelServer(status(400, "at most 2 images"), says(GOOD)) as server:
        client = client_for(server, count_pictures=False)
        overtaken(server, client, 4, says(GOOD))
        assert (look(client, 2).error, client.fit.pictures) == ("", 2)


def test_a_sound_servers_count_of_pictures_is_measured_once():
    def counted(handler):
        reply = {"choices": [{"message": {"content": '{"candidates": []}'}}]}
        raw(quirks.counts_tokens(258)(handler.body, lambda _: (200, reply))[1])(handler)

    with ModelServer(counted) as server:
        client = client_for(server)
        assert [look(client, count).attempts for count in (4, 6, 2)] == [2, 1, 1]
        assert look(client_for(server, count_pictures=False), 4).attempts == 1
    assert server.requests[1]["max_tokens"] < 100


@pytest.mark.parametrize(
    ("replies", "found"),
    [
        ([[0, 2]], [0, 2]),  # a box in picture 0 settles it
        ([[2], [0]], [2]),
        ([[2], [2]], [1]),
        ([[3], [2]], [2]),
        ([[2], [], [], [1], []], [1]),  # the second look tells nothing, so each goes alone
    ],
)
def test_a_box_is_put_in_a_picture_only_once_the_numbering_is_known(replies, found):
    script = [says({"candidates": [boxed(image_index=n) for n in said]}) for said in replies]
    views = [wall_view(n, (64 + 8 * n, 48), yaw=2 * n) for n in range(3)]
    with ModelServer(*script) as server:
        reply = ask(client_for(server), request(pictures=3), views)
    placed = ground(request(pictures=3), views, reply, Settings()).candidates
    assert ([one.image_index for one in placed], reply.attempts) == (found, len(replies))


def test_a_model_that_counts_both_ways_gets_one_picture_at_a_time():
    reply, sent = once(says(GOOD), count=3, first_image_index=1)
    assert [len(pictures(body)) for body in sent] == [3, 1, 1, 1]
    assert "now from 0 and now from 1" in reply.notes[0]


@pytest.mark.parametrize(("answered", "told"), [("m-lite", True), ("m-2026-11-17", False)])
def test_the_model_that_answered_is_recorded(answered, told):
    reply, _ = once(raw({"model": answered, "choices": [{"message": {"content": "[]"}}]}))
    assert (reply.model, any(answered in note for note in reply.notes)) == (answered, told)


def test_temperature_can_be_left_out_and_other_fields_sent():
    extra = "{thinking: {type: adaptive}, response_format: null}"
    _, (sent,) = once(says(GOOD), temperature="none", extra_body=extra)
    assert set(sent) == {"model", "messages", "max_tokens", "thinking"}
    assert sent["thinking"] == {"type": "adaptive"}


def test_extra_fields_come_whole_from_a_file_and_cannot_replace_the_question(tmp_path):
    (tmp_path / "mine.yaml").write_text("model:\n  extra_body:\n    Options: {num_ctx: 9}\n")
    settings = load_settings([tmp_path / "mine.yaml"])
    assert settings.model.extra_body == {"Options": {"num_ctx": 9}}
    assert {load_settings((), flatten(settings))} == {settings}
    with pytest.raises(InputError, match="cannot set messages"):
        load_settings((), {"extra_body": "{messages: []}"})


@pytest.mark.parametrize("profile", ["claude", "gemini", "openai"])
def test_a_hosted_profile_sends_no_temperature(profile):
    reply, (sent,) = once(says(GOOD), **{"model.profile": profile, "api_key_env": "NO_SUCH_KEY"})
    assert (reply.error, "temperature" in sent) == ("", False)
