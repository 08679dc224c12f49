"""The robot's run folders, and the atlas of one. These run in a worker process."""

import contextlib
import tempfile
from pathlib import Path

from scorer.atlas import write_atlas
from sightline.bags.run_folder import RUN_JSON, read_run
from sightline.errors import InputError
from sightline_cli.console.limits import RUNS_LISTED, NotFoundError
from sightline_cli.console.schema import PastRun, PastRuns
from sightline_cli.options.scoring import ScoringOptions, load_any_runs


def listed(folder: Path, start: int) -> PastRuns:
    """The newest first. One that cannot be read, or is being pruned, is left out."""
    ended = {}
    for path in folder.glob(f"*/{RUN_JSON}"):
        with contextlib.suppress(OSError):
            ended[path.parent] = path.stat().st_mtime
    runs, end = [], start + RUNS_LISTED
    for run in sorted(ended, key=ended.__getitem__, reverse=True)[start:end]:
        with contextlib.suppress(InputError):
            info = read_run(run)
            told = info.model_dump(include={"instruction", "outcome"}) | {"success": info.success}
            runs.append(PastRun(name=run.name, ended_at=ended[run], **told))
    return PastRuns(runs=tuple(runs), next=end if end < len(ended) else None)


def atlas(folder: Path, name: str) -> bytes:
    """The name is only ever compared with those that the folder has."""
    found = [path.parent for path in folder.glob(f"*/{RUN_JSON}") if path.parent.name == name]
    if not found:
        raise NotFoundError("there is no such run, or it is still being written")
    scoring = ScoringOptions()
    runs, unmarked, skipped = load_any_runs(found, scoring.given(), scoring.tau)
    with tempfile.TemporaryDirectory() as scratch:
        write_atlas(runs, page := Path(scratch, "atlas.html"), skipped, unmarked)
        return page.read_bytes()
