"""Rows and numbers, as programs and spreadsheets save them."""

import csv
import io
import math
import re
from collections.abc import Iterator
from pathlib import Path

from sightline.errors import InputError

DELIMITERS = ";\t|,"  # the comma comes last, since it may be a decimal mark

Row = tuple[int, list[str]]  # a line's number, from 1, and its cells


def any_number(cell: str) -> float:
    """With a decimal point or comma, and a hyphen or a true minus sign. Raises `ValueError`."""
    try:
        return float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        raise ValueError(f"{cell[:40]!r} is not a number") from None


def number(cell: str) -> float:
    """As `any_number`, but finite."""
    if not math.isfinite(value := any_number(cell)):
        raise ValueError(f"{cell[:40]!r} is not a finite number")
    return value


def column_name(cell: str) -> str:
    """A header cell in lower case, with `_` between its words."""
    return "_".join(re.findall(r"[^\W_]+", cell.lower()))


def table_rows(text: str, path: Path) -> Iterator[Row]:
    """The rows that hold anything, split at the file's own delimiter, or else at spaces."""
    delimiter = _delimiter(text)
    if delimiter is None:
        lines = enumerate(text.split("\n"), start=1)
        yield from ((line, content.split()) for line, content in lines if content.strip())
        return
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{path}: line {reader.line_num}: {error}") from None


def _delimiter(text: str) -> str | None:
    """The first delimiter that half of the lines hold outside quotes."""
    sample = [line.strip(" ") for line in text[:65536].split("\n")]
    lines = [re.sub(r'"[^"]*"', "q", line) for line in sample if line and line[0] != "#"]
    for delimiter in DELIMITERS:
        if lines and 2 * sum(delimiter in line for line in lines) >= len(lines):
            spaced = sum(
                bool(re.fullmatch(r"[-+\d.,eE]+( +[-+]?\d[-+\d.,eE]*)+", x)) for x in lines
            )
            # "0,5 1,5" is two numbers with decimal commas, but "0.5, 1.5" is CSV.
            if delimiter == "," and 2 * spaced > len(lines) and ", " not in lines[-1]:
                return None
            return delimiter
    return None
