import io
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from sightline.errors import InputError, SightlineError
from sightline_cli import main as main_module
from sightline_cli.main import COMMANDS, main
from sightline_cli.options.settings import settings_from


def test_help_lists_every_command_and_imports_none():
    script = (
        "import sys; from sightline_cli.main import main; status = main([]); "
        "sys.exit(status or sorted({'numpy', 'pydantic', 'rclpy'} & set(sys.modules)) or 0)"
    )
    root = Path(main_module.__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert all(f"  {name} " in done.stdout for name in COMMANDS)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_its_own_help(name, capsys):
    assert main([name, "--help"]) == 0
    assert f"Usage: sightline {name} " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["replya"], "Did you mean replay?"),
        (["--fast"], "No such option"),
        (["replay"], "Missing argument"),
        (["replay", "a", "b"], "extra argument"),
        (["replay", "a", "--model"], "requires an argument"),
        (["replay", "no\nbag"], "no such bag"),
        (["sdf", ".", "--set", "way_max_m"], "NAME=VALUE"),
        (["sdf", ".", "--set", "way_max=2"], "Did you mean mission.way_max_m?"),
        (["sdf", ".", "--settings", "gone.yaml"], "gone.yaml"),
    ],
)
def test_bad_input_is_one_line_and_status_2(arguments, cause, capsys):
    assert main(arguments) == 2
    told = capsys.readouterr()
    assert told.out == "" and told.err.count("\n") == 1 and cause in told.err


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (SightlineError("it failed"), 1, "sightline: it failed\n"),
        (InputError("a\n  b"), 2, "sightline: a b\n"),
        (OSError(28, "No space left", "out.html"), 1, "sightline: out.html: No space left\n"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_a_failure_has_no_traceback(error, status, line, monkeypatch, capsys):
    def fail():
        raise error

    monkeypatch.setattr(import_module("sightline_cli.commands.parse"), "parse", fail)
    assert main(["parse"]) == status
    assert capsys.readouterr().err.lstrip() == line


def test_a_flag_wins_over_set_and_the_last_set_over_the_first():
    assignments = ["sim.seed=1", "SEED=2", "way_max_m=1", "WAY_MAX_M=2", "way_max_m:=4"]
    settings = settings_from(None, assignments, {"sim.seed": 3, "sim.noise": None})
    assert (settings.sim.seed, settings.mission.way_max_m, settings.sim.noise) == (3, 4, "typical")


def test_text_that_the_locale_lacks_is_escaped(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    monkeypatch.setattr(
        import_module("sightline_cli.commands.parse"), "parse", lambda: print("café")
    )
    assert main(["parse"]) == 0
    assert sys.stdout.buffer.getvalue() == b"caf\\xe9\n"
