"""A pose or a region, in the forms that ROS projects write them in. Numbers come as text."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import Any

import shapely

from sightline.errors import InputError
from sightline.formats.tables import number
from sightline.geometry import MAX_COORDINATE_M, Point, wrap

_FORMS = (
    "write [x, y], [x, y, yaw], {x: .., y: .., yaw: ..}, a `position` and an `orientation`, "
    "or a list of three or more corners"
)
# What a list's numbers are, by its key and its length.
_POSE = {2: "x y", 3: "x y yaw", 4: "x y qz qw", 6: "x y z roll pitch yaw", 7: "x y z qx qy qz qw"}
_POSITION = {2: "x y", 3: "x y z"}
_ORIENTATION = {1: "yaw", 2: "qz qw", 3: "roll pitch yaw", 4: "qx qy qz qw"}
_PARTS = (
    ("pose|pose_?2d|goal|target_pose|header|coordinates|coords", _POSE),
    ("position|translation|pos|point|xyz?", _POSITION),
    ("orientation|rotation|quaternion|quat|rpy", _ORIENTATION),
)
_FIELDS = (
    (r"(?:pos(?:e|ition)?_?|p)?([xyz])|([xyz])_(?:m|pos)", r"\1\2"),
    (r"(?:q|o|(?:ori(?:ent(?:ation)?)?|rot(?:ation)?|quat(?:ernion)?)_?)([xyzw])", r"q\1"),
    (r"w", "qw"),
    (r"(yaw|theta|heading|angle|th)(_rad(ians)?)?", "yaw"),
    (r"(yaw|theta|heading|angle)_deg(rees)?", "yaw_deg"),
    (r"roll|pitch", "tilt"),
)
_REGION = r"region|polygon|corners|points|vertices"
_FRAME = r"(map_|global_)?frame(_id)?"
# These cannot change where a place is. Any other key might, as `units` would, and is refused.
_REMARKS = (
    r"name|label|id|type|kind|category|tags?|alias(es)?|desc(ription)?|comment|notes?|colou?r"
    r"|seq|(time)?stamp|version|map(_name|_file)?|use_sim_time|covariance|\w*tolerance|wait\w*"
)
_OFF_UNIT, _TILTED = 0.05, 0.1  # of a quaternion's length, and of its x and y

Fields = dict[str, float]


def is_part_of_a_pose(key: str) -> bool:
    patterns = (_REGION, *(pattern for pattern, _ in (*_PARTS, *_FIELDS)))
    return any(re.fullmatch(pattern, key.lower()) for pattern in patterns)


def is_remark(key: str, value: Any) -> bool:
    """Whether it can be passed over. A frame that is not the map's is an InputError."""
    if not re.fullmatch(_FRAME, key.lower()):
        return bool(re.fullmatch(_REMARKS, key.lower()))
    if str(value).rpartition("/")[2] not in ("map", "world", ""):
        raise InputError(f"{key} is {value!r:.40}, and names must be in the map's frame")
    return True


def read_region(where: Any) -> tuple[Point, ...]:
    """Its corners, or none if it is not written as a region."""
    if isinstance(where, dict):
        parts = [(key, value) for key, value in where.items() if not is_remark(key, value)]
        is_region = len(parts) == 1 and re.fullmatch(_REGION, parts[0][0].lower())
        return read_region(parts[0][1]) if is_region else ()
    if not _is_a_list_of_poses(where):
        return ()
    corners = tuple(read_pose(corner)[0] for corner in where)
    if len(corners) < 3 or not shapely.Polygon(corners).is_valid:
        raise InputError("a region needs three or more corners, in order round it")
    return corners


def read_pose(where: Any) -> tuple[Point, float | None]:
    if _is_a_pair(where):
        where = dict(zip(("position", "orientation"), where, strict=True))
    fields: Fields = {}
    for key, cell in _fields(where, _POSE):
        if key in fields and key != "tilt":
            raise InputError(f"{key} is given twice")
        fields[key] = _number(cell)
    if not {"x", "y"} <= fields.keys():
        raise InputError(_FORMS)
    return (fields["x"], fields["y"]), _heading(fields)


def read_numbers(text: str) -> list[float]:
    """Such as "1.5,2" or "(1.5, 2)"."""
    return [*map(_number, _cells(text))]


def refuse_decimal_commas(cells: Sequence[str], tight: Sequence[bool]) -> None:
    """`tight` says which of the commas between the cells have no space beside them."""
    for before, after, is_tight in zip(cells, cells[1:], tight, strict=False):
        if is_tight and not all(tight) and re.fullmatch(r"[-+]?\d+,\d+", f"{before},{after}"):
            raise InputError(
                f"{before},{after} may be one number or two: write {before}.{after}, "
                "or put a space after every comma"
            )


def _is_a_list_of_poses(where: Any) -> bool:
    is_nested = isinstance(where, list) and bool(where) and not isinstance(where[0], str)
    return is_nested and not _is_a_pair(where)


def _is_a_pair(where: Any) -> bool:
    """Such as [[x, y, z], [qx, qy, qz, qw]]."""
    lists = isinstance(where, list) and all(isinstance(part, list) for part in where)
    return lists and [len(part) for part in where] == [3, 4]


def _fields(where: Any, lists: dict[int, str]) -> Iterator[tuple[str, Any]]:
    """Each number, under the name that `_heading` and `read_pose` know it by."""
    where = _as_mapping(where, lists)
    for key, value in where.items():
        said = _meaning(key, where, lists)
        if part := next((part for name, part in _PARTS if re.fullmatch(name, said)), None):
            yield from _fields(value, part)
        elif found := [m.expand(to) for name, to in _FIELDS if (m := re.fullmatch(name, said))]:
            yield found[0], value
        elif not is_remark(key, value):
            hint = "write decimals with a point" if key.isdigit() else _FORMS
            raise InputError(f"{key!r:.40} is not part of a pose: {hint}")


def _as_mapping(where: Any, lists: dict[int, str]) -> Any:
    """Text is split into a list, and a list's numbers are named by how many there are."""
    if isinstance(where, str):
        where = _cells(where)
    if not isinstance(where, list):
        return where
    if len(where) not in lists:
        raise InputError(_FORMS)
    return dict(zip(lists[len(where)].split(), where, strict=True))


def _cells(text: str) -> list[str]:
    parts = re.split(r"([\s,]+)", text.strip("() "))
    refuse_decimal_commas(parts[::2], [gap == "," for gap in parts[1::2]])
    return parts[::2]


def _meaning(key: str, where: dict[str, Any], lists: dict[int, str]) -> str:
    """What a key stands for, beside the others."""
    said = key.lower()
    if key == "Y" and {"x", "y"} <= where.keys():  # as in Gazebo
        return "yaw"
    if lists is _ORIENTATION and said in ("x", "y", "z"):
        return f"q{said}"
    return "qz" if said == "z" and "w" in where and lists is _POSE else said


def _heading(fields: Fields) -> float | None:
    yaws = [math.radians(fields["yaw_deg"])] if "yaw_deg" in fields else []
    if "yaw" in fields:
        if abs(fields["yaw"]) > round(math.tau, 1):
            raise InputError(
                f"{fields['yaw']:g} is no heading in radians: for degrees, use yaw_deg"
            )
        yaws.append(fields["yaw"])
    if any(key.startswith("q") for key in fields):
        x, y, z, w = (fields.get(f"q{axis}", 0.0) for axis in "xyzw")
        if abs(math.hypot(x, y, z, w) - 1) > _OFF_UNIT or math.hypot(x, y) > _TILTED:
            raise InputError(
                f"({x:g}, {y:g}, {z:g}, {w:g}) is not the x, y, z and w of a turn on the floor"
            )
        yaws.append(2 * math.atan2(z, w))
    if any(abs(wrap(yaw - yaws[0])) > _OFF_UNIT for yaw in yaws):
        raise InputError("it has two headings, which differ")
    return wrap(yaws[0]) if yaws else None


def _number(cell: Any) -> float:
    try:
        value = number(cell)
    except (ValueError, TypeError, AttributeError):
        value = math.nan
    if not abs(value) < MAX_COORDINATE_M:
        raise InputError(f"a pose needs usable numbers, and {cell!r:.60} is not one")
    return value
