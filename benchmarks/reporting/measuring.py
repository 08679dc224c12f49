"""Running the measurements behind the rows. What is already in the output folder is used again."""

import json
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scorer.runs import Run, score_runs
from sightline.errors import InputError, SightlineError

CHECKOUT = Path(__file__).resolve().parents[2]
SENTENCES_IN_A_SCENE = 5


@dataclass(frozen=True)
class Bench:
    """One `sightline bench`."""

    name: str
    options: tuple[str, ...] = ()
    data_set: str = ""  # the option of figures.py that gives its folder
    generated: str = ""  # or the `--kind` of set that make_flats.py makes for it
    explored: tuple[str, ...] | None = None  # the settings of a tour that each run starts from


@dataclass(frozen=True)
class Workspace:
    out: Path
    data_sets: Mapping[str, Path]
    seed: int
    sentences: int  # in a generated set
    jobs: int | None

    def runs(self, bench: Bench) -> list[Run]:
        name = f"{bench.name}-{self.sentences}" if bench.generated else bench.name
        questions = self._generate(bench) if bench.generated else self.data_sets[bench.data_set]
        options = [*bench.options, "--no-bags", "--seed", self.seed]
        if bench.explored is not None:
            self.tours(bench.name, bench.data_set, bench.explored)
            options += ["--places", self.out / f"{bench.name}-places" / str(self.seed)]
        options += ["--jobs", self.jobs] if self.jobs else []
        command = ["-m", "sightline_cli", "bench", questions, "--out", self.out / name, *options]
        _run(sys.executable, *command, shown=True)
        runs, problems = score_runs([self.out / name])
        if problems:
            raise SightlineError(f"{name}: a run could not be scored: {problems[0]}")
        return runs

    def tours(self, name: str, data_set: str, settings: Sequence[str], passes: int = 1) -> str:
        """Explore each scene of a set. Returns how that went, in words."""
        places = self.out / f"{name}-places"
        if not (self.out / f"{name}-tours.json").exists():
            shutil.rmtree(places, ignore_errors=True)
        options = ["--seed", *range(self.seed, self.seed + passes), "--jobs", self.jobs or 1]
        options += (word for setting in settings for word in ("--set", setting))
        folders = self.data_sets[data_set], places
        return str(self.printed(f"{name}-tours", "exploring.py", *folders, *options)["summary"])

    def printed(self, name: str, script: str, *arguments: object) -> dict[str, Any]:
        """The object that a script of this folder prints last, when it is given `--json`."""
        saved = self.out / f"{name}.json"
        if not saved.exists():
            output = _python(f"benchmarks/{script}", *arguments, "--json")
            self.out.mkdir(parents=True, exist_ok=True)
            saved.write_text(output.splitlines()[-1], encoding="utf-8")
        return json.loads(saved.read_text(encoding="utf-8"))

    def _generate(self, bench: Bench) -> Path:
        folder = self.out / "sets" / f"{bench.generated}-{self.sentences}"
        if not (folder / "questions.json").exists():  # which is written last
            shutil.rmtree(folder, ignore_errors=True)
            size = ["--scenes", self.sentences // SENTENCES_IN_A_SCENE]
            size += ["--questions", SENTENCES_IN_A_SCENE]
            kind = ["--kind", bench.generated, "--seed", self.seed]
            _python("benchmarks/make_flats.py", folder, *kind, *size)
        return folder


def measured_commit() -> str:
    """The last commit that changed anything but prose and tests. Raises if the code differs."""
    code = ["--", ".", ":!*.md", ":!docs", ":!test"]
    if changed := _run("git", "status", "--porcelain", *code):
        raise InputError(f"a figure names its commit, so commit these first:\n{changed}")
    return _run("git", "log", "-1", "--format=%h", *code).strip()


def _python(*arguments: object) -> str:
    return _run(sys.executable, *arguments)


def _run(*command: object, shown: bool = False) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, cwd=CHECKOUT, stdout=None if shown else subprocess.PIPE, text=True)
    if done.returncode:
        raise SightlineError(f"`{' '.join(words)}` exited with {done.returncode}")
    return done.stdout or ""
