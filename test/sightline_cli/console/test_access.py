"""The token, the link and the address."""

import json
import os

import pytest

from sightline.errors import InputError
from sightline_cli.console.access import TOKEN_VARIABLE, Access, find_token, token_file
from sightline_cli.console.limits import Rate, TooManyError
from sightline_cli.main import main

LONG = "a-token-that-is-long-enough"


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)


def test_a_token_is_made_once_and_only_its_owner_can_read_it():
    token = find_token()
    assert len(token) >= 32 and find_token() == token
    assert token_file().stat().st_mode & 0o077 == 0
    assert [*token_file().parent.iterdir()] == [token_file()]


def test_an_empty_file_is_no_token():
    find_token()
    token_file().write_text("\n")
    with pytest.raises(InputError, match="holds no token"):
        find_token()


def test_a_given_token_is_not_stored_or_handed_to_other_processes(monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, LONG)
    assert find_token() == LONG
    assert TOKEN_VARIABLE not in os.environ and not token_file().exists()


def test_it_is_on_loopback_unless_told_and_the_link_has_the_token_after_a_hash():
    access = Access("a&b#c")
    assert access.link == "http://127.0.0.1:8420/#token=a%26b%23c"
    assert "a&b" not in repr(access)


def test_a_token_is_found_in_a_body_as_a_link_or_json_writes_it():
    access = Access(f'"{LONG}"')
    for pasted in (access.link, access.token):
        assert access.is_given_away(json.dumps({"text": pasted}).encode())
    assert not Access("sofa").is_given_away(b"Go to the sofa.")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"token": "short", "host": "0.0.0.0"}, "could guess"),
        ({"token": "short", "url": "https://robot.example"}, "could guess"),
        ({"token": "two words"}, "no space"),
        ({"token": LONG, "host": "everywhere"}, "give an address"),
        ({"token": LONG, "url": "https://robot.example/console"}, "write it as"),
    ],
)
def test_what_is_unsafe_or_unclear_is_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        Access(**given)


def test_link_prints_the_kept_token_and_a_qr_code(capsys):
    assert main(["console", "--link", "--url", "https://robot.example"]) == 0
    printed = capsys.readouterr().out
    assert f"https://robot.example/#token={find_token()}" in printed and "█" in printed


def test_the_simulators_options_need_a_scene(capsys):
    assert main(["console", "--noise", "none"]) == 2
    assert "need --scene" in capsys.readouterr().err


def test_a_rate_allows_a_burst_and_then_refills():
    now = [0.0]
    rate = Rate("errands", per_s=2, burst=3, clock=lambda: now[0])
    for moment, allowed in ((0.0, 3), (1.0, 2), (100.0, 3)):
        now[0] = moment
        for _ in range(allowed):
            rate.take()
        with pytest.raises(TooManyError, match="too many errands"):
            rate.take()
