"""A path held in a table: TUM, or CSV as programs and spreadsheets save it."""

import re
from datetime import datetime, timezone
from pathlib import Path

import numpy as np

from sightline.errors import InputError
from sightline.geometry import Array
from sightline.text_files import Row, column_name, number, table_rows

TUM = ("time", "x", "y", "z", "qx", "qy", "qz", "qw")
UNITS = {"m": 1.0, "metres": 1.0, "meters": 1.0, "cm": 0.01, "mm": 0.001, "ft": 0.3048}
UNITS |= {"s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}

# What a column may be called, with the better names first.
NAMES = {
    "time": (r"(.*_)?stamp", r"timestamp|time|t|sec|secs|seconds"),
    **{
        axis: (rf"(.*_)?(position|translation)_{axis}", rf"(p|t|pos|pose|map|robot)?_?{axis}")
        for axis in "xyz"
    },
    **{f"q{axis}": (rf"q_?{axis}", rf"(.*_)?(orientation|rotation)_{axis}") for axis in "xyzw"},
}

Columns = dict[
    str, tuple[int, float]
]  # each quantity's column, and the factor to metres or seconds


def read_columns(text: str, path: Path) -> dict[str, Array]:
    """The columns among `TUM` that the table has. It has at least x and y."""
    columns, rows, header = _find_header(list(table_rows(text, path)), path)
    if not rows:
        raise InputError(f"{path}: there are no poses")
    if header is None:
        columns = _unnamed_columns(rows[0], path)
    _check_widths(rows, header, path)
    timing = columns.pop("time", None)
    table = {name: _numbers(rows, at, path) * unit for name, (at, unit) in columns.items()}
    if header is None and len(columns) == 3:
        _refuse_hidden_times(table, path)
    if timing is not None and (times := _times(rows, *timing)) is not None:
        table["time"] = times
        if len(times) > 1 and (np.diff(times) <= 0).all() and times[0] > times[-1]:
            table = {name: values[::-1] for name, values in table.items()}  # newest first
    return table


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
            body = [row for row in _without_comments(rows[index + 1 :]) if row[1] != cells]
            return columns, body, cells
        if len(filled) > 1 and not rows[index][1][0].startswith("#"):
            unknown = (line, cells)
    raise InputError(f"{path}: not a trajectory: expected PLY, TUM, or CSV with columns x and y")


def _without_comments(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not row[1][0].startswith("#")]


def _named_columns(cells: list[str]) -> Columns:
    names = []
    for cell in cells:
        name = column_name(cell)
        stem, _, unit = name.rpartition("_")
        names.append((stem, UNITS[unit]) if stem and unit in UNITS else (name, 1.0))
    columns: Columns = {}
    for quantity, patterns in NAMES.items():
        for pattern in patterns:
            for index, (name, factor) in enumerate(names):
                if re.fullmatch(pattern, name):
                    columns.setdefault(quantity, (index, factor))
    return columns


def _unnamed_columns(first: Row, path: Path) -> Columns:
    line, cells = first
    used = [index for index, cell in enumerate(cells) if cell]
    names = {2: ("x", "y"), 3: ("x", "y", "z"), 8: TUM}.get(len(used))
    if names is None:
        raise InputError(
            f"{path}: line {line}: {len(used)} columns with no names; add a header row that names "
            "x and y, or write TUM's 8 columns"
        )
    return {name: (index, 1.0) for name, index in zip(names, used, strict=True)}


def _check_widths(rows: list[Row], header: list[str] | None, path: Path) -> None:
    """Too many cells usually means decimal commas between commas, which would be misread."""
    width = len(header or rows[0][1])
    for line, cells in rows:
        if any(cells[width:]):
            raise InputError(f"{path}: line {line}: {len(cells)} cells under {width} columns")


def _refuse_hidden_times(table: dict[str, Array], path: Path) -> None:
    if len(table["x"]) > 2 and (np.diff(table["x"]) > 0).all() and np.ptp(table["z"]) > 0.5:
        raise InputError(f"{path}: the columns could be x y z or time x y; add a header row")


def _numbers(rows: list[Row], column: int, path: Path) -> Array:
    values = []
    for line, cells in rows:
        try:
            values.append(number(cells[column] if column < len(cells) else ""))
        except ValueError as error:
            raise InputError(f"{path}: line {line}, column {column + 1}: {error}") from None
    return np.array(values)


def _times(rows: list[Row], column: int, unit: float) -> Array | None:
    """Seconds, or nothing if they cannot be read: a score does not depend on them."""
    try:
        times = np.array([_time(cells[column]) for _, cells in rows])
    except (ValueError, IndexError, OverflowError):
        return None
    if unit == 1.0:  # a count since 1970 shows its unit by its size
        unit = next((u for u in (1e-9, 1e-6, 1e-3) if abs(times[0]) * u > 1e8), 1.0)
    return times * unit


def _time(cell: str) -> float:
    if _is_number(cell):
        return number(cell)
    moment = datetime.fromisoformat(cell.replace("Z", "+00:00"))
    return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()


def _is_number(cell: str) -> bool:
    try:
        float(cell.replace(",", "."))
    except ValueError:
        return False
    return True
