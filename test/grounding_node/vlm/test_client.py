"""The real client against a scripted server on loopback."""

import logging
import socket
import threading
import time

import pytest
from support.looks import request, wall_view
from support.model_server import FAULTS, ModelServer, hangs, raw, refuses_key, says, status

from grounding_node.detectors.chat import ask
from grounding_node.vlm.client import ModelClient
from sightline.settings.model import ModelSettings

GOOD = {"here": "a hall", "candidates": []}
KEY = "sk-test-0123456789abcdef"
SLOW = ("hang", "drip", "drip headers")
VIEWS = [wall_view(size=(64, 48))]


class Clock:
    def __init__(self):
        self.now, self.waits = 0.0, []

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.waits.append(seconds)
        self.now += seconds


def taking(clock, seconds, behaviour):
    def slowly(handler):
        clock.now += seconds
        behaviour(handler)

    return slowly


def client_for(server, clock=None, **settings):
    clock = clock or Clock()
    model = ModelSettings(base_url=server.base_url, name="scripted", **settings)
    return ModelClient(model, clock=clock, sleep=clock.sleep)


def call(server, clock=None, **settings):
    return ask(client_for(server, clock, **settings), request(), VIEWS)


def test_a_reply_is_recorded_with_its_tokens_and_latency():
    clock = Clock()
    with ModelServer(taking(clock, 3, says(GOOD))) as server:
        reply = call(server, clock)
    assert (reply.request_id, reply.model, reply.error) == ("m-1", "scripted", "")
    assert (reply.input_tokens, reply.output_tokens, reply.latency_s) == (100, 10, 3)
    assert reply.sent_sizes == ((64, 48),)


@pytest.mark.parametrize("fault", sorted(set(FAULTS) - set(SLOW)))
def test_a_passing_fault_is_retried_and_a_lasting_one_is_named(fault):
    behaviour, cause = FAULTS[fault]
    with ModelServer(behaviour, says(GOOD), behaviour) as server:
        passing, lasting = call(server), call(server)
    assert (passing.error, passing.attempts) == ("", 2)
    assert cause in lasting.error
    assert (lasting.attempts, lasting.fatal) == (5, False)


@pytest.mark.parametrize("fault", SLOW)
def test_a_server_that_stalls_cannot_hold_a_call(fault):
    with ModelServer(FAULTS[fault][0]) as server:
        client = client_for(server, deadline_s=0.3)
        began = time.monotonic()
        reply = ask(client, request(), VIEWS)
        assert time.monotonic() - began < 5  # the server would go on for ever
    assert "timed out" in reply.error
    assert not reply.fatal


@pytest.mark.parametrize("fault", ["hang", "drip"])
def test_a_request_that_was_given_up_leaves_no_thread(fault):
    with ModelServer(FAULTS[fault][0]) as server:
        call(server, deadline_s=0.2)
        for thread in threading.enumerate():
            if thread.name == "model-request":
                thread.join(10)
                assert not thread.is_alive()


def test_a_request_that_hangs_is_given_up_and_retried(monkeypatch):
    monkeypatch.setattr("grounding_node.vlm.client.LONGEST_REQUEST", 0.01)
    with ModelServer(hangs, says(GOOD)) as server:
        reply = call(server)
    assert reply.error == ""
    assert reply.attempts >= 2


def test_the_deadline_counts_the_simulators_clock_too():
    clock = Clock()
    with ModelServer(taking(clock, 60, says(GOOD))) as server:
        reply = call(server, clock)
    assert "timed out" in reply.error
    assert reply.attempts == 1


@pytest.mark.parametrize(("seconds", "attempts", "latency_s"), [(20, 2, 40.5), (29, 1, 29)])
def test_a_slow_models_bad_reply_is_retried_only_if_another_can_come_in_time(
    seconds, attempts, latency_s
):
    clock = Clock()
    with ModelServer(taking(clock, seconds, says("I can see a room."))) as server:
        reply = call(server, clock)
    assert (reply.attempts, reply.latency_s) == (attempts, latency_s)
    assert "JSON" in reply.error


def test_a_quick_model_is_retried_after_a_slow_failure():
    clock = Clock()
    quick = taking(clock, 3, says(GOOD))
    with ModelServer(quick, taking(clock, 30, status(504)), quick) as server:
        client = client_for(server, clock)
        replies = [ask(client, request(), VIEWS) for _ in range(2)]
    assert [(reply.error, reply.attempts) for reply in replies] == [("", 1), ("", 2)]


def test_three_calls_at_the_default_deadline_end_within_three_minutes():
    assert 3 * ModelSettings().deadline_s < 180


@pytest.mark.parametrize(
    ("headers", "waits"),
    [
        ({}, [0.5, 1, 2, 4]),
        ({"Retry-After": "20"}, [20, 20, 10]),
        ({"retry-after-ms": "1500"}, [1.5, 1.5, 2, 4]),
        ({"Retry-After": "3600"}, [50]),
        ({"Retry-After": "nan"}, [0.5, 1, 2, 4]),
    ],
)
def test_waits_double_and_obey_the_server_within_the_deadline(headers, waits):
    clock = Clock()
    with ModelServer(status(429, headers=headers)) as server:
        reply = call(server, clock)
    assert clock.waits == pytest.approx(waits, rel=0.2)
    assert reply.latency_s <= 50


@pytest.mark.parametrize(
    "behaviour",
    [
        refuses_key,
        status(403),
        raw([{"error": {"code": 400, "message": "API key not valid."}}], 400),
        raw({"error": {"code": 401, "message": "No auth credentials found"}}),
    ],
)
def test_a_refused_key_fails_at_once(behaviour, monkeypatch):
    monkeypatch.setenv("MY_KEY", f" {KEY}\n")
    with ModelServer(behaviour) as server:
        reply = call(server, api_key_env="MY_KEY")
    assert server.keys == [KEY]
    assert reply.fatal
    assert "refused the key" in reply.error
    assert "check MY_KEY" in reply.error


@pytest.mark.parametrize(
    "behaviour", [refuses_key, status(500, f"bad {KEY}"), says({"here": KEY}), says(KEY)]
)
def test_a_key_that_the_server_echoes_reaches_no_record_or_log(behaviour, monkeypatch, caplog):
    monkeypatch.setenv("SIGHTLINE_API_KEY", KEY)
    with caplog.at_level(logging.DEBUG), ModelServer(behaviour) as server:
        reply = call(server, max_attempts=1)
    assert server.keys == [KEY]
    assert KEY not in reply.model_dump_json() + caplog.text


def test_another_vendors_key_is_not_sent_in_place_of_a_missing_one(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.delenv("MY_KEY", raising=False)
    with ModelServer(refuses_key) as server:
        reply = call(server, api_key_env="MY_KEY")
    assert KEY not in server.keys
    assert "set MY_KEY" in reply.error


def test_a_key_that_cannot_be_sent_is_not_quoted(monkeypatch):
    monkeypatch.setenv("SIGHTLINE_API_KEY", f"{KEY}\nmore")
    with ModelServer(says(GOOD)) as server:
        reply = call(server)
    assert reply.fatal
    assert KEY not in reply.error


@pytest.mark.parametrize(
    ("behaviour", "fatal", "cause"),
    [
        (status(404, "no such model"), True, "model.name"),
        (raw({"error": {"code": "insufficient_quota", "message": "Pay"}}, 429), True, "Pay"),
        (status(400, "too many pictures"), False, "too many pictures"),
        (raw(b"", 307, {"Location": "/elsewhere"}), True, "model.base_url"),
    ],
)
def test_a_request_that_cannot_succeed_is_not_repeated(behaviour, fatal, cause):
    with ModelServer(behaviour) as server:
        reply = call(server)
    assert (len(server.requests), reply.fatal) == (1, fatal)
    assert cause in reply.error


def test_a_closed_port_is_retried_and_named():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}/v1"
        client = ModelClient(ModelSettings(base_url=url, name="m"), sleep=Clock().sleep)
        reply = ask(client, request(), VIEWS)
    assert url in reply.error
    assert (reply.attempts, reply.fatal) == (5, False)


def test_an_address_that_cannot_be_used_is_an_error_in_the_reply():
    reply = ask(ModelClient(ModelSettings(base_url="http://[:::]/v1", name="m")), request(), VIEWS)
    assert reply.fatal
    assert "cannot set up a connection" in reply.error


def test_nothing_is_called_until_a_server_is_named():
    reply = ask(ModelClient(ModelSettings()), request(), VIEWS)
    assert (reply.fatal, reply.attempts) == (True, 0)
    assert "model.base_url" in reply.error


def test_options_that_the_server_refuses_are_given_up_for_good():
    script = (
        status(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
        status(400, "Unsupported value: 'temperature' does not support 0.2"),
        status(400, "This model does not support json_schema"),
        says(GOOD),
    )
    with ModelServer(*script) as server:
        client = client_for(server)
        replies = [ask(client, request(), VIEWS) for _ in range(2)]
    assert [(reply.error, reply.attempts) for reply in replies] == [("", 4), ("", 1)]
    assert set(server.requests[-1]) == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("behaviour", "error"),
    [
        (says(None, reasoning='{"here": "a hall"}'), ""),
        (says("", reasoning_content='Hmm.</think>{"here": "a hall"}'), ""),
        (raw({"choices": [{"message": {"content": [{"text": '{"here": "a hall"}'}]}}]}), ""),
        (says(GOOD, "length"), ""),
        (says('{"here": "\ud83d"}'), ""),
        (says(None, "length", reasoning='Maybe {"here": "a hall"}'), "cut off at model.max_tokens"),
        (says(None, refusal="No."), "refused to answer"),
        (raw({"choices": [7], "usage": "many"}), "no choices"),
        (raw([]), "no choices"),
        (raw(b"[" * 100_000), "not JSON"),
        (raw(b" " * 3_000_000), "larger than"),
    ],
)
def test_the_forms_that_servers_send(behaviour, error):
    with ModelServer(behaviour) as server:
        reply = call(server, max_attempts=1)
    assert error in reply.error if error else not reply.error
    assert reply.from_json(reply.model_dump_json()) == reply


def test_tokens_of_wasted_requests_are_counted():
    with ModelServer(says("junk"), says(GOOD)) as server:
        assert call(server).input_tokens == 200
