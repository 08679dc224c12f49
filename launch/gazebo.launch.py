"""Sightline with Gazebo as its robot. Give it instructions by `sightline send`.

ros2 launch sightline gazebo.launch.py world:=my_office.sdf model:=gemini gui:=true

It uses ros_gz_bridge and Nav2 where they are installed, and otherwise its own relay and base.
"""

import atexit
import os
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from ament_index_python.packages import get_package_prefix, get_packages_with_prefixes
from launch import LaunchDescription
from launch.actions import ExecuteProcess, OpaqueFunction, Shutdown
from launch_ros.actions import Node

import sightline_sim
from sightline.ros import launching
from sightline.runtime import nodes

SAMPLE_FLAT = Path(sightline_sim.__file__).parent / "sample" / "flat"
NAV2 = {
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
}
NAV2_PLUGINS = ("nav2_costmap_2d", "nav2_navfn_planner", "nav2_regulated_pure_pursuit_controller")
NAV2_PACKAGES = (*NAV2.values(), *NAV2_PLUGINS, "nav2_lifecycle_manager")
# What Gazebo does not publish of the robot's frames: parent, child, height and quaternion.
FRAMES = (
    ("map", "odom", 0.0, (0.0, 0.0, 0.0, 1.0)),
    ("base_link", "lidar", 0.15, (0.0, 0.0, 0.0, 1.0)),
    ("base_link", "camera_optical", 0.85, (-0.5, 0.5, -0.5, 0.5)),
)
SIM_TIME = {"use_sim_time": True}


def start(context):
    given, options = launching.given_settings(context), context.launch_configurations
    named = any(f"model.{name}" in given for name in ("profile", "base_url", "name"))
    real_model = named or bool(options["world"])  # the stand-in reads only a scene
    with_nav2 = wanted(context, "nav2", NAV2_PACKAGES)
    # The relay is what serves the stand-in model, and the stand-in base.
    with_bridge = wanted(context, "bridge", ["ros_gz_bridge"], possible=real_model and with_nav2)
    if with_bridge and not (real_model and with_nav2):
        raise RuntimeError("bridge:=true needs Nav2, and a real model: give model:=PROFILE")
    if with_nav2 and options["namespace"]:
        raise RuntimeError("this file starts Nav2 in no namespace: leave it out, or nav2:=false")
    if launching.is_true(context, "gui") and not with_bridge:
        raise RuntimeError("gui:=true needs ros_gz_bridge, Nav2 and a real model: try rviz:=true")
    settings = nodes.simulation_settings(stand_in=not real_model)
    settings |= {"camera.profile": "gazebo", "graph.stale_s": "20"} | given
    own = {name: options[name] for name in ("scene", "world")}
    own["drive"] = "cmd_vel" if with_nav2 else "base"
    return [
        *(
            bridged_gazebo(context)
            if with_bridge
            else launching.nodes(context, [nodes.GAZEBO], settings | own, sim_time=True)
        ),
        *(nav2(options["nav2_params"]) if with_nav2 else []),
        *launching.nodes(context, nodes.ROBOT_NODES, settings, sim_time=True),
        *launching.rviz(context, sim_time=True),
    ]


def wanted(context, name, packages, possible=True):
    if context.launch_configurations[name].lower() == "auto":
        return possible and set(packages) <= set(get_packages_with_prefixes())
    return launching.is_true(context, name)


def bridged_gazebo(context):
    options = context.launch_configurations
    source = Path(options["world"] or options["scene"]).absolute()
    resources = (str(source.parent), os.environ.get("GZ_SIM_RESOURCE_PATH"))
    environment = {
        "GZ_IP": os.environ.get("GZ_IP", "127.0.0.1"),
        "GZ_PARTITION": os.environ.get("GZ_PARTITION", uuid.uuid4().hex),
        "GZ_SIM_RESOURCE_PATH": os.pathsep.join(filter(None, resources)),
    }
    headless = [] if launching.is_true(context, "gui") else ["-s", "--headless-rendering"]
    return [
        ExecuteProcess(
            cmd=["gz", "sim", "-r", *headless, exported(source)],
            additional_env=environment,
            output="screen",
            on_exit=Shutdown(reason="Gazebo has ended"),
        ),
        Node(
            package="ros_gz_bridge",
            executable="parameter_bridge",
            parameters=[{"config_file": launching.config_file("gazebo/bridge.yaml")}],
            additional_env=environment,
            output="screen",
        ),
        *(static_transform(*frame) for frame in FRAMES),
    ]


def exported(source):
    """A copy of the world with the robot in it. `sightline` has the libraries that this takes."""
    folder = tempfile.mkdtemp(prefix="sightline-gazebo-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    command = f"{get_package_prefix(nodes.PACKAGE)}/lib/{nodes.PACKAGE}/sightline"
    world = f"{folder}/world.sdf"
    done = subprocess.run([command, "sdf", source, "--out", world], capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr.strip())
    return world


def static_transform(parent, child, height, quaternion):
    values = {"frame-id": parent, "child-frame-id": child, "z": height}
    values |= dict(zip(("qx", "qy", "qz", "qw"), quaternion, strict=True))
    return Node(
        package="tf2_ros",
        executable="static_transform_publisher",
        arguments=[word for name, value in values.items() for word in (f"--{name}", str(value))],
    )


def nav2(parameters):
    servers = [
        Node(package=package, executable=name, parameters=[parameters, SIM_TIME], output="screen")
        for name, package in NAV2.items()
    ]
    manager = Node(
        package="nav2_lifecycle_manager",
        executable="lifecycle_manager",
        parameters=[{"autostart": True, "node_names": list(NAV2), "bond_timeout": 0.0}],
        output="screen",
    )
    return [*servers, manager]


def generate_launch_description():
    nav2_params = launching.config_file("gazebo/nav2.yaml")
    return LaunchDescription(
        [
            launching.argument("scene", str(SAMPLE_FLAT), "A folder with world.glb or world.txt."),
            launching.argument("world", "", "An SDF world of your own, in place of the scene."),
            launching.argument("bridge", "auto", "Use ros_gz_bridge: true, false or auto."),
            launching.argument("nav2", "auto", "Start Nav2: true, false or auto."),
            launching.argument("nav2_params", nav2_params, "Nav2's parameter file."),
            launching.argument("gui", "false", "Open Gazebo's window. It needs the bridge."),
            *launching.declare("noise", "seed"),
            OpaqueFunction(function=start),
        ]
    )
