"""`sightline console`: a page, an HTTP API and MCP tools, for a live or a simulated robot."""

import contextlib
import dataclasses
import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sightline.errors import InputError
from sightline.runtime.installed import require_extra
from sightline.runtime.signals import caught_signals
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline_cli.options.live import Namespace, require_ros
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.options.simulation import NoiseOption, RobotOption, SeedOption, SimulationOptions
from sightline_cli.progress import say

if TYPE_CHECKING:
    from sightline_cli.console.access import Access

_EXTRA = ("fastapi", "mcp", "psutil", "segno", "uvicorn")


def console(
    scene: Annotated[
        Path | None,
        typer.Option(metavar="SCENE_DIR", help="Start a simulated robot in this scene."),
    ] = None,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any that is free.")
    ] = 8420,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other computers connect.")
    ] = "127.0.0.1",
    url: Annotated[
        str, typer.Option("--url", metavar="URL", help="Its address, behind a proxy or by a name.")
    ] = "",
    link: Annotated[
        bool, typer.Option("--link", help="Only print the link and its QR code.")
    ] = False,
    place: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The place; by default the robot's own.")
    ] = None,
    runs: Annotated[
        Path | None, typer.Option(metavar="DIR", help="The run folders; by default the robot's.")
    ] = None,
    namespace: Namespace = "",
    fast: Annotated[
        bool, typer.Option("--fast", help="Let the simulator's clock skip the waiting.")
    ] = False,
    robot: RobotOption = None,
    noise: NoiseOption = None,
    seed: SeedOption = None,
    *,
    options: SettingsOptions,
) -> None:
    """Serve a page, an HTTP API and MCP tools, until Ctrl-C.

    The token is SIGHTLINE_CONSOLE_TOKEN, or else one that is made and kept. Settings, a model and
    the simulator's options go with --scene: a live robot has its own.
    """
    require_extra("console", "the console", _EXTRA)
    from sightline_cli.console.access import Access, find_token

    simulation = SimulationOptions(robot=robot, noise=noise, graph="ros", seed=seed)
    if not scene and any((fast, robot, noise, seed, *dataclasses.astuple(options))):
        raise InputError("settings and the simulator's options need --scene: a robot has its own")
    access = Access(find_token(), host, port, url)
    if link:
        _show_link(access)
        return
    require_ros()
    from sightline_cli.console.archive import Folders
    from sightline_cli.console.server import bound, serve

    with contextlib.ExitStack() as stack:
        listener = stack.enter_context(bound(host, port))
        access = dataclasses.replace(access, port=listener.getsockname()[1])
        settings = simulation.load(options) if scene else None
        signals, simulated = stack.enter_context(caught_signals()), None
        if scene and settings:
            from sightline_sim.running.standing_robot import standing_robot

            settings = _with_folders(settings, place, runs, stack)
            place, runs = Path(settings.graph.place_dir), Path(settings.graph.runs_dir)
            simulated = stack.enter_context(standing_robot(scene, settings, namespace, fast))
            say("Starting the simulated robot. To reach it from another terminal:")
            say(f"  {_send_command(simulated.domain, namespace)}")
        folders = Folders(*(one and one.expanduser().absolute() for one in (place, runs)))
        serve(listener, access, folders, namespace, simulated, signals, lambda: _announce(access))


def _with_folders(
    settings: Settings, place: Path | None, runs: Path | None, stack: contextlib.ExitStack
) -> Settings:
    if not (kept := place or settings.graph.place_dir):
        kept = stack.enter_context(tempfile.TemporaryDirectory(prefix="sightline-place-"))
        say("What the robot learns, and what you name, is forgotten at the end: --place keeps it.")
    folders = {"graph.place_dir": kept, "graph.runs_dir": runs or settings.graph.runs_dir}
    whole = {name: os.path.abspath(os.path.expanduser(one)) for name, one in folders.items()}
    return load_settings((), whole, settings)


def _send_command(domain: int, namespace: str) -> str:
    where = f"ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST ROS_DOMAIN_ID={domain}"
    return f'{where} sightline send "Where are you?"' + f" --namespace {namespace}" * bool(
        namespace
    )


def _announce(access: "Access") -> None:
    """Anything but a terminal may be a log, which must not have the token."""
    say(f"The console is at {access.address}")
    if not (access.is_loopback or access.url.startswith("https")):
        say("Warning: anybody who can listen on this network can read the token. Put TLS in front.")
    if sys.stdout.isatty():
        _show_link(access)
    else:
        given = (
            f"--url {access.url}" if access.url else f"--host {access.host} --port {access.port}"
        )
        say(f"For its link and QR code, run: sightline console --link {given}")


def _show_link(access: "Access") -> None:
    import segno

    segno.make(access.link, micro=False).terminal(compact=True, border=2)
    print(f"Open this link. Whoever has it can drive the robot.\n  {access.link}", flush=True)
