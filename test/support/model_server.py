"""A scriptable chat-completions server on loopback.

    with ModelServer(status(500), says({"here": "a hall"})) as server:
        ...  # use server.base_url, then look at server.requests

Each request gets the next behaviour of the script, and the last one repeats. A behaviour is a
function of the request's handler.
"""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelServer:
    def __init__(self, *script, models=None):
        self.models = models  # the names that it lists, if it has a list
        self.script = list(script)
        self.requests = []  # each body, as JSON
        self.keys = []  # each bearer token
        self.headers = []  # of each request, GET included
        self.closing = threading.Event()
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.base_url = f"http://127.0.0.1:{self._http.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.owner = owner = self.server.owner
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        owner.keys.append(self.headers.get("Authorization", "").removeprefix("Bearer "))
        owner.headers.append(dict(self.headers))
        owner.requests.append(self.body)
        with contextlib.suppress(ConnectionError):  # the client may have given up
            owner.script[min(len(owner.requests), len(owner.script)) - 1](self)

    def do_GET(self):
        self.server.owner.headers.append(dict(self.headers))
        models = self.server.owner.models
        listed = raw({"object": "list", "data": [{"id": name} for name in models or ()]})
        (listed if models and self.path.endswith("/models") else status(404))(self)

    def begin(self, code, length, headers=()):
        self.send_response(code)
        for name, value in {"Content-Type": "application/json", **dict(headers)}.items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(length))
        self.end_headers()

    def log_message(self, *_):
        pass


def raw(body, code=200, headers=()):
    """Sends bytes as they are, and anything else as JSON."""
    data = body if isinstance(body, bytes) else json.dumps(body).encode()

    def behave(handler):
        handler.begin(code, len(data), headers)
        handler.wfile.write(data)

    return behave


def says(content, finish_reason="stop", **message):
    """A well-formed completion. Content that is not text, or None, is sent as JSON text."""
    if content is not None and not isinstance(content, str):
        content = json.dumps(content)
    choice = {
        "message": {"role": "assistant", "content": content, **message},
        "finish_reason": finish_reason,
    }
    return raw({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def answers(function):
    """Says what `function` makes of the request's body."""
    return lambda handler: says(function(handler.body))(handler)


def status(code, message="something went wrong", headers=()):
    return raw({"error": {"message": message}}, code, headers)


def refuses_key(handler):
    """As hosted servers do, it quotes the key back."""
    status(401, f"Incorrect API key provided: {handler.owner.keys[-1]}")(handler)


def hangs(handler):
    handler.owner.closing.wait()


def drips(handler):
    handler.begin(200, 1_000_000)
    while not handler.owner.closing.wait(0.02):
        handler.wfile.write(b" ")


def drips_headers(handler):
    handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
    while not handler.owner.closing.wait(0.02):
        handler.wfile.write(b"z")


def hangs_up(handler):
    handler.begin(200, 1000)
    handler.wfile.write(b'{"choices": [')


# Every way in which a server can fail for a while, with a word of the reason that must be given.
FAULTS = {
    "hang": (hangs, "timed out"),
    "drip": (drips, "timed out"),
    "drip headers": (drips_headers, "timed out"),
    "hang up": (hangs_up, "connection"),
    "429": (status(429), "429"),
    "500": (status(500), "500"),
    "503 page": (raw(b"<html>Down</html>", 503, {"Content-Type": "text/html"}), "503"),
    "html": (raw(b"<!doctype html><p>Log in", 200, {"Content-Type": "text/html"}), "HTML"),
    "null choices": (raw({"choices": None}), "no choices"),
    "error as 200": (raw({"error": {"message": "provider is down"}}), "provider is down"),
    "junk": (raw(b"\xff\x00{{{"), "not JSON"),
    "prose": (says("I see a lovely room."), "not JSON"),
    "null content": (says(None), "empty"),
    "wrong form": (says({"answer": 42}), "not in the form"),
    "cut off": (says('{"here": "a hall", "candidates": [{"name": "ch', "length"), "cut off"),
}
