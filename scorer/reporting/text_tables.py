"""Rows of cells as text, Markdown or CSV, in which a user's words stay words."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tabulate import tabulate

from scorer.reporting.run_report import printable


class TextTable(NamedTuple):
    header: list[str]
    rows: list[list[str]]


def plain_table(table: TextTable) -> str:
    rows = [[printable(cell) for cell in row] for row in table.rows]
    return tabulate(rows, table.header, disable_numparse=True)


def markdown_table(table: TextTable) -> str:
    lines = [[markdown(cell) for cell in row] for row in (table.header, *table.rows)]
    lines.insert(1, ["---"] * len(table.header))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def markdown(text: str) -> str:
    """Escape what would be markup. `a_b` and `[1, 2]` are not."""
    return re.sub(r"[\\`*<>|&~$]|\b_|_\b|(?<=\])[(\[:]", r"\\\g<0>", printable(text))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return out.getvalue().rstrip("\n")


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if not isinstance(cell, str):
        return round(cell, 6) if isinstance(cell, float) else cell
    # One that splits at semicolons would start a new cell there.
    return re.sub(r"(^|;)(?=[\s\"]*[=+\-@])", r"\1'", printable(cell))
