"""Settings files: where the shipped ones are, and reading one however it was saved."""

import sys
from collections.abc import Hashable, Iterator, Mapping
from pathlib import Path
from typing import Any

import yaml

import sightline
from sightline.errors import InputError
from sightline.formats.text_files import read_text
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
    tree = _read_yaml(path)
    try:
        sections = list(_ros_sections(tree))
        ours = [values for node, values in sections if _is_ours(node)]
        if sections and not ours:
            nodes = ", ".join(_OUR_NODES[2:])
            raise InputError(f"{path}: no {_ROS_SECTION} are for /** or for {nodes}")
        pairs = [pair for values in ours or [tree] for pair in dotted(values)]
    except RecursionError:
        raise InputError(f"{path}: nested too deeply") from None
    # `use_sim_time` belongs to ROS, and such files often carry it.
    return [(name, value) for name, value in pairs if not (ours and name == "use_sim_time")]


class _Loader(yaml.SafeLoader):
    """PyYAML keeps the last of two equal keys in silence, which would drop a whole group."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(
                        problem=f"{key.value} is given twice", problem_mark=key.start_mark
                    )
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def _read_yaml(path: Path) -> Mapping[Any, Any]:
    text = read_text(path, MAX_MEGABYTES).expandtabs(4)  # editors indent with tabs; YAML does not
    try:
        tree = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
        raise InputError(f"{path}: {line}bad YAML: {error.problem}") from None
    except Exception as error:  # PyYAML lets all kinds through, for a date or tag that is wrong
        raise InputError(f"{path}: bad YAML: {' '.join(str(error).split()):.100}") from None
    if tree is not None and not isinstance(tree, Mapping):
        raise InputError(f"{path}: expected lines of `name: value`, with a space after the colon")
    return tree or {}


def _ros_sections(tree: Mapping[Any, Any], node: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in tree.items():
        if tidy(key) == _ROS_SECTION:
            yield node, value if isinstance(value, Mapping) else {}
        elif isinstance(value, Mapping):
            yield from _ros_sections(value, f"{node}/{key}")


def _is_ours(node: str) -> bool:
    return tidy(node.rpartition("/")[2]) in _OUR_NODES or "sightline" in tidy(node) or not node
