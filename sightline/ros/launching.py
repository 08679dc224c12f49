"""What the launch files share. It needs none of the nodes' libraries."""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, ExecuteProcess, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import ExecutableInPackage

from sightline.errors import InputError
from sightline.runtime.nodes import DDS_PROFILE_VARIABLES, PACKAGE, WIFI_PROFILE, NodeSpec

# Each launch argument, the parameter that it sets, and its description.
SHORTHANDS = {
    "settings": ("settings", "YAML files of settings, separated by commas."),
    "camera": ("camera.profile", "A profile in config/cameras, or the path of your own."),
    "model": ("model.profile", "A profile in config/models, or the path of your own."),
    "base_url": ("model.base_url", "The model's OpenAI-compatible server."),
    "model_name": ("model.name", "The model's name on that server."),
    "dry_run": ("mission.dry_run", "true shows the first way point, and sends none."),
    "runs_dir": ("graph.runs_dir", "Where each mission's run folder goes."),
    "place": ("graph.place_dir", "A folder that keeps the map, things and names."),
    "robot": ("robot.kind", "rgbd or panorama."),
    "noise": ("sim.noise", "typical, none, harsh, field or person."),
    "seed": ("sim.seed", "Seeds the simulator's errors."),
}
COMMON = ("settings", "model", "base_url", "model_name", "dry_run", "runs_dir", "place")
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The options of `sightline console` that are launch arguments too, each after `console_`.
_CONSOLE = {
    "host": "The address that it listens on. 0.0.0.0 lets other computers connect.",
    "port": "The console's port.",
    "url": "The console's address, behind a proxy or by a name.",
}


def config_file(name: str) -> str:
    return f"{get_package_share_directory(PACKAGE)}/config/{name}"


def declare(*shorthands: str) -> list[Any]:
    """These arguments and the common ones."""
    return [
        *declare_only(*shorthands, *COMMON),
        argument("namespace", "", "The robot's namespace."),
        argument("rviz", "false", "Open RViz with Sightline's layout."),
    ]


def declare_only(*shorthands: str) -> list[Any]:
    """One that is left empty leaves its setting alone."""
    return [argument(name, "", SHORTHANDS[name][1]) for name in shorthands]


def declare_for_a_robot() -> list[Any]:
    clock = argument("use_sim_time", "false", "Follow /clock.")
    return [*declare("camera"), clock, *declare_console()]


def declare_console() -> list[Any]:
    options = (argument(f"console_{name}", "", about) for name, about in _CONSOLE.items())
    return [argument("console", "false", "Serve the page, the HTTP API and MCP."), *options]


def argument(name: str, default: str, description: str) -> Any:
    return DeclareLaunchArgument(name, default_value=default, description=description)


def is_true(context: Any, name: str) -> bool:
    return context.launch_configurations.get(name, "").lower() in ("true", "1", "yes", "on")


def given_settings(context: Any) -> dict[str, str]:
    """From the shorthands, and from any argument with a dotted name: `mission.way_max_m:=2`."""
    given = context.launch_configurations
    values = {setting: given[name] for name, (setting, _) in SHORTHANDS.items() if given.get(name)}
    return values | {name: value for name, value in given.items() if "." in name}


def nodes(
    context: Any, specs: Sequence[NodeSpec], values: Mapping[str, str], sim_time: bool
) -> list[Any]:
    """A node that dies is started again, unless it exited because of bad settings."""
    # Pass every value as text, for the node to convert: launch would guess its type.
    text = {name: ParameterValue(value, value_type=str) for name, value in values.items()}
    return [
        Node(
            package=PACKAGE,
            executable=spec.name,
            namespace=context.launch_configurations.get("namespace") or None,
            parameters=[text | {"use_sim_time": sim_time and spec.needs_clock}],
            additional_env=_ONE_THREAD,
            output="screen",
            respawn=True,
            respawn_delay=1.0,
            on_exit=_stop_on_bad_input,
        )
        for spec in specs
    ]


def on_a_robot(context: Any, specs: Sequence[NodeSpec]) -> list[Any]:
    sim_time = is_true(context, "use_sim_time")
    own = nodes(context, specs, given_settings(context), sim_time)
    return own + console(context) + rviz(context, sim_time)


def for_a_lossy_link() -> list[Any]:
    """Put this before the nodes. A profile of the user's own is left in force."""
    if any(map(os.environ.get, DDS_PROFILE_VARIABLES)):
        return []
    return [SetEnvironmentVariable(DDS_PROFILE_VARIABLES[0], config_file(WIFI_PROFILE))]


def console(context: Any) -> list[Any]:
    """It finds the place and the runs by itself. Its output is no terminal, so it has no token."""
    if not is_true(context, "console"):
        return []
    given = context.launch_configurations
    options = {name: given.get(f"console_{name}") for name in _CONSOLE}
    options["namespace"] = given.get("namespace")
    flags = [f"--{name}={value}" for name, value in options.items() if value]
    return [
        ExecuteProcess(
            cmd=[ExecutableInPackage(executable="sightline", package=PACKAGE), "console", *flags],
            name="console",
            additional_env=_ONE_THREAD,
            output="screen",
            respawn=True,
            respawn_delay=5.0,
            on_exit=_stop_on_bad_input,
        )
    ]


def rviz(context: Any, sim_time: bool) -> list[Any]:
    if not is_true(context, "rviz"):
        return []
    return [
        Node(
            package="rviz2",
            executable="rviz2",
            namespace=context.launch_configurations.get("namespace") or None,
            arguments=["-d", config_file("sightline.rviz")],
            parameters=[{"use_sim_time": sim_time}],
            remappings=[("/tf", "tf"), ("/tf_static", "tf_static")],
        )
    ]


def _stop_on_bad_input(event: Any, _context: Any) -> Any:
    if event.returncode == InputError.exit_status:
        return Shutdown(reason="a node refused its settings")
    return None
