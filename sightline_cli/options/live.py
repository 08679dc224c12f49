"""What the commands for a live robot share."""

from importlib.util import find_spec
from typing import Annotated

import typer

from sightline.errors import SightlineError
from sightline.runtime.installed import why_missing

Namespace = Annotated[str, typer.Option(metavar="NAME", help="The robot's ROS namespace.")]


def require_ros() -> None:
    if find_spec("rclpy") is None:
        raise SightlineError(why_missing("rclpy"))
