"""Every question of a set, several times over, in worker processes.

A mission runs in a hidden folder that is renamed when it has ended. A run folder that can be seen
is therefore whole, and a bench that was stopped goes on from those that are missing.
"""

import fcntl
import json
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import cv2

from agent_node.place.store import Store
from sightline.bags.run_folder import RunInfo, holds_run
from sightline.errors import InputError, SightlineError
from sightline.formats.text_files import read_json
from sightline.settings import Settings
from sightline.settings.keys import without_keys
from sightline.settings.load import flatten, load_settings
from sightline.truth.questions import SceneQuestion, read_questions
from sightline_sim.running.runners import Graph, Sim, find_runner
from sightline_sim.running.runs import finish_run, was_interrupted
from sightline_sim.worlds.noise import draw

BENCH_JSON = "bench.json"
_UNFINISHED = ".unfinished"
_WHO_PAYS = ("model.api_key_env", "model.api_key_file")  # these change no result


@dataclass(frozen=True)
class BenchPlan:
    set_dir: Path
    out: Path
    settings: Settings
    graph: Graph
    sim: Sim
    bags: bool
    places: Path | None = None  # it holds a place for each scene, by the scene's name


@dataclass(frozen=True)
class Job:
    question: SceneQuestion
    pass_number: int  # from 1

    @property
    def name(self) -> str:
        """Its run folder, from the bench's."""
        return f"pass{self.pass_number}/{self.question.scene}_{self.question.id}"

    def seed(self, bench_seed: int) -> int:
        """Its own, and the same whichever other questions are run."""
        return int(draw(bench_seed, self.name) * 2**31)


def pick_questions(set_dir: Path, patterns: Sequence[str]) -> list[SceneQuestion]:
    """Those that can be driven. A pattern is SCENE, SCENE/qN or SCENE/TYPE, with any wildcards."""
    questions = [q for q in read_questions(set_dir, every_type=True) if q.drivable]
    if not questions:
        raise InputError(
            f"{set_dir}: no scene has a world.txt or world.glb, so nothing can be driven"
        )
    for pattern in patterns:
        if not any(_matches(question, pattern) for question in questions):
            raise InputError(f"{set_dir}: no question that can be driven matches {pattern!r}")
    return [q for q in questions if not patterns or any(_matches(q, p) for p in patterns)]


def _matches(question: SceneQuestion, pattern: str) -> bool:
    names = question.scene, f"{question.scene}/{question.id}", f"{question.scene}/{question.type}"
    return any(fnmatchcase(name, pattern) for name in names)


@contextmanager
def claim(bench: BenchPlan) -> Iterator[None]:
    """Take the folder for this bench, unless it is in use or holds runs of other settings."""
    wanted = {"set": str(bench.set_dir.resolve()), "graph": bench.graph, "sim": bench.sim}
    wanted |= flatten(bench.settings)
    if bench.places:
        wanted["graph.place_dir"] = str(bench.places.resolve())
    path = bench.out / BENCH_JSON
    if bench.out.is_file():
        raise InputError(f"{bench.out}: is a file, not a folder")
    if path.exists():
        _check_same(path, wanted)
    elif holds_run(bench.out) or any(bench.out.glob("pass[0-9]*")):
        raise InputError(f"{bench.out}: already holds runs, and no {BENCH_JSON}. Choose another.")
    else:
        bench.out.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(wanted, indent=2) + "\n", encoding="utf-8")
    with path.open("rb") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{bench.out}: another bench is running here") from None
        shutil.rmtree(bench.out / _UNFINISHED, ignore_errors=True)
        try:
            yield
        finally:
            shutil.rmtree(bench.out / _UNFINISHED, ignore_errors=True)


def _check_same(path: Path, wanted: dict[str, Any]) -> None:
    stored = read_json(path, 1)
    if not isinstance(stored, dict):
        raise InputError(f"{path}: is not a bench's record of its settings")
    if stored.keys() != wanted.keys():
        raise InputError(f"{path}: another release made these runs. Choose another --out.")
    for name, value in wanted.items():
        if stored[name] != value and name not in _WHO_PAYS:
            old = without_keys(stored[name])
            raise InputError(
                f"{path}: these runs have {name} = {old!r}, not {value!r}. "
                "Resume with the same settings, or choose another --out."
            )


def run_jobs(
    bench: BenchPlan, jobs: list[Job], workers: int
) -> Iterator[tuple[Job, RunInfo | str]]:
    """Each job as it ends, with its result or with why it has none."""
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
        os.environ[name] = "1"  # read by the workers, as they import NumPy
    waiting = iter(jobs)
    running: dict[Future[RunInfo], Job] = {}
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start_worker) as pool:
        while True:
            # Nothing is queued, so Ctrl-C has only the running missions to wait for.
            for job in islice(waiting, workers - len(running)):
                running[pool.submit(run_job, bench, job)] = job
            if not running:
                return
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                error = future.exception()
                if isinstance(error, InputError):
                    raise error
                if isinstance(error, BrokenProcessPool):
                    raise SightlineError("a worker was killed. The same command resumes the bench.")
                yield running.pop(future), future.result() if error is None else repr(error)


def run_job(bench: BenchPlan, job: Job) -> RunInfo:
    sim = bench.settings.sim.model_copy(update={"seed": job.seed(bench.settings.sim.seed)})
    settings = bench.settings.model_copy(update={"sim": sim})
    question, folder = job.question, bench.out / _UNFINISHED / job.name
    folder.mkdir(parents=True)
    runner = find_runner(bench.graph, bench.sim)
    with TemporaryDirectory() as copy:
        if bench.places:  # so that no question profits from another
            shutil.copy(Store(bench.places / question.scene).path, copy)
            settings = load_settings((), {"graph.place_dir": copy}, settings)
        out = folder if bench.bags else None
        run = runner(question.scene_dir, question.text, settings, out, None)
    place = {"set_dir": str(bench.set_dir), "question": question.id, "pass_number": job.pass_number}
    info = run.info.model_copy(update=place)
    if not was_interrupted(info):
        finish_run(folder, info, run.path)
        (bench.out / job.name).parent.mkdir(exist_ok=True)
        folder.rename(bench.out / job.name)
    return info


def _start_worker() -> None:
    cv2.setNumThreads(1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a running mission sets its own handler
    threading.Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
