"""Keeps a live robot's runs folder within its limit, and warns before the disk is full."""

import contextlib
import re
import shutil
from pathlib import Path

from sightline.bags.run_folder import BAG, RUN_JSON, TRAJECTORY, read_run
from sightline.errors import InputError
from sightline.findings import PHOTOS
from sightline.settings.recording import RecordingSettings

_MISSION_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_PHOTO = re.compile(r"\d+\.jpg")
_OWN_FILES = (f"{BAG}/{BAG}_0.mcap", f"{BAG}/metadata.yaml", TRAJECTORY, RUN_JSON)


def prune(runs_dir: Path, limit_mb: float) -> list[Path]:
    """Remove the oldest finished runs until all fit, and return them. The newest always stays.

    A run that has been renamed, or has anything else in it, is its user's: it is not even counted.
    """
    runs = [folder for folder in runs_dir.iterdir() if _is_own(folder)] if runs_dir.is_dir() else []
    excess = sum(map(_size, runs)) - limit_mb * 1e6
    finished = [folder for folder in runs if (folder / RUN_JSON).is_file()]
    finished.sort(key=lambda folder: ((folder / RUN_JSON).stat().st_mtime_ns, folder.name))
    removed = []
    for folder in filter(_is_readable, finished[:-1]):
        if excess <= 0:
            break
        excess -= _size(folder)
        _remove(folder)
        removed.append(folder)
    return removed


def space_warning(folder: Path, settings: RecordingSettings) -> str:
    """Empty while there is room. The folder need not exist yet."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    free_mb, least_mb = shutil.disk_usage(existing).free / 1e6, settings.min_free_mb
    if free_mb >= least_mb + settings.warn_ahead_mb:
        return ""
    stops = f"stops at {least_mb:g} MB" if free_mb >= least_mb else "has stopped"
    return (
        f"the disk of {folder} has {free_mb:.0f} MB free, and recording {stops}: "
        "make room, or set recording.max_runs_mb"
    )


def _own_files(folder: Path) -> list[Path]:
    """In the order of removal: while `run.json` stays, one that was cut short can be finished."""
    photos = [path for path in folder.glob(f"{PHOTOS}/*") if _PHOTO.fullmatch(path.name)]
    return [*photos, *(folder / name for name in _OWN_FILES)]


def _is_own(folder: Path) -> bool:
    if not _MISSION_ID.fullmatch(folder.name) or folder.is_symlink() or not folder.is_dir():
        return False
    own = {folder / BAG, folder / PHOTOS, *_own_files(folder)}
    return all(path in own and not path.is_symlink() for path in folder.rglob("*"))


def _is_readable(folder: Path) -> bool:
    try:
        read_run(folder)
    except InputError:  # damaged, or of a newer release
        return False
    return True


def _size(folder: Path) -> int:
    size = 0
    for path in _own_files(folder):
        with contextlib.suppress(FileNotFoundError):
            size += path.stat().st_size
    return size


def _remove(folder: Path) -> None:
    for path in _own_files(folder):
        path.unlink(missing_ok=True)
    for empty in (folder / BAG, folder / PHOTOS, folder):
        with contextlib.suppress(FileNotFoundError):
            empty.rmdir()
