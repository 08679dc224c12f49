"""Finds Gazebo. `python -m sightline_sim.gazebo.install` also installs it, if there is none."""

import functools
import os
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from sightline.errors import InputError

FOLDER = ".gazebo"
LINK_SCRIPT = Path(__file__).with_name("link_process.py")
# With an older sqlite the physics and sensor plugins fail to load, and the server runs on.
PACKAGES = (
    "gz-sim=10.1",
    "gz-transport-python",
    "gz-msgs-python",
    "mesalib",
    "sqlite>=3.50",
    "python=3.11",
)
MISSING = (
    "Gazebo was not found. Install `gz sim` with the Python bindings of gz-transport and gz-msgs, "
    "or install micromamba and run `make gazebo`, which puts 3.2 GB in .gazebo/"
)

_TIME_TO_REFUSE_S = 10.0
_CHECKOUT = Path(__file__).resolve().parents[2]


@dataclass(frozen=True)
class Gazebo:
    """The `gz` command, and a Python that has its bindings. That need not be our own."""

    gz: Path
    python: Path

    def environment(self) -> dict[str, str]:
        """Ours, without the ROS wheels, whose start-up hook aborts Gazebo's embedded Python."""
        environment = dict(os.environ, _ROS_WHEELS_BOOTSTRAP_COMPLETE="1")
        prefix = self.gz.parents[1]
        if (prefix / "conda-meta").is_dir():  # do what activating it would
            for name in ("LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME", "GZ_CONFIG_PATH"):
                environment.pop(name, None)
            environment["PATH"] = f"{self.gz.parent}{os.pathsep}{environment.get('PATH', '')}"
            environment["OGRE2_RESOURCE_PATH"] = str(prefix / "lib" / "OGRE-Next")
        return environment


@functools.cache
def find_gazebo() -> Gazebo | None:
    """The one on PATH, or else the one in `.gazebo/` of the checkout or the current folder."""
    places = [None, str(_CHECKOUT / FOLDER / "bin"), str(Path.cwd() / FOLDER / "bin")]
    for gz in filter(None, (shutil.which("gz", path=place) for place in places)):
        for python in dict.fromkeys((Path(gz).with_name("python3"), Path("/usr/bin/python3"))):
            if _works(found := Gazebo(Path(gz), python)):
                return found
    return None


def require_gazebo() -> Gazebo:
    if (found := find_gazebo()) is None:
        raise InputError(MISSING)
    return found


def install() -> str:
    """Says what came of it. Having no Gazebo is not an error: its tests then say so."""
    if found := find_gazebo():
        return f"Gazebo: {found.gz}"
    if not (micromamba := shutil.which("micromamba")):
        return MISSING
    folder = _CHECKOUT / FOLDER
    print(f"About to download Gazebo, which takes 3.2 GB in {folder}.")
    print("To go without, press Ctrl-C and run `make test GAZEBO=no`.", flush=True)
    if sys.stdout.isatty():
        time.sleep(_TIME_TO_REFUSE_S)
    verb = "install" if (folder / "conda-meta").is_dir() else "create"
    channel = ("--override-channels", "--channel", "conda-forge")
    done = subprocess.run([micromamba, verb, "-y", "-q", "-p", folder, *channel, *PACKAGES])
    if done.returncode:
        return f"micromamba could not install Gazebo. If {folder} exists, remove it and try again."
    (folder / "COLCON_IGNORE").touch()
    find_gazebo.cache_clear()
    return f"Gazebo: {folder}" if find_gazebo() else f"The Gazebo in {folder} does not start."


def _works(gazebo: Gazebo) -> bool:
    """A `gz` may lack the simulator, and Gazebo Classic has a command of the same name."""
    checks = ([gazebo.python, LINK_SCRIPT, "--check"], [gazebo.gz, "sim", "--versions"])
    try:
        for check in checks:
            options = {"env": gazebo.environment(), "timeout": 120, "capture_output": True}
            subprocess.run(check, check=True, **options)  # type: ignore[call-overload]
    except (OSError, subprocess.SubprocessError):
        return False
    return True


if __name__ == "__main__":
    print(install(), file=sys.stderr)
