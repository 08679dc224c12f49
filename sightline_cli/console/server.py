"""Runs the console: joins the robot, serves until a signal, and withdraws its errands."""

import asyncio
import contextlib
import gc
import resource
import socket
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from sightline.errors import SightlineError
from sightline.ros.commander import Commander
from sightline_cli.console.access import Access
from sightline_cli.console.app import application
from sightline_cli.console.archive import Folders
from sightline_cli.console.desk import Desk
from sightline_cli.console.limits import SILENT_CONNECTION_S
from sightline_cli.console.lookout import RobotLookout
from sightline_cli.ros.watching import watch

if TYPE_CHECKING:
    from sightline_sim.running.standing_robot import StandingRobot

_CALL_WAIT_S = 2.0  # for the mission node, before a call says that it is not there
_LIVE_WAIT_S, _SIMULATED_WAIT_S = 5.0, 120.0
_MOST_FILES = 65536
_TICKS_TO_A_CHECK = 5


class _Connection(H11Protocol):
    """It is closed if it brings no request, so that strangers cannot hold every socket."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._check_later()

    def connection_lost(self, exc: Exception | None) -> None:
        self._check.cancel()
        super().connection_lost(exc)

    def _check_later(self) -> None:
        self._check = self.loop.call_later(SILENT_CONNECTION_S, self._close_if_silent, self.cycle)

    def _close_if_silent(self, before: object) -> None:
        if self.cycle is before and (self.cycle is None or self.cycle.response_complete):
            self.transport.close()
        else:
            self._check_later()


class HttpServer(uvicorn.Server):
    """It logs no request."""

    def __init__(
        self, app: ASGIApp, on_ready: Callable[[], None], must_end: Callable[[], object]
    ) -> None:
        config = uvicorn.Config(
            app,
            http=_Connection,
            ws="none",
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_keep_alive=int(SILENT_CONNECTION_S),
            timeout_graceful_shutdown=1,
        )
        super().__init__(config)
        self._on_ready, self._must_end = on_ready, must_end

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            self._on_ready()

    async def on_tick(self, counter: int) -> bool:
        is_due = counter % _TICKS_TO_A_CHECK == 0
        return await super().on_tick(counter) or bool(is_due and self._must_end())


def bound(host: str, port: int) -> socket.socket:
    """It does not listen yet, so nobody is let in before the robot is ready."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.socket(family, proto=socket.IPPROTO_TCP)  # asyncio then sends without delay
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((host, port))
    except OSError as error:
        listener.close()
        raise SightlineError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    return listener


def serve(
    listener: socket.socket,
    access: Access,
    folders: Folders,
    namespace: str,
    simulated: "StandingRobot | None",
    signals: list[int],
    on_ready: Callable[[], None],
) -> None:
    _allow_more_files()
    domain, lookout, troubles = simulated and simulated.domain, RobotLookout(folders), list[str]()
    with contextlib.closing(Commander(namespace, domain, _CALL_WAIT_S)) as robot:
        watch(robot.node, lookout.take)

        def must_end() -> object:
            if simulated and (trouble := simulated.trouble(robot.node.count_publishers)):
                troubles.append(trouble)
            return signals or troubles

        def is_ready() -> bool:
            beat = lookout.beat
            return bool(robot.is_connected() and beat and not beat.problems and lookout.pose)

        deadline = time.monotonic() + (_SIMULATED_WAIT_S if simulated else _LIVE_WAIT_S)
        while not (must_end() or is_ready() or time.monotonic() > deadline):
            time.sleep(0.1)
        if not must_end():
            app = application(Desk(robot, lookout, simulated is not None), access)
            gc.freeze()  # or else each full collection would hold a stop up for a tenth of a second
            asyncio.run(HttpServer(app, on_ready, must_end).serve([listener]))
    if troubles:
        raise SightlineError(troubles[0])


def _allow_more_files() -> None:
    """The usual thousand could all be taken by open connections, and a stop needs one."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    most = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
