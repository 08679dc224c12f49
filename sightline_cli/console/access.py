"""The console's token and address, and the link that holds both."""

import contextlib
import ipaddress
import json
import os
import re
import secrets
import socket
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, urlsplit

import psutil

from agent_node.recording.state_files import state_home
from sightline.errors import InputError

TOKEN_VARIABLE = "SIGHTLINE_CONSOLE_TOKEN"
_STRONG_LENGTH = 16  # a shorter token will do only while no other computer can try to guess it
_TOKEN = re.compile(r"[!-~]{1,200}")


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    host: str = "127.0.0.1"
    port: int = 8420
    url: str = ""  # where people reach it, if that is through a proxy or by a name

    def __post_init__(self) -> None:
        if not _is_address(self.host):
            raise InputError(f"--host {self.host}: give an address, such as 127.0.0.1 or 0.0.0.0")
        if self.url and not re.fullmatch(r"https?://[\w.:\[\]-]+/?", self.url):
            raise InputError(f"--url {self.url}: write it as https://NAME or https://NAME:PORT")
        if not _TOKEN.fullmatch(self.token):
            raise InputError("the console's token needs 1 to 200 ASCII characters, with no space")
        if (self.url or not self.is_loopback) and len(self.token) < _STRONG_LENGTH:
            raise InputError(
                f"other computers could guess so short a token: give {TOKEN_VARIABLE} at least "
                f"{_STRONG_LENGTH} characters, or unset it"
            )

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.host).is_loopback

    @property
    def address(self) -> str:
        """Where to point a browser."""
        if self.url:
            return self.url.rstrip("/").lower()
        host = _own_address() if ipaddress.ip_address(self.host).is_unspecified else self.host
        return f"http://[{host}]:{self.port}" if ":" in host else f"http://{host}:{self.port}"

    @property
    def link(self) -> str:
        """A browser never sends what follows the #, so no server or proxy can log it."""
        return f"{self.address}/#token={quote(self.token, safe='')}"

    def admits(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        is_same = secrets.compare_digest(given.strip().encode(), self.token.encode())
        return is_same and scheme.lower() == "bearer"

    def is_given_away(self, body: bytes) -> bool:
        """As it is, as a link has it, or as JSON does. A short one could be any sentence's word."""
        forms = (self.token, quote(self.token, safe=""), json.dumps(self.token)[1:-1])
        return len(self.token) >= _STRONG_LENGTH and any(one.encode() in body for one in forms)

    def is_own_host(self, header: str) -> bool:
        """Another site can point a name of its own at this computer, but not an address."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        own = socket.gethostname().lower()
        named = ("localhost", own, f"{own}.local", urlsplit(self.url).hostname)
        return name in named or _is_address(name)

    def is_own_origin(self, origin: str, host: str) -> bool:
        proxied = [self.address] if self.url else []
        return origin.lower() in (f"http://{host.lower()}", f"https://{host.lower()}", *proxied)


def token_file() -> Path:
    return state_home() / "console_token"


def find_token() -> str:
    """The environment's, which no child process then inherits; or else the one that is kept."""
    if given := os.environ.pop(TOKEN_VARIABLE, ""):
        return given
    path = token_file()
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:  # its owner's alone
            draft.write(secrets.token_urlsafe(24))
            draft.flush()
            with contextlib.suppress(FileExistsError):  # another console has just made one
                os.link(draft.name, path)
    if not _TOKEN.fullmatch(token := path.read_text("ascii", "replace").strip()):
        raise InputError(f"{path}: holds no token: delete it, and a new one will be made")
    return token


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return True


def _own_address() -> str:
    """That of the first network that is up. On a computer with several, --url chooses."""
    up = {name for name, link in psutil.net_if_stats().items() if link.isup}
    every = (one for name, some in psutil.net_if_addrs().items() if name in up for one in some)
    addresses = (one.address for one in every if one.family == socket.AF_INET)
    return next((one for one in addresses if not one.startswith("127.")), "127.0.0.1")
