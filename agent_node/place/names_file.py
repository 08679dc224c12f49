"""Names from a YAML file, and back.

the dock: [1.5, -2.0, 3.14]               # x and y in metres, and perhaps a heading in radians
Anna's desk: {x: 4.2, y: 0.8, yaw_deg: 90}
the lab: [[0, 0], [4, 0], [4, 3], [0, 3]]  # a region's corners
the lift: {pose: [3, 1], aliases: [the elevator]}
the stairs: {corners: [[5, 0], [7, 0], [7, 2]], no_go: true}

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
from agent_node.place.names import check_zone, checked_alias, checked_name
from sightline.errors import InputError
from sightline.formats.yaml_files import read_yaml_nodes
from sightline.grammar.spelling import name_key
from sightline.place import Name

_MAX_MEGABYTES = 1
_GROUP = r".*s|semantic_map"  # "locations", "named_poses", "ros__parameters"
_ROUTE = r"\w*(point|pose|goal|location)s"  # a list under it is no region, even with no names
_NAME_KEYS = ("name", "label", "id")
_ALIASES, _SORT = r"alias(es)?", r"type|kind|category|tags?"
# However a file says it, a zone must not be loaded as a plain name.
_NO_GO = r"(no[-_ ]?go|keep[-_ ]?out|forbidden|restricted|barred)([-_ ]?(zone|area|region))?s?"
_BOOLEANS = {"true": True, "yes": True, "false": False, "no": False}
_EXPECTED = "expected lines of `name: [x, y]`, with a space after the colon"

_Entry = tuple[yaml.Node, yaml.Node, bool]  # a name, its place, and whether its group is barred


class _LineError(InputError):
    """Its message begins with the line."""


def read_names(path: Path) -> list[Name]:
    """All of them, or an InputError that names the line."""
    names: dict[str, Name] = {}
    documents = [one for one in read_yaml_nodes(path, _MAX_MEGABYTES) if one.value]
    try:
        for words, node, no_go in (entry for one in documents for entry in _entries(one)):
            with _at(words):
                name = named_at(words.value, _value(node), no_go)
                if (twin := names.setdefault(name_key(name.name), name)) is not name:
                    raise InputError(f'"{name.name}" is there twice: it is also "{twin.name}"')
    except _LineError as error:
        raise InputError(f"{path}: {error}") from None
    if not names:
        raise InputError(f"{path}: holds no names")
    return list(names.values())


def named_at(words: str, where: Any, no_go: bool = False) -> Name:
    """`where` has one of the file's forms, with its numbers as text."""
    name = checked_name(words)
    try:
        where, aliases, is_barred = _without_rules(where)
        region = poses.read_region(where)
        xy, yaw = (None, None) if region else poses.read_pose(where)
    except InputError as error:
        raise InputError(f'"{name}": {error}') from None
    no_go |= is_barred
    found = Name(name=name, position=xy, yaw=yaw, region=region, aliases=aliases, no_go=no_go)
    if no_go:
        check_zone(found)
    return found


def _without_rules(where: Any) -> tuple[Any, tuple[str, ...], bool]:
    """Where it is, its aliases, and whether it is a no-go zone."""
    if not isinstance(where, dict):
        return where, (), False
    rest, aliases, no_go = {}, list[str](), False
    for key, value in where.items():
        listed = [one for one in (value if isinstance(value, list) else [value]) if one]
        if re.fullmatch(_ALIASES, key.lower()):
            if not all(isinstance(one, str) for one in listed):
                raise InputError(f"{key} must be a list of words")
            aliases += map(checked_alias, listed)
        elif re.fullmatch(_NO_GO, key.lower()):
            if str(value).lower() not in _BOOLEANS:
                raise InputError(f"{key} must be true or false")
            no_go |= _BOOLEANS[value.lower()]
        else:
            rest[key] = value
            is_a_sort = re.fullmatch(_SORT, key.lower())
            no_go |= bool(is_a_sort) and any(re.fullmatch(_NO_GO, str(v).lower()) for v in listed)
    return rest, tuple(dict.fromkeys(aliases)), no_go


def as_yaml(names: Iterable[Name]) -> str:
    """What `read_names` reads back."""
    places = {name.name: _as_written(name) for name in names}
    return yaml.safe_dump(places, allow_unicode=True, default_flow_style=None, sort_keys=False)


def _as_written(name: Name) -> object:
    """A release that knows no zones refuses the key `no_go`, and so cannot load one as a name."""
    where: list[Any] = [list(corner) for corner in name.region]
    if name.position:
        where = [*name.position, *([] if name.yaw is None else [name.yaw])]
    rules = {"aliases": list(name.aliases), "no_go": name.no_go}
    rules = {key: value for key, value in rules.items() if value}
    return {"pose" if name.position else "corners": where, **rules} if rules else where


def _entries(group: yaml.Node) -> Iterator[_Entry]:
    """Each name and its place, from a mapping, or from a list of places that have a `name`."""
    is_a_list = isinstance(group, yaml.SequenceNode)
    return _listed_entries(group) if is_a_list else _keyed_entries(group)


def _listed_entries(group: yaml.Node) -> Iterator[_Entry]:
    for item in group.value:
        fields = {key.value.lower(): value for key, value in _pairs(item)}
        name = next((fields[key] for key in _NAME_KEYS if key in fields), None)
        yield from [(name, item, False)] if isinstance(name, yaml.ScalarNode) else _entries(item)


def _keyed_entries(group: yaml.Node) -> Iterator[_Entry]:
    for key, value in _pairs(group):
        with _at(key):
            is_text = isinstance(value, yaml.ScalarNode) and not re.search(r"\d[, ]", value.value)
            if is_text and poses.is_remark(key.value, value.value):
                continue
            if is_text and poses.is_part_of_a_pose(key.value):
                raise InputError("this pose has no name")
        if _is_a_group(key.value, value):
            are_barred = bool(re.fullmatch(_NO_GO, key.value.lower()))
            yield from ((name, at, no_go or are_barred) for name, at, no_go in _entries(value))
        else:
            yield key, value, False


def _is_a_group(key: str, node: yaml.Node) -> bool:
    """Of places, as under `locations:`. Any other may be a floor, with a map of its own."""
    if isinstance(node, yaml.SequenceNode):  # and not a region's corners
        items = [item for item in node.value if isinstance(item, yaml.MappingNode)]
        is_named = any(k.value.lower() in _NAME_KEYS for item in items for k, _ in _pairs(item))
        return is_named or bool(items and re.fullmatch(_ROUTE, key.lower()))
    keys = [k.value for k, _ in _pairs(node)] if isinstance(node, yaml.MappingNode) else ["x"]
    is_named_so = re.fullmatch(f"{_GROUP}|{_NO_GO}", key.lower()) or "ros__parameters" in keys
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
