"""Names from a YAML file, and back.

the dock: [1.5, -2.0, 3.14]               # x and y in metres, and perhaps a heading in radians
Anna's desk: {x: 4.2, y: 0.8, yaw_deg: 90}
the lab: [[0, 0], [4, 0], [4, 3], [0, 3]]  # a region's corners

The file is read as nodes, so that a name such as "No" or "101" stays text, and no twin is dropped.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any

import yaml

from agent_node.place import poses
from agent_node.place.names import checked_name
from sightline.errors import InputError
from sightline.formats.yaml_files import read_yaml_nodes
from sightline.grammar.spelling import name_key
from sightline.place import Name

_MAX_MEGABYTES = 1
_GROUP = r".*s|semantic_map"  # "locations", "named_poses", "ros__parameters"
_ROUTE = r"\w*(point|pose|goal|location)s"  # a list under it is no region, even with no names
_NAME_KEYS = ("name", "label", "id")
_EXPECTED = "expected lines of `name: [x, y]`, with a space after the colon"


class _LineError(InputError):
    """Its message begins with the line."""


def read_names(path: Path) -> list[Name]:
    """All of them, or an InputError that names the line."""
    names: dict[str, Name] = {}
    documents = [one for one in read_yaml_nodes(path, _MAX_MEGABYTES) if one.value]
    try:
        for words, node in (entry for document in documents for entry in _entries(document)):
            with _at(words):
                name = named_at(words.value, _value(node))
                if (twin := names.setdefault(name_key(name.name), name)) is not name:
                    raise InputError(f'"{name.name}" is there twice: it is also "{twin.name}"')
    except _LineError as error:
        raise InputError(f"{path}: {error}") from None
    if not names:
        raise InputError(f"{path}: holds no names")
    return list(names.values())


def named_at(words: str, where: Any) -> Name:
    """`where` has one of the file's forms, with its numbers as text."""
    name = checked_name(words)
    try:
        if region := poses.read_region(where):
            return Name(name=name, region=region)
        xy, yaw = poses.read_pose(where)
    except InputError as error:
        raise InputError(f'"{name}": {error}') from None
    return Name(name=name, position=xy, yaw=yaw)


def as_yaml(names: Iterable[Name]) -> str:
    """What `read_names` reads back."""
    places = {
        name.name: [*name.position, *([] if name.yaw is None else [name.yaw])]
        if name.position
        else [list(corner) for corner in name.region]
        for name in names
    }
    return yaml.safe_dump(places, allow_unicode=True, default_flow_style=None, sort_keys=False)


def _entries(group: yaml.Node) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """Each name and its place, from a mapping, or from a list of places that have a `name`."""
    is_a_list = isinstance(group, yaml.SequenceNode)
    return _listed_entries(group) if is_a_list else _keyed_entries(group)


def _listed_entries(group: yaml.Node) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    for item in group.value:
        fields = {key.value.lower(): value for key, value in _pairs(item)}
        name = next((fields[key] for key in _NAME_KEYS if key in fields), None)
        yield from [(name, item)] if isinstance(name, yaml.ScalarNode) else _entries(item)


def _keyed_entries(group: yaml.Node) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    for key, value in _pairs(group):
        with _at(key):
            is_text = isinstance(value, yaml.ScalarNode) and not re.search(r"\d[, ]", value.value)
            if is_text and poses.is_remark(key.value, value.value):
                continue
            if is_text and poses.is_part_of_a_pose(key.value):
                raise InputError("this pose has no name")
        yield from _entries(value) if _is_a_group(key.value, value) else [(key, value)]


def _is_a_group(key: str, node: yaml.Node) -> bool:
    """Of places, as under `locations:`. Any other may be a floor, with a map of its own."""
    if isinstance(node, yaml.SequenceNode):  # and not a region's corners
        items = [item for item in node.value if isinstance(item, yaml.MappingNode)]
        is_named = any(k.value.lower() in _NAME_KEYS for item in items for k, _ in _pairs(item))
        return is_named or bool(items and re.fullmatch(_ROUTE, key.lower()))
    keys = [k.value for k, _ in _pairs(node)] if isinstance(node, yaml.MappingNode) else ["x"]
    is_named_so = re.fullmatch(_GROUP, key.lower()) or "ros__parameters" in keys
    return bool(is_named_so) and not any(map(poses.is_part_of_a_pose, keys))


def _pairs(node: yaml.Node) -> list[tuple[yaml.Node, yaml.Node]]:
    with _at(node):
        if not isinstance(node, yaml.MappingNode) or not all(
            isinstance(key, yaml.ScalarNode) for key, _ in node.value
        ):
            raise InputError(_EXPECTED)
    return list(node.value)


def _value(node: yaml.Node) -> Any:
    """As lists, dictionaries and text."""
    if isinstance(node, yaml.ScalarNode):
        return node.value
    if isinstance(node, yaml.SequenceNode):
        cells = [_value(item) for item in node.value]
        gaps = (after.start_mark.index - one.end_mark.index for one, after in pairwise(node.value))
        poses.refuse_decimal_commas([str(cell) for cell in cells], [gap == 1 for gap in gaps])
        return cells
    fields: dict[str, Any] = {}
    for key, value in _pairs(node):
        if key.value in fields:
            raise InputError(f"{key.value} is given twice")
        fields[key.value] = _value(value)
    inherited = fields.pop("<<") if isinstance(fields.get("<<"), dict) else {}
    return inherited | fields


@contextmanager
def _at(node: yaml.Node) -> Iterator[None]:
    try:
        yield
    except _LineError:
        raise
    except InputError as error:
        raise _LineError(f"line {node.start_mark.line + 1}: {error}") from None
