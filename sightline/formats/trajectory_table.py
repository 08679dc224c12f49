"""A path held in a table: TUM, KITTI, or CSV as programs and spreadsheets save it."""

import math
import re
from collections.abc import Callable
from datetime import datetime, timezone
from pathlib import Path

import numpy as np

from sightline.errors import InputError
from sightline.formats.tables import Row, any_number, column_name, number, table_rows
from sightline.geometry import Array

TUM = ("time", "x", "y", "z", "qx", "qy", "qz", "qw")
KITTI_COLUMNS = 12  # the rows of a 3x4 matrix
_PREFIXES = (("", "", 1.0), ("c", "centi", 0.01), ("m", "milli", 0.001), ("k", "kilo", 1000.0))
METRES = {
    name: size
    for short, long, size in _PREFIXES
    for name in (f"{short}m", *(long + word for word in ("metre", "metres", "meter", "meters")))
}
METRES |= {"ft": 0.3048, "feet": 0.3048, "in": 0.0254, "inch": 0.0254, "inches": 0.0254}
SECONDS = {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}

# A comment or a spreadsheet's totals; but #N/A and #DIV/0! are cells that went wrong.
NO_POSE = re.compile(r"#(?!N/A$|[A-Z/0]+[!?]$|#{3,}$)|(?i:(total|sum|mean|average):?$)")

# What a column may be called, with the better names first. EuRoC's are p_RS_R_x and q_RS_x.
NAMES = {
    "time": (r"(.*_)?stamp", r"timestamp|time|t|sec|secs|seconds"),
    **{
        axis: (
            rf"(.*_)?(position|translation)_{axis}",
            rf"(p|t|pos|pose|map|robot|p_rs_r)?_?{axis}",
        )
        for axis in "xyz"
    },
    **{
        f"q{axis}": (rf"q(_rs)?_?{axis}", rf"(.*_)?(orientation|rotation)_{axis}")
        for axis in "xyzw"
    },
}

# Columns of where the robot was told to be, and not of where it was.
NOT_DRIVEN = re.compile(r"(^|_)(goal|target|waypoint|setpoint|desired|cmd|plan|planned|ref)_")
GROUPED = re.compile(r"[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}")  # its mark may be for thousands
_UNIT_SLACK = 0.05  # of a quaternion's length

# Each quantity's column, and its factor to metres or seconds.
Columns = dict[str, tuple[int, float]]


def read_columns(text: str, path: Path) -> tuple[dict[str, Array], tuple[str, ...]]:
    """The columns among `TUM` that the table has, at least x and y, and any note for the user."""
    columns, rows, header = _find_header(list(table_rows(text, path)), path)
    if not rows:
        raise InputError(f"{path}: there are no poses")
    if header is None:
        columns = _unnamed_columns(rows[0], path)
    _check_widths(rows, header, path)
    if 0 not in (at for at, _ in columns.values()):  # or else a word there is refused as no number
        _check_last_row(rows, path)
    _check_marks(rows, columns, path)
    table, notes = {}, []
    for name, (at, unit) in columns.items():
        read = _time if name == "time" else number
        if name in ("x", "y") or any(_reads(read, cells[at : at + 1]) for _, cells in rows):
            table[name] = _column(rows, at, read, path) * unit
        else:  # a score does not depend on it
            notes.append(f"The column {name} of {path.name} is unreadable, and was left out.")
    if header is None and table.keys() == {"x", "y", "z"} and len(rows[0][1]) < KITTI_COLUMNS:
        _refuse_hidden_times(table, path)
    if (times := table.get("time")) is not None:
        # A count since 1970 shows its unit by its size.
        times *= next((unit for unit in (1e-9, 1e-6, 1e-3) if abs(times[0]) * unit > 1e8), 1.0)
        _check_order(times, rows, path)
    return table, tuple(notes)


def _find_header(rows: list[Row], path: Path) -> tuple[Columns, list[Row], list[str] | None]:
    """The named columns, the rows of data, and the header if there is one. Titles are skipped."""
    unknown = None
    for index, (line, cells) in enumerate(rows):
        filled = [cell for cell in cells if cell]
        if len(filled) > 1 and all(_is_number(cell) for cell in filled):
            if unknown is not None and len(unknown[1]) == len(cells):
                raise InputError(f"{path}: line {unknown[0]}: no columns are named x and y")
            return {}, _without_comments(rows[index:]), None
        cells = cells[1:] if cells[0] in ("#", "%") else cells
        columns = _named_columns(cells)
        if "x" in columns and "y" in columns:
            _check_names(columns, cells, f"{path}: line {line}")
            body = [row for row in _without_comments(rows[index + 1 :]) if row[1] != cells]
            return {name: found[0] for name, found in columns.items()}, body, cells
        if len(filled) > 1 and not rows[index][1][0].startswith("#"):
            unknown = (line, cells)
    raise InputError(f"{path}: not a trajectory: expected PLY, TUM, or CSV with columns x and y")


def _without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not NO_POSE.match(row[1][0])]


def _named_columns(cells: list[str]) -> dict[str, list[tuple[int, float]]]:
    """Every column that could be each quantity, with the better names first."""
    columns: dict[str, list[tuple[int, float]]] = {}
    lengths, times = ([_without_unit(cell, units) for cell in cells] for units in (METRES, SECONDS))
    for quantity, patterns in NAMES.items():
        for pattern in patterns:
            for index, (name, factor) in enumerate(times if quantity == "time" else lengths):
                if re.fullmatch(pattern, name) and not NOT_DRIVEN.search(name):
                    columns.setdefault(quantity, []).append((index, factor))
    return columns


def _without_unit(cell: str, units: dict[str, float]) -> tuple[str, float]:
    """Its name, and its unit's size. `x_in` may be an input, so inches are written `x [in]`."""
    name = column_name(cell)
    stem, _, unit = name.rpartition("_")
    has_unit = stem and unit in units and not cell.lower().endswith("in")
    return (stem, units[unit]) if has_unit else (name, 1.0)


def _check_names(columns: dict[str, list[tuple[int, float]]], cells: list[str], where: str) -> None:
    for axis in "xy":
        if len(found := columns[axis]) > 1:
            names = " or ".join(repr(cells[index][:40]) for index, _ in sorted(found)[:2])
            raise InputError(f"{where}: the path's {axis} could be {names}: rename the other one")
    ((x, x_unit),), ((y, y_unit),) = columns["x"], columns["y"]
    if x_unit != y_unit:
        names = f"{cells[x][:40]!r} and {cells[y][:40]!r}"
        raise InputError(f"{where}: {names} are in different units: give both the same")


def _check_last_row(rows: list[Row], path: Path) -> None:
    """A word under a column of numbers begins a row of totals, in whatever language."""
    *poses, (line, (label, *_)) = rows
    is_word = label[:1].isalpha() and not _is_number(label)
    if is_word and poses and all(_is_number(cells[0]) for _, cells in poses):
        raise InputError(f"{path}: line {line}: {label[:40]!r} may be a row of totals: delete it")


def _check_order(times: Array, rows: list[Row], path: Path) -> None:
    """A clock may restart. Times that keep falling are sorted rows, or else a countdown."""
    steps = np.diff(times)
    back, onward = np.flatnonzero(steps < 0), np.count_nonzero(steps > 0)
    if len(back) > onward or (len(back) > 1 and 3 * len(back) > onward):
        raise InputError(
            f"{path}: line {rows[back[0] + 1][0]}: the time runs backwards: sort the rows oldest "
            "first, or rename the column if they are in the order driven"
        )


def _check_marks(rows: list[Row], columns: Columns, path: Path) -> None:
    """Refuse a cell such as "1,250", unless the other cells show that its mark is a decimal one."""
    lengths = [columns[axis] for axis in "xyz" if axis in columns]
    cells = [(line, at, row[at]) for line, row in rows for at, _ in lengths if at < len(row)]
    doubtful = [one for one in cells if GROUPED.fullmatch(one[2])]
    plain = "".join(cell for _, _, cell in cells if not GROUPED.fullmatch(cell)) if doubtful else ""
    marks = {mark for mark in ".," if mark in plain}
    if not marks and columns["x"][1] == 1.0:  # in metres, few paths run to thousands
        marks = {"."}
    for line, at, cell in doubtful:
        if {cell[-4]} != marks:
            raise InputError(
                f"{path}: line {line}, column {at + 1}: {cell!r} could be {number(cell):g} or "
                f"{1000 * number(cell):g}: use one decimal mark, and no mark for thousands"
            )


def _unnamed_columns(first: Row, path: Path) -> Columns:
    line, cells = first
    used = [index for index, cell in enumerate(cells) if cell]
    if len(used) == KITTI_COLUMNS:
        turn = np.array([any_number(cells[at]) for at in used]).reshape(3, 4)[:, :3]
        if (np.abs(turn) <= 1.001).all() and np.allclose(turn @ turn.T, np.eye(3), atol=1e-3):
            return {axis: (at, 1.0) for axis, at in zip("xyz", used[3::4], strict=True)}
    names = {2: ("x", "y"), 3: ("x", "y", "z"), 8: TUM}.get(len(used))
    if names is TUM:  # whose last four are a quaternion, or are left unset
        length = math.hypot(*(any_number(cells[at]) for at in used[4:]))
        names = TUM if length == 0 or abs(length - 1) < _UNIT_SLACK else None
    if names is None:
        raise InputError(
            f"{path}: line {line}: {len(used)} columns with no names; add a header row that names "
            "x and y, or write TUM's time x y z qx qy qz qw"
        )
    return {name: (index, 1.0) for name, index in zip(names, used, strict=True)}


def _check_widths(rows: list[Row], header: list[str] | None, path: Path) -> None:
    """Cells that do not line up with the names, as with decimal commas, would be misread."""
    width = len(header or rows[0][1])
    odd = [row for row in rows if any(row[1][width:])]
    if header and any(header[max(len(cells) for _, cells in rows) :]):
        odd = rows
    if odd:
        line, cells = odd[0]
        raise InputError(f"{path}: line {line}: {len(cells)} cells under {width} columns")


def _refuse_hidden_times(table: dict[str, Array], path: Path) -> None:
    if len(table["x"]) > 2 and (np.diff(table["x"]) > 0).all() and np.ptp(table["z"]) > 0.5:
        raise InputError(f"{path}: the columns could be x y z or time x y; add a header row")


def _column(rows: list[Row], at: int, read: Callable[[str], float], path: Path) -> Array:
    values = []
    for line, cells in rows:
        try:
            values.append(read(cells[at] if at < len(cells) else ""))
        except ValueError as error:
            raise InputError(f"{path}: line {line}, column {at + 1}: {error}") from None
    return np.array(values)


def _reads(read: Callable[[str], float], cell: list[str]) -> bool:
    try:
        read("".join(cell))
    except ValueError:
        return False
    return True


def _time(cell: str) -> float:
    if _is_number(cell):
        return number(cell)
    try:
        moment = datetime.fromisoformat(cell.replace("Z", "+00:00"))
    except ValueError:
        raise ValueError(f"{cell[:40]!r} is neither a number nor an ISO date") from None
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def _is_number(cell: str) -> bool:
    try:
        any_number(cell)
    except ValueError:
        return False
    return True
