"""Where a key would go, judged with no request sent. The keys are made up."""

import json

import pytest
from pydantic import TypeAdapter

from sightline.errors import InputError
from sightline.settings.keys import is_exposed, variable_for
from sightline.settings.load import StoredSettings, flatten, load_settings
from sightline.settings.model import ModelSettings

KEY = "sk-test-0123456789abcdef"
OWN = "SIGHTLINE_API_KEY"
ELSEWHERE = "http://127.0.0.1:9/v1"


@pytest.mark.parametrize(
    ("url", "variable"),
    [
        ("https://api.openai.com/v1", "OPENAI_API_KEY"),
        ("https://EU.api.openai.com:443/v1", "OPENAI_API_KEY"),
        ("http://api.openai.com/v1", OWN),
        ("https://api.openai.com.example.org/v1", OWN),
        ("https://notapi.openai.com/v1", OWN),
        ("https://example.org/api.openai.com", OWN),
        (ELSEWHERE, OWN),
    ],
)
def test_a_vendors_key_is_only_for_its_own_host(url, variable):
    assert variable_for(url) == variable


@pytest.mark.parametrize(
    ("profile", "vendor"), [("openai", "OPENAI"), ("claude", "ANTHROPIC"), ("gemini", "GEMINI")]
)
def test_a_profiles_key_does_not_follow_it_to_another_server(profile, vendor):
    own = load_settings((), {"model.profile": profile})
    assert own.model.key_variable == f"{vendor}_API_KEY"
    moved = {"model.profile": profile, "base_url": ELSEWHERE}
    assert load_settings((), moved).model.key_variable == OWN
    assert load_settings((), {"base_url": ELSEWHERE}, own).model.key_variable == OWN
    assert load_settings((), moved | {"api_key_env": "NAMED"}).model.key_variable == "NAMED"


@pytest.mark.parametrize(
    ("beside", "overrides", "kept"),
    [
        ("base_url: https://a.example/v1", {}, True),
        ("base_url: https://a.example/v1", {"base_url": "https://a.example:443/v2"}, True),
        ("base_url: https://a.example/v1", {"base_url": "http://a.example/v1"}, False),
        ("base_url: https://a.example/v1", {"base_url": ELSEWHERE}, False),
        ("profile: openai", {}, True),
        ("profile: openai", {"base_url": ELSEWHERE}, False),
        ("profile: openai", {"model.profile": "gemini"}, False),
        ("name: m", {"base_url": ELSEWHERE}, True),
    ],
)
def test_a_key_is_named_for_the_server_beside_it(tmp_path, beside, overrides, kept):
    path = tmp_path / "mine.yaml"
    names = "api_key_env: MINE, api_key_file: ./my.key, extra_headers: {x-team: red}"
    path.write_text(f"model: {{{names}, {beside}}}")
    loaded = [load_settings([path], overrides)]
    if beside.startswith("base_url"):
        loaded.append(load_settings((), overrides | {"model.profile": str(path)}))
    expected = ("MINE", "./my.key", {"x-team": "red"}) if kept else ("", "", {})
    for model in (settings.model for settings in loaded):
        assert (model.api_key_env, model.api_key_file, model.extra_headers) == expected


def test_plain_http_is_private_only_on_a_private_network():
    private = ("localhost", "127.0.0.2", "[::1]", "192.168.1.5", "100.64.0.7", "gpu", "gpu.local")
    assert not any(is_exposed(f"http://{host}:8000/v1") for host in private)
    assert all(is_exposed(f"http://{host}/v1") for host in ("example.org", "93.184.216.34"))
    assert not is_exposed("https://example.org/v1")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("extra_body", {"api_key": "hunter2"}),
        ("extra_body", {"provider": [{"headers": {"X-Goog-Api-Key": "hunter2"}}]}),
        ("extra_body", {"accessToken": "hunter2"}),
        ("extra_body", {"user": KEY}),
        ("extra_body", {"note": "in-the-environment"}),
        ("extra_headers", {"Authorization": "hunter2"}),
        ("base_url", f"https://example.org/{KEY}/v1"),
        ("base_url", "https://example.org/in-the-environment/v1"),
        ("name", KEY),
        ("api_key_file", f"./{KEY}"),
    ],
)
def test_a_key_in_a_setting_is_refused_and_not_repeated(name, value, monkeypatch):
    monkeypatch.setenv(OWN, "in-the-environment")
    with pytest.raises(InputError, match=f"model.{name} holds a key") as typed:
        load_settings((), {f"model.{name}": value if isinstance(value, str) else json.dumps(value)})
    with pytest.raises(ValueError, match="holds a key") as built:
        ModelSettings(**{name: value})
    said = f"{typed.value} {built.value}"
    assert not any(key in said for key in ("hunter2", KEY[-8:], "in-the-env"))


def test_fields_that_only_sound_like_keys_are_kept():
    body = {
        "prompt_cache_key": "robot-1",
        "eos_token": "</s>",
        "max_new_tokens": 9,
        "api_key": None,
    }
    assert load_settings((), {"extra_body": body}).model.extra_body == body


def test_a_run_that_recorded_a_key_opens_without_it():
    stored = {"model": {"api_key_env": "OPENAI_API_KEY", "extra_body": {"api_key": KEY, "n": 1}}}
    settings = TypeAdapter(StoredSettings).validate_python(stored)
    assert flatten(settings)["model.extra_body"] == {"api_key": "[key]", "n": 1}
