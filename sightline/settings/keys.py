"""Which key belongs to which server, and keys in places where they would be recorded."""

import ipaddress
import os
import re
from typing import Any
from urllib.parse import urlsplit

HIDDEN = "[key]"
OPENAI_VARIABLE = "OPENAI_API_KEY"
OWN_VARIABLE = "SIGHTLINE_API_KEY"  # for any server that is not a vendor's
_VENDORS = {
    "api.openai.com": OPENAI_VARIABLE,
    "api.anthropic.com": "ANTHROPIC_API_KEY",
    "generativelanguage.googleapis.com": "GEMINI_API_KEY",
}
_PRIVATE_DOMAINS = (".localhost", ".local", ".lan", ".internal", ".home.arpa")

_SHORTEST_KEY = 12  # a shorter value in the environment is a placeholder, such as "ollama"
_KEY_SHAPE = re.compile(
    r"(?<![\w-])(?:(?:sk-|gsk_|hf_|xai-|nvapi-)[\w-]*[A-Za-z0-9]{16}|AIza[\w-]{30})[\w-]*"
    r"|\bBearer [\w.~+/=-]{8,}"
)
_SECRET_FIELD = re.compile(  # in lower case, with only its letters
    r"(api|access|auth|private|subscription)key|secret|passw|authori[sz]ation|credential|cookie"
    r"|(api|access|auth|bearer|hf|refresh|session)token$|^(key|token|auth)$"
)


def variable_for(base_url: str) -> str:
    """Where a server's key is, unless the user says. A vendor's is for its own host, over HTTPS."""
    scheme, host, _ = origin(base_url)
    owners = (name for own, name in _VENDORS.items() if f".{host}".endswith(f".{own}"))
    return next(owners, OWN_VARIABLE) if scheme == "https" else OWN_VARIABLE


def is_a_vendors(base_url: str) -> bool:
    """Whether it is a vendor's own server, which answers nobody who has no key."""
    return variable_for(base_url) != OWN_VARIABLE


def origin(base_url: str) -> tuple[str, str, int]:
    """The scheme, host and port, which together say who receives a request."""
    try:
        url = urlsplit(base_url)
        return url.scheme, url.hostname or "", url.port or (443 if url.scheme == "https" else 80)
    except ValueError:  # no request can be sent to it
        return "", base_url, 0


def is_exposed(base_url: str) -> bool:
    """Whether a request would cross the internet unencrypted."""
    scheme, host, _ = origin(base_url)
    if scheme != "http":
        return False
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        return "." in host and not host.endswith(_PRIVATE_DOMAINS)


def without_keys(value: Any, field: str = "", named: str = "") -> Any:
    """A JSON value with each key hidden. `named` is one more variable that may hold one.

    A key is known by its field's name, by a vendor's prefix, or by being in the environment.
    """
    if isinstance(value, dict):
        return {name: without_keys(one, str(name), named) for name, one in value.items()}
    if isinstance(value, list):
        return [without_keys(one, field, named) for one in value]
    if not isinstance(value, str) or not value:
        return value
    if _SECRET_FIELD.search(re.sub(r"[^a-z]", "", field.lower())):
        return HIDDEN
    for variable in (*_VENDORS.values(), OWN_VARIABLE, named):
        if len(key := os.environ.get(variable, "").strip()) >= _SHORTEST_KEY:
            value = value.replace(key, HIDDEN)
    return _KEY_SHAPE.sub(HIDDEN, value)
