"""ROS parameters as a source of settings. A setting's dotted name is its parameter's name."""

import json
from collections.abc import Collection

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node

from sightline.settings import Settings
from sightline.settings.load import flatten, load_settings
from sightline.settings.names import FIELDS

FILES = "settings"  # YAML files, separated by commas; the other parameters win over them
_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides.")


def read_settings(node: Node, own: Collection[str]) -> Settings:
    """From a node that declares its overrides. `own` names parameters that are not settings."""
    given = {
        name: parameter.value
        for name, parameter in node.get_parameters_by_prefix("").items()
        if name not in own and not name.startswith(_ROS_OWN)
    }
    for name in given:
        node.undeclare_parameter(name)
    files = given.pop(FILES, "")
    paths = files.split(",") if isinstance(files, str) else files
    settings = load_settings([path.strip() for path in paths if path.strip()], given)
    _show(node, settings)
    return settings


def text_parameter(node: Node, name: str, default: str = "") -> str:
    return str(node.get_parameter(name).value) if node.has_parameter(name) else default


def _show(node: Node, settings: Settings) -> None:
    """Read-only, so that `ros2 param set` is refused and not ignored."""
    for name, value in flatten(settings).items():
        if not isinstance(value, bool | int | float | str):
            value = json.dumps(value)
        about = ParameterDescriptor(description=FIELDS[name].description or "", read_only=True)
        node.declare_parameter(name, value, about, ignore_override=True)
