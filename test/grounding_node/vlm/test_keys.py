"""Made-up keys, and a scripted server on loopback."""

import base64
import json
from urllib.parse import quote

import pytest
from support.looks import request, wall_view
from support.model_server import ModelServer, raw, says, status

from grounding_node.detectors.chat import ask
from grounding_node.grounder import ground
from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.keys import hide, read_key
from grounding_node.vlm.transport import address
from sightline.settings.load import load_settings
from sightline.settings.model import ModelSettings

KEY = "tk/Zq81+mVx0Lr/77aQpW3eHd9="
VIEWS = [wall_view(size=(64, 48))]
VENDORS = {
    "OPENAI_API_KEY": "theirs-1",
    "OPENAI_ADMIN_KEY": "theirs-2",
    "OPENAI_ORG_ID": "theirs-3",
    "OPENAI_PROJECT_ID": "theirs-4",
    "OPENAI_CUSTOM_HEADERS": "X-Gateway: theirs-5\nAuthorization: Bearer theirs-6",
    "GEMINI_API_KEY": "theirs-7",
    "ANTHROPIC_API_KEY": "theirs-8",
}


def call(server, **values):
    values |= {"base_url": server.base_url, "model.name": "m", "max_attempts": 1}
    settings = load_settings((), values)
    client = ModelClient(settings.model)
    client.model_names()
    reply = ask(client, request(), VIEWS)
    return reply, ground(request(), VIEWS, reply, settings)


@pytest.mark.parametrize("profile", ["", "openai", "gemini", "claude"])
def test_another_server_gets_nothing_of_a_vendors(profile, monkeypatch):
    for name, value in (VENDORS | {"SIGHTLINE_API_KEY": KEY}).items():
        monkeypatch.setenv(name, value)
    with ModelServer(says({"here": "a hall"})) as server:
        reply, _ = call(server, **{"model.profile": profile, "extra_headers": "{X-Team: red}"})
    assert (reply.error, server.keys) == ("", [KEY])
    assert [headers["X-Team"] for headers in server.headers] == ["red", "red"]
    assert "theirs" not in json.dumps(server.headers)


def test_a_vendors_key_goes_where_the_user_names_it(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with ModelServer(says({"here": "a hall"})) as server:
        call(server, api_key_env="OPENAI_API_KEY")
    assert server.keys == [KEY]


@pytest.mark.parametrize("profile", ["openai", "gemini", "claude"])
def test_no_picture_goes_to_a_vendor_without_its_key(profile, monkeypatch):
    model = load_settings((), {"model.profile": profile}).model
    monkeypatch.delenv(model.key_variable, raising=False)
    assert read_key(model).problem.endswith(f"needs a key: set {model.key_variable}")
    assert ModelClient(model).transport is None
    monkeypatch.setenv(model.key_variable, KEY)
    assert not read_key(model).problem


def test_openai_alone_keeps_its_headers():
    for host, kept in (("api.openai.com", True), ("api.anthropic.com", False)):
        headers = {"OpenAI-Project": "p", "Host": host}
        address(headers, f"https://{host}/v1", KEY, {})
        assert ("OpenAI-Project" in headers, headers["Host"]) == (kept, host)


def test_a_redirect_takes_the_key_nowhere(monkeypatch):
    monkeypatch.setenv("SIGHTLINE_API_KEY", KEY)
    with ModelServer(says({"here": "a hall"})) as other:
        moved = raw(b"", 307, {"Location": f"{other.base_url}/chat/completions"})
        with ModelServer(moved) as server:
            assert call(server)[0].fatal
    assert not other.headers


def test_a_key_is_not_sent_over_the_internet_in_the_clear(monkeypatch):
    remote = ModelSettings(base_url="http://example.org/v1", name="m")
    monkeypatch.delenv("SIGHTLINE_API_KEY", raising=False)
    assert not read_key(remote).problem
    monkeypatch.setenv("SIGHTLINE_API_KEY", KEY)
    assert "unencrypted" in read_key(remote).problem


SPELLINGS = {
    "slashes": KEY.replace("/", "\\/"),
    "slashes, twice": KEY.replace("/", "\\\\\\/"),
    "unicode": "".join(f"\\u{ord(c):04X}" for c in KEY),
    "url": quote(KEY, safe=""),
    "url, twice": quote(quote(KEY, safe="")),
    "html": "".join(f"&#{ord(c)};" for c in KEY),
    "base64": base64.b64encode(f"Bearer {KEY}".encode()).decode(),
    "hex": KEY.encode().hex().upper(),
    "upper case": KEY.upper(),
    "cut short": KEY[3:-5],
}


@pytest.mark.parametrize("spelt", SPELLINGS.values(), ids=SPELLINGS)
def test_an_echo_is_hidden_however_it_is_spelt(spelt, monkeypatch):
    monkeypatch.setenv("SIGHTLINE_API_KEY", KEY)
    echoes = says(f'{{"here": "got {spelt}"}}'), raw(f"got {spelt}".encode(), 500)
    with ModelServer(*echoes, status(400, f"API key: got {spelt}")) as server:
        (reply, grounding), *failures = (call(server) for _ in range(3))
    assert (reply.text, grounding.here) == ('{"here": "got [key]"}', "got [key]")
    assert all("got [key]" in failed.error for failed, _ in failures)


def test_a_short_key_is_hidden_in_a_refusal_and_spoils_no_reply(monkeypatch):
    monkeypatch.setenv("SIGHTLINE_API_KEY", "hall")
    with ModelServer(status(500, "bad 'hall' here"), says({"here": "a hall"})) as server:
        assert call(server)[0].error.endswith("bad [key] here")
        assert call(server)[1].here == "a hall"


def test_hiding_leaves_json_whole():
    text = json.dumps({"here": f'"{KEY[:-1]}"', "what": "a long_ordinary_word"})
    assert json.loads(hide(text, KEY)) == {"here": '"[key]"', "what": "a long_ordinary_word"}
