"""Rewriting rows of the Markdown tables that follow a `<!-- figures: NAME -->` comment."""

import re
from collections.abc import Mapping, Sequence

from sightline.errors import InputError

Cells = Mapping[str, str]


def with_row(page: str, table: str, cells: Cells, order: Sequence[Cells]) -> str:
    """The page with one row added or replaced.

    The page's own header chooses the columns. Its first column identifies a row, and `order` gives
    that cell for every row that there can be.
    """
    found = re.search(rf"<!-- figures: {table} -->\n\n((?:\|.*\n){{2,}})", page)
    if not found:
        raise InputError(f"no table follows <!-- figures: {table} -->")
    header, rule, *lines = found[1].splitlines()
    columns = _cells(header)
    if unknown := [title for title in columns if title not in cells]:
        raise InputError(f"the table {table!r} has a column that nothing measures: {unknown[0]}")
    rows = {_cells(line)[0]: line for line in lines}
    rows[cells[columns[0]]] = f"| {' | '.join(cells[title] for title in columns)} |"
    known = [rows.pop(key) for row in order if (key := row[columns[0]]) in rows]
    text = "\n".join([header, rule, *known, *rows.values(), ""])
    return page[: found.start(1)] + text + page[found.end(1) :]


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip("|").split("|")]
