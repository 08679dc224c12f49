"""Reading the key, and hiding it in whatever a server says."""

import base64
import functools
import html
import os
import re
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from sightline.formats.text_files import read_text
from sightline.settings.keys import HIDDEN, is_a_vendors, is_exposed, origin
from sightline.settings.model import ModelSettings

_SHORTEST = 8  # a shorter key is most often a placeholder, and a part of ordinary words
_TELLING = 12  # so many of its characters in a row are taken for the key
_MOST_ESCAPINGS = 3  # each gateway on the way may add one
_WORD = re.compile(rf'(?:\\[^\s"]|[^\s"\\]){{{_SHORTEST},}}')  # JSON stays whole without it
_ESCAPE = re.compile(r"\\+(?:(?:u00|x)([0-9a-fA-F]{2}))?")


class ApiKey(NamedTuple):
    value: str  # empty if there is none, which a server of one's own may not need
    advice: str  # for a server that refuses it
    problem: str  # why it cannot be sent, if so

    def __repr__(self) -> str:
        return HIDDEN


def read_key(settings: ModelSettings) -> ApiKey:
    source = settings.key_variable
    key = os.environ.get(source, "").strip()
    advice = f"{'check' if key else 'set'} {source}"
    if settings.api_key_file and not key:
        source, path = settings.api_key_file, Path(settings.api_key_file).expanduser()
        key = read_text(path, 1).strip() if path.exists() else ""
        advice += f", or {'check' if key else 'put the key in'} {source}"
    problem = ""
    if not (key.isascii() and key.isprintable()):
        problem = f"{source} holds characters that no key has"
    elif not key and is_a_vendors(settings.base_url):
        problem = f"{origin(settings.base_url)[1]} needs a key: {advice}"
    elif key and is_exposed(settings.base_url):
        problem = (
            f"the key in {source} would go to {settings.base_url} unencrypted: use https://, "
            "the server's private IP address, or a tunnel to localhost"
        )
    return ApiKey(key, advice, problem)


def hide(text: str, key: str) -> str:
    """Without any word that holds a telling part of the key, however that is escaped."""
    if len(key) < _SHORTEST:
        return text
    size = min(len(key), _TELLING)
    parts = _parts(key, size)

    def shown(word: re.Match[str]) -> str:
        bare = _unescaped(word[0])
        return word[0] if parts.isdisjoint(_runs(bare, size)) else HIDDEN

    return _WORD.sub(shown, text.replace(key, HIDDEN))


def hide_in_refusal(said: str, key: str) -> str:
    """A refusal may quote the key with its middle starred out, so either end gives a word away."""
    if not key:
        return said
    ends = f"{re.escape(key[:6])}|{re.escape(key[-4:])}"
    telling = re.compile(ends if len(key) >= _SHORTEST else rf"(?<!\w){re.escape(key)}(?!\w)")
    return " ".join(HIDDEN if telling.search(word) else word for word in hide(said, key).split())


@functools.lru_cache(maxsize=1)
def _parts(key: str, size: int) -> frozenset[str]:
    """Base64 spells a text in three ways, by how many bytes come before it."""
    data = key.encode()
    spellings = [key, data.hex(), *(base64.b64encode(data[at:]).decode() for at in range(3))]
    return frozenset(run for one in spellings for run in _runs(_unescaped(one), size))


def _runs(text: str, size: int) -> set[str]:
    return {text[at : at + size] for at in range(len(text) - size + 1)}


def _unescaped(word: str) -> str:
    """In lower case, without the escapes of JSON, Python, URLs and HTML."""
    for _ in range(_MOST_ESCAPINGS):
        word = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else "", word)
        word = html.unescape(unquote(word))
    return word.lower()
