"""Who is let in, and the limits: on a real server, over a scripted robot."""

import re
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.console import BEARER, PATIENCE_S, TOKEN, client, eventually, scripted_console

from sightline_cli.console import server
from sightline_cli.console.archive import Folders
from sightline_cli.console.limits import BODY_BYTES, TooManyError

ERRAND = {"text": "Go to the sofa."}
PROXY = "https://robot.example"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    with (
        scripted_console(Folders(None, folder), url=PROXY) as console,
        client(console.address, {}) as console.stranger,
    ):
        yield console


@pytest.fixture
def console(shared):
    shared.robot.calls.clear()
    return shared


def every_route(console):
    paths = console.api.get("/openapi.json").json()["paths"]
    listed = [(verb, re.sub(r"{\w+}", "x", path)) for path in paths for verb in paths[path]]
    assert len(listed) > 15
    others = [("post", "/mcp"), ("get", "/mcp"), ("get", "/openapi.json"), ("get", "/no/such")]
    return [*listed, *others, ("post", "/"), ("post", "/static/main.js"), ("options", "/api/stop")]


def call_tool(console, name, **arguments):
    call = {"name": name, "arguments": arguments}
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}
    accept = {"accept": "application/json, text/event-stream"}
    return console.api.post("/mcp", json=body, headers=accept).json()["result"]


def raw(console, request):
    with socket.create_connection(("127.0.0.1", console.port), PATIENCE_S) as connection:
        connection.sendall(request.encode())
        return connection.recv(4096)


@pytest.mark.parametrize(
    "given",
    [
        {},
        {"headers": {"authorization": "Bearer"}},
        {"headers": {"authorization": f"Bearer {TOKEN[:-1]}"}},
        {"headers": {"authorization": f"Bearer {TOKEN}0"}},
        {"headers": {"authorization": f"Basic {TOKEN}"}},
        {"headers": {"authorization": "Bearer é".encode()}},
        {"headers": {"cookie": f"token={TOKEN}"}, "params": {"token": TOKEN}},
    ],
)
def test_every_route_needs_the_token(console, given):
    for verb, path in every_route(console):
        reply = console.stranger.request(verb, path, json=ERRAND, **given)
        assert (reply.status_code, reply.json()["code"]) == (401, "token"), path
    assert console.robot.calls == []


def test_a_socket_is_no_way_round(console):
    upgrade = (
        "Host: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
        "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
    )
    for path in ("/api/status", "/mcp"):
        assert raw(console, f"GET {path} HTTP/1.1\r\n{upgrade}").startswith(b"HTTP/1.1 401")


def test_only_the_pages_own_files_are_public(console):
    for path in ("/", "/static/main.js", "/static/plan.js", "/static/look.js"):
        reply = console.stranger.get(path)
        assert reply.status_code == 200 and TOKEN not in reply.text
        assert "frame-ancestors 'none'" in reply.headers["content-security-policy"]
    for path in ("../api/status", "../access.py", "%2e%2e/access.py", "%00"):
        reply = raw(console, f"GET /static/{path} HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert reply.startswith(b"HTTP/1.1 404"), path


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
def test_another_origin_is_refused_even_with_the_token(console, origin):
    for verb, path in every_route(console):
        reply = console.api.request(verb, path, json=ERRAND, headers={"origin": origin})
        assert (reply.status_code, reply.json()["code"]) == (403, "origin"), path
        assert not [name for name in reply.headers if name.startswith("access-control")]
    assert console.robot.calls == []


@pytest.mark.parametrize("name", ["other.example", "127.0.0.1.other.example", "[", ""])
def test_a_name_that_another_site_points_here_is_refused(console, name):
    headers = {"host": f"{name}:{console.port}", "origin": f"http://{name}:{console.port}"}
    for verb, path in [("get", "/"), *every_route(console)]:
        reply = console.api.request(verb, path, json=ERRAND, headers=headers)
        assert (reply.status_code, reply.json()["code"]) == (403, "host"), path
    assert console.robot.calls == []


def test_its_own_names_and_its_proxy_are_let_in(console):
    for headers in (
        {"origin": console.address},
        {"host": f"localhost:{console.port}", "origin": f"http://localhost:{console.port}"},
        {"host": "robot.example", "origin": PROXY},
        {"origin": PROXY},  # from a proxy that does not pass the name on
    ):
        assert console.api.get("/api/status", headers=headers).status_code == 200


def test_a_pasted_link_is_not_given_to_the_robot(console):
    link = f"{console.address}/#token={TOKEN}"
    for body in ({"text": link}, {**ERRAND, "sender": TOKEN}):
        reply = console.api.post("/api/errands", json=body)
        assert reply.status_code == 422 and TOKEN not in reply.text
    assert console.robot.calls == []


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"\xff\xfe{",
        b"[" * 20000,
        b'{"text": ""}',
        b'{"text": 5}',
        b'{"text": "Go to the \\ud800."}',
        b'{"text": "Go to the sofa.", "speed": 3}',
        b'{"text": "%s"}' % (b"a" * 2001),
    ],
    ids=range(8),
)
def test_a_bad_errand_is_refused_with_its_cause(console, body):
    reply = console.api.post(
        "/api/errands", content=body, headers={"content-type": "application/json"}
    )
    assert reply.status_code in (400, 422) and reply.json()["detail"]
    assert console.robot.calls == []


def test_a_large_body_is_refused_whether_or_not_it_gives_its_length(console):
    for path in ("/api/errands", "/api/place/changes", "/mcp"):
        for body in (b" " * (BODY_BYTES + 1), iter([b" " * 1024] * 65)):
            assert console.api.post(path, content=body).status_code == 413


def test_a_run_is_found_only_by_its_own_name(console):
    for name in ("%2e%2e", "*", "%00"):
        assert console.api.get(f"/api/runs/{name}/atlas").status_code == 404


def test_no_limit_holds_for_a_stop(monkeypatch):
    with scripted_console() as console:
        api, rates = console.api, console.desk.rates
        for rate in (rates.requests, rates.errands, rates.jobs):
            monkeypatch.setattr(rate, "_per_s", 0)
            with pytest.raises(TooManyError):
                for _ in range(1000):
                    rate.take()
        for reply in (api.get("/api/status"), api.post("/api/errands", json=ERRAND)):
            assert reply.status_code == 429 and reply.headers["retry-after"]
        assert call_tool(console, "start_errand", **ERRAND)["isError"]
        assert call_tool(console, "get_status")["isError"]
        assert console.robot.calls == []

        assert api.post("/api/stop").status_code == 200
        assert api.post("/api/stop", content=b"{" * 2 * BODY_BYTES).status_code == 200
        assert api.post("/api/pause").status_code == 200
        assert api.post("/api/errands", json={"text": "Stop!"}).status_code == 200
        assert not call_tool(console, "stop")["isError"]
        assert console.robot.calls == ["stop", "stop", "pause", "Stop!", "stop"]


def test_strangers_use_up_nobodys_allowance(console, monkeypatch):
    monkeypatch.setattr(console.desk.rates.requests, "take", lambda: pytest.fail("it was counted"))
    assert console.stranger.get("/api/status").status_code == 401


def test_a_stop_passes_sentences_that_the_robot_is_slow_to_take(console, monkeypatch):
    start, reading = console.robot.start, []

    def start_after_a_stop(text, **options):
        reading.append(text)
        eventually(lambda: "stop" in console.robot.calls)
        return start(text, **options)

    monkeypatch.setattr(console.robot, "start", start_after_a_stop)
    with ThreadPoolExecutor(8) as pool:
        slow = [pool.submit(console.api.post, "/api/errands", json=ERRAND) for _ in range(8)]
        eventually(lambda: len(reading) == 8)
        assert console.api.post("/api/errands", json=ERRAND).status_code == 429
        assert console.api.post("/api/stop").status_code == 200
    assert {one.result().status_code for one in slow} == {200}


def test_a_stop_that_is_not_confirmed_says_so(console, monkeypatch):
    monkeypatch.setattr(console.robot, "connected", False)
    reply = console.stranger.post("/api/stop", headers=BEARER)
    assert reply.status_code == 503 and "emergency stop" in reply.json()["detail"]


def test_a_request_that_is_waiting_when_the_console_ends_is_told_so():
    with ThreadPoolExecutor(1) as pool, scripted_console() as console:
        errand = console.api.post("/api/errands", json=ERRAND).json()
        follow, is_waiting = console.desk.follow, threading.Event()
        console.desk.follow = lambda *given: is_waiting.set() or follow(*given)
        lines = f"Host: localhost\r\nAuthorization: Bearer {TOKEN}\r\n\r\n"
        request = f"GET /api/errands/{errand['id']}?wait_s=60 HTTP/1.1\r\n{lines}"
        reply = pool.submit(raw, console, request)
        assert is_waiting.wait(PATIENCE_S)
    assert reply.result().startswith(b"HTTP/1.1 503")


def test_a_connection_that_brings_no_request_is_closed(console, monkeypatch):
    monkeypatch.setattr(server, "SILENT_CONNECTION_S", 0.1)
    assert raw(console, "GET /api/status HTTP/1.1\r\n") == b""
