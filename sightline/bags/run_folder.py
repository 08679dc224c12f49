"""A run folder: `bag/`, `trajectory.ply`, `photos/` and `run.json`. Nothing is overwritten."""

import os
from collections.abc import Iterable
from pathlib import Path

from sightline import __version__
from sightline.errors import InputError, SightlineError
from sightline.findings import Photo, photo_file
from sightline.records import Finding, KeepOutReport, LegReport, Outcome, Report, Status
from sightline.settings import Settings
from sightline.settings.load import StoredSettings

BAG = "bag"
TRAJECTORY = "trajectory.ply"
RUN_JSON = "run.json"


class RunInfo(Report):
    """The content of `run.json`. A relative folder in the file starts from the run folder."""

    sightline_version: str = __version__
    instruction: str = ""
    outcome: Outcome
    reason: str = ""
    model_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    model_pictures: int | None = None
    mission_seconds: float = 0.0
    path_m: float = 0.0
    collisions: int | None = None  # only a simulator can count them
    understood: str = ""
    legs: tuple[LegReport, ...] = ()
    keep_outs: tuple[KeepOutReport, ...] = ()
    answer: Finding | None = None
    guess: Finding | None = None  # the best that it had, if there is no answer
    reply: str = ""
    age_s: float | None = None
    photos: tuple[Photo, ...] = ()
    model: str = ""  # the name of the model that answered
    graph: str = ""  # "inprocess" or "ros"
    sim: str = ""  # "embedded" or "gazebo"; empty on a real robot
    scene_dir: str | None = None
    set_dir: str | None = None
    question: str | None = None  # "q4"
    pass_number: int | None = None  # from 1
    recording_error: str = ""  # why the bag ends before the mission did, or lacks its photos
    settings: StoredSettings = Settings()

    @classmethod
    def from_status(cls, status: Status, settings: Settings, **fields: object) -> "RunInfo":
        """From a mission's last status, with what only its runner knows in `fields`."""
        told = {name: value for name, value in status if name in cls.model_fields}
        told["outcome"] = status.outcome or "failed"
        answered = {"model": status.answered_by} if status.answered_by else {}
        return cls.model_validate(told | {"settings": settings} | fields | answered)


def holds_run(folder: Path) -> bool:
    """Whether a run has left anything here, finished or not."""
    names = (BAG, TRAJECTORY, photo_file(1), RUN_JSON)
    return any(os.path.lexists(folder / name) for name in names)


def create_run_folder(folder: Path) -> Path:
    """Make the folder, or take one with no run in it. Returns the path for its bag."""
    if holds_run(folder):
        raise InputError(f"{folder}: already holds a run, which is left as it is. Choose another.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except FileExistsError:
        raise InputError(f"{folder}: is a file, not a folder") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot make the run folder: {error.strerror}") from None
    if not os.access(folder, os.W_OK):
        raise InputError(f"{folder}: cannot write in this folder")
    return folder / BAG


def write_photos(folder: Path, photos: Iterable[Photo]) -> None:
    """Those that have their bytes. A name that came over the network is not used as a path."""
    for number, photo in enumerate(photos, start=1):
        if photo.jpeg:
            path = folder / photo_file(number)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(photo.data)


def write_run(folder: Path, info: RunInfo) -> None:
    """Write `run.json` whole or not at all: it is the mark of a finished run."""
    path, partial = folder / RUN_JSON, folder / f"{RUN_JSON}.partial"
    try:
        write_photos(folder, info.photos)
    except OSError as error:
        why = info.recording_error or f"the photos could not be written: {error.strerror}"
        info = info.model_copy(update={"recording_error": why})
    text = _from(Path.cwd(), info).model_dump_json(
        indent=2, exclude={"photos": {"__all__": {"jpeg"}}}
    )
    try:
        with partial.open("w", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        partial.unlink(missing_ok=True)
        raise SightlineError(
            f"{path}: cannot be written: {error.strerror}. The outcome was {info.outcome}."
        ) from None


def read_run(folder: Path) -> RunInfo:
    path = folder / RUN_JSON
    try:
        return _from(folder, RunInfo.from_json(path.read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def find_bag(path: Path) -> Path:
    """The bag of a run folder; any other path is taken for a bag itself."""
    return path / BAG if (path / BAG).is_dir() else path


def _from(start: Path, info: RunInfo) -> RunInfo:
    """With its folders made absolute, relative ones being taken from `start`."""
    folders = {"scene_dir": info.scene_dir, "set_dir": info.set_dir}
    return info.model_copy(
        update={name: os.path.abspath(start / old) for name, old in folders.items() if old}
    )
