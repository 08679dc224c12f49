"""Measure the figures of docs/benchmarks.md and the README again, and rewrite their tables.

    python benchmarks/figures.py OUT --challenge DIR --practice DIR --homes DIR [--row NAME]...

Each row is written as soon as it has been measured, with the commit and the seed. Its runs are kept
in OUT/COMMIT/seed-N, so the same command resumes, and the runs of two commits are never mixed.
"""

import argparse
import os
import sys
from pathlib import Path

from reporting.measuring import CHECKOUT, SENTENCES_IN_A_SCENE, Workspace, measured_commit
from reporting.rows import ROWS, Cells, Row
from reporting.tables import with_row

from sightline.errors import InputError, SightlineError

DATA_SETS = ("challenge", "practice", "homes", "offices", "sites")
PAGES = {"missions": "docs/benchmarks.md", "other": "docs/benchmarks.md", "headline": "README.md"}


def write(row: Row, cells: Cells) -> None:
    for table in row.tables:
        page = CHECKOUT / PAGES[table]
        order = [_labels(one) for one in ROWS]
        text = with_row(page.read_text(encoding="utf-8"), table, _labels(row) | cells, order)
        page.write_text(text, encoding="utf-8")


def _labels(row: Row) -> Cells:
    return {"Row": f"`{row.name}`", "What was run": row.title}


def remake(rows: list[Row], args: argparse.Namespace) -> None:
    commit = measured_commit()
    folders = {name: folder.resolve() for name in DATA_SETS if (folder := getattr(args, name))}
    out = args.out.resolve() / commit / f"seed-{args.seed}"
    workspace = Workspace(out, folders, args.seed, args.sentences, args.jobs)
    for row in rows:
        cells = row.measure(workspace)
        if measured_commit() != commit:
            raise SightlineError(f"the code changed while {row.name} ran, so delete {out}")
        print(f"{row.name}: " + "; ".join(f"{key}: {cell}" for key, cell in cells.items()))
        write(row, cells | {"Commit, seed": f"{commit}, {args.seed}"})


def main() -> int:
    by_name = {row.name: row for row in ROWS}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("out", type=Path, help="where the runs are kept")
    for name in DATA_SETS:
        parser.add_argument(f"--{name}", type=Path, metavar="DIR", help="that set's folder")
    parser.add_argument("--row", action="append", choices=by_name, help="only these, in this order")
    parser.add_argument("--seed", type=int, default=0, help="of the errors and the generated sets")
    parser.add_argument("--sentences", type=int, default=200, help="in each generated set")
    parser.add_argument("--jobs", type=int, help="missions at once")
    args = parser.parse_args()
    if args.sentences < 1 or args.sentences % SENTENCES_IN_A_SCENE:
        parser.error(f"--sentences must be a positive multiple of {SENTENCES_IN_A_SCENE}")
    rows = [by_name[name] for name in args.row or by_name]
    for name, user in {name: row.name for row in rows for name in row.data_sets}.items():
        if not (folder := getattr(args, name)) or not (folder / "questions.json").is_file():
            parser.error(f"the row {user} needs --{name}, a folder that holds questions.json")
    # The measurements inherit these. A step is timed on one thread, and on this checkout's code.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", PYTHONPATH=str(CHECKOUT))
    try:
        remake(rows, args)
    except SightlineError as error:
        print(f"figures.py: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
