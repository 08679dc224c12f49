"""Settings files: where the shipped ones are, and reading one however it was saved."""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import sightline
from sightline.errors import InputError
from sightline.formats.yaml_files import read_yaml
from sightline.settings.names import dotted, tidy

MAX_MEGABYTES = 1
_ROS_SECTION = "ros__parameters"
_OUR_NODES = ("*", "**", "camera_node", "grounding_node", "mission_node")


def config_dir() -> Path:
    """`config/` of a checkout, or the copy that pip or colcon installed under some prefix."""
    package = Path(sightline.__file__).resolve().parent
    if (package.parent / "setup.py").is_file() and (package.parent / "config").is_dir():
        return package.parent / "config"
    for prefix in (*package.parents, Path(sys.prefix)):
        if (installed := prefix / "share" / "sightline" / "config").is_dir():
            return installed
    return package.parent / "config"


def is_profile_file(profile: str) -> bool:
    return profile.lower().endswith((".yaml", ".yml"))


def profile_path(kind: str, profile: str) -> Path:
    """A shipped profile of a kind ("models", "cameras") by name, or the user's own by path."""
    if is_profile_file(profile):
        return Path(profile).expanduser()
    shipped = {path.stem: path for path in sorted((config_dir() / kind).glob("*.yaml"))}
    for name, path in shipped.items():
        if tidy(name) == tidy(profile):
            return path
    raise InputError(
        f"config/{kind} has no profile {profile!r}: choose from {', '.join(shipped)}, "
        "or give the path of a .yaml file"
    )


def read_settings_file(path: Path) -> list[tuple[str, Any]]:
    """Names as typed, with their values, from plain YAML or from a ROS parameter file."""
    tree = read_yaml(path, MAX_MEGABYTES)
    if tree is None:
        return []
    if not isinstance(tree, Mapping):
        raise InputError(f"{path}: expected lines of `name: value`, with a space after the colon")
    sections = list(_ros_sections(tree))
    ours = [values for node, values in sections if _is_ours(node)]
    if sections and not ours:
        nodes = ", ".join(_OUR_NODES[2:])
        raise InputError(f"{path}: no {_ROS_SECTION} are for /** or for {nodes}")
    pairs = [pair for values in ours or [tree] for pair in dotted(values)]
    # `use_sim_time` belongs to ROS, and such files often carry it.
    return [(name, value) for name, value in pairs if not (ours and name == "use_sim_time")]


def _ros_sections(tree: Mapping[Any, Any], node: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if tidy(key) == _ROS_SECTION:
            yield node, value if isinstance(value, Mapping) else {}
        elif isinstance(value, Mapping):
            yield from _ros_sections(value, f"{node}/{key}")


def _is_ours(node: str) -> bool:
    return tidy(node.rpartition("/")[2]) in _OUR_NODES or "sightline" in tidy(node) or not node
