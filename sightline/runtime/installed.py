"""What to tell a user whose install lacks something. Only the standard library is imported."""

import re
import shlex
import sys
from collections.abc import Iterable
from importlib import metadata
from importlib.util import find_spec

from sightline.errors import InputError
from sightline.runtime.nodes import PACKAGE

_ROBOT_PAGE = "the install lines in docs/robot.md"
_ROS_MODULE = re.compile(r"rclpy|rosidl_\w+|\w+_(msgs|srvs|interfaces)")


def require_extra(extra: str, user: str, modules: Iterable[str]) -> None:
    """Raise `InputError`, with the fix, unless all of the extra's `modules` can be imported."""
    if missing := next((name for name in modules if find_spec(name) is None), None):
        raise InputError(
            f"{user} needs the {extra} extra, and {missing} is not installed: {_add_extra(extra)}"
        )


def why_missing(module: str) -> str:
    """That a library or a ROS package cannot be imported, and the fix."""
    name = module.partition(".")[0]
    if not _ROS_MODULE.fullmatch(name):
        colcon = f"build with the virtual environment's Python, as {_ROBOT_PAGE} do"
        fix = "install Sightline again" if _pip_install() else colcon
        return f"{name} is not installed for {sys.executable}: {fix}"
    if any(metadata.distributions(name="ros-rclpy")):
        fix = f"run `{_python('interfaces/build.py')}` in Sightline's source folder"
    elif find_spec("rclpy"):
        fix = f"install ros-$ROS_DISTRO-{name.replace('_', '-')} with apt"
    else:
        fix = (
            "source your ROS 2's setup.bash. If you have no ROS 2, run `make demo` in Sightline's "
            "source folder, on x86-64 Linux, and use the .venv that it makes"
        )
    return f"the ROS 2 package {name} is not installed: {fix}"


def _add_extra(extra: str) -> str:
    """The libraries are named, since an index's `sightline` is not ours and our source may be gone.

    A colcon workspace has to keep NumPy 1 and its old setuptools, which the page's lines see to.
    """
    installed = _pip_install()
    marker = re.compile(rf"""\bextra == ["']{extra}["']""")
    requirements = filter(marker.search, (installed and installed.requires) or ())
    if libraries := [one.partition(";")[0].strip() for one in requirements]:
        return f"run `{_python('-m', 'pip', 'install', *libraries)}`"
    return f'follow {_ROBOT_PAGE} again, with "./src/sightline[{extra}]"'


def _pip_install() -> metadata.Distribution | None:
    """Sightline as pip or its like installed it. colcon leaves no such mark."""
    found = metadata.distributions(name=PACKAGE)
    return next((one for one in found if one.read_text("INSTALLER")), None)


def _python(*arguments: str) -> str:
    return shlex.join([sys.executable, *arguments])
