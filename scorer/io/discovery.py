"""Which of the files and folders under a folder are runs."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sightline.bags.bag_reader import is_bag
from sightline.bags.run_folder import holds_run

TRAJECTORY_SUFFIXES = (".ply", ".tum", ".csv", ".tsv", ".txt")


def find_runs(paths: Iterable[Path]) -> list[Path]:
    """Each run folder, bag and trajectory file at or under `paths`, once, in natural order."""
    found: dict[str, Path] = {}
    for path in paths:
        for run in _runs_under(path, set()) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(run), run)
    return list(found.values())


def _runs_under(folder: Path, seen: set[Path]) -> Iterator[Path]:
    if folder.resolve() in seen:  # a link back up the tree
        return
    seen.add(folder.resolve())
    if not os.access(folder, os.R_OK | os.X_OK) or holds_run(folder) or _is_one_bag(folder):
        yield folder
        return
    for entry in sorted(folder.iterdir(), key=_natural):
        if entry.name.startswith("."):
            continue
        if entry.is_dir():
            yield from _runs_under(entry, seen)
        elif is_bag(entry) or _is_trajectory(entry):
            yield entry


def _is_one_bag(folder: Path) -> bool:
    """A bag, even with its metadata lost, and not a folder of separate bare files."""
    if (folder / "metadata.yaml").exists():
        return True
    if not is_bag(folder):
        return False
    parts = [file.name for file in folder.iterdir() if file.is_file() and is_bag(file)]
    first = [name for name in parts if re.search(r"_0\.", name)]
    return len(first) == 1 and all(name.startswith(first[0].rpartition("_")[0]) for name in parts)


def _is_trajectory(file: Path) -> bool:
    """Scenes, notes and tables are text too, so a text file must be named like a path."""
    if file.suffix.lower() in (".ply", ".tum"):
        return True
    if re.search(
        r"(?i)object_(list|result)|^(world|regions|credits|readme|notes?|table|scores?)\b",
        file.name,
    ):
        return False
    return file.suffix.lower() in TRAJECTORY_SUFFIXES


def _natural(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), path.name)
