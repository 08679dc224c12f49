"""The `sightline` command. Command NAME is the function NAME in `commands/NAME.py`."""

import difflib
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

import typer

from sightline import __version__
from sightline.errors import InputError, SightlineError
from sightline_cli.options.groups import with_groups_spread

COMMANDS = {
    "demo": "Drive an instruction through the sample flat, score it and draw it.",
    "parse": "Show the legs and keep-outs that a sentence means.",
    "run": "Run one mission in simulation.",
    "bench": "Run every question of a set in simulation.",
    "score": "Score a run folder, a bag or a trajectory.",
    "table": "Sum up many runs as figures.",
    "atlas": "Draw many runs in one HTML page.",
    "replay": "Decide again from a recording, or ask another model about it.",
    "place": "List, draw, name and forget what a place remembers.",
    "ask": "Answer a question, or plan a route, from a place or an annotation.",
    "entry": "Write an ai_module/ folder to submit to the CMU VLN Challenge.",
    "sdf": "Write a Gazebo world, with a robot in it.",
    "look": "Try a model on a photo or a bag: draw its boxes, and place them.",
    "learn": "Add what a bag or a tour folder shows to a place.",
    "doctor": "Check a live robot, and name the fix for each failure.",
    "send": "Give a live robot an instruction, and follow it to its outcome.",
    "console": "Serve a page, an HTTP API and MCP tools, for a live or a simulated robot.",
}
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. A foreseen failure is one line on stderr."""
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # an instruction may not fit the locale
        sys.stdout.reconfigure(errors="backslashreplace")
    if arguments == ["--version"]:
        print(f"sightline {__version__}")
        return 0
    try:
        status = _app(arguments[0])(arguments, prog_name="sightline", standalone_mode=False)
        sys.stdout.flush()
    except SightlineError as error:
        return _complain(str(error), error.exit_status)
    except typer.TyperException as error:
        command = f" {arguments[0]}" if arguments[0] in COMMANDS else ""
        hint = f"See `sightline{command} --help`."
        return _complain(f"{error.format_message().rstrip('.')}. {hint}", error.exit_code)
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Keep Python's last flush from failing again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as error:
        return _complain(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    return status if isinstance(status, int) else 0


def _app(wanted: str) -> typer.Typer:
    """The commands, of which only the wanted one is imported: the rest would cost seconds."""
    if wanted not in COMMANDS and not wanted.startswith("-"):
        close = difflib.get_close_matches(wanted.lower(), COMMANDS, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"There are {', '.join(COMMANDS)}."
        raise InputError(f"no command is called {wanted!r}. {hint}")
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        help="Make a mobile robot carry out a sentence in a place it has never seen.",
        epilog="`sightline --version` prints the version.",
    )
    for name, summary in COMMANDS.items():
        app.command(name, short_help=summary)(_load(name) if name == wanted else _listed_only)
    return app


def _load(name: str) -> Callable[..., object]:
    module = f"sightline_cli.commands.{name}"
    if module not in sys.modules:
        gc.disable()  # collecting while modules load costs a sixth of a short command
        try:
            import_module(module)
        finally:
            gc.freeze()
            gc.enable()
    function: Callable[..., object] = getattr(sys.modules[module], name)
    return with_groups_spread(function)


def _listed_only() -> None:
    raise InputError("the command's name comes first. See `sightline --help`.")


def _complain(message: str, status: int) -> int:
    print("sightline:", " ".join(line.strip() for line in message.splitlines()), file=sys.stderr)
    return status
