"""Read runs, and score them: Sightline's run folders, and anybody's bags and trajectories."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from scorer.io.discovery import find_runs
from scorer.io.trajectory import read_bag_path
from scorer.rules.constraints import TAU_M
from scorer.rules.frame_checks import doubts
from scorer.tasks import NoMarks, Score, ScoringTask, make_task, question_task
from sightline import topics
from sightline.bags.bag_reader import Bag, is_bag
from sightline.bags.run_folder import BAG, RUN_JSON, TRAJECTORY, RunInfo, holds_run, read_run
from sightline.errors import InputError
from sightline.formats.trajectory import Trajectory, read_trajectory
from sightline.truth.questions import find_question, scene_names
from sightline.truth.scene import find_annotation

UNKNOWN_MODEL = "not recorded"
QUESTION = re.compile(r"(?i)(?<![a-z0-9])q(\d+)(?![a-z0-9])")


@dataclass(frozen=True)
class Given:
    """What the user says of a run. It wins over what the run says of itself."""

    scene: Path | None = None
    instruction: str | None = None
    reference: Path | None = None
    question: str | None = None
    questions: Path | None = None  # a set, whose scene and question the run's path names
    topic: str | None = None
    frame: str | None = None
    model: str | None = None


@dataclass(frozen=True, eq=False)
class LoadedRun:
    """What a run holds, before any scene is looked for."""

    path: Path
    trajectory: Trajectory
    text: str  # empty if it does not say what it was told
    model: str
    info: RunInfo | None
    bag: Path | None


@dataclass(frozen=True, eq=False)
class Run:
    """A path, with the task that it was driven for."""

    path: Path
    task: ScoringTask
    trajectory: Trajectory
    question: str | None
    model: str
    info: RunInfo | None  # only a finished run folder has it
    bag: Path | None  # Sightline's own recording, if there is one
    tau: float = TAU_M

    @cached_property
    def scored(self) -> Score:
        return self.task.score(self.trajectory.points, self.tau)

    def rescored(self, score: Score) -> "Run":
        """The same run at the `tau` of a score of it."""
        run = replace(self, tau=score.tau)
        vars(run).update(scored=score, doubts=self.doubts)
        return run

    @property
    def score(self) -> float:
        return self.scored.score

    @property
    def score_strict(self) -> float | None:
        return self.scored.score_strict

    @property
    def key(self) -> tuple[str, str]:
        """The same for all runs of one question."""
        return self.task.scene.name, " ".join(self.task.instruction.text.casefold().split())

    @property
    def told_this(self) -> bool:
        """Whether `run.json` reports on the words that are being scored."""
        said = (self.info.instruction, self.info.understood) if self.info else ()
        return self.key[1] in (" ".join(text.casefold().split()) for text in said)

    @cached_property
    def doubts(self) -> tuple[str, ...]:
        return doubts(self.trajectory.points, self.task.scene)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.doubts + self.trajectory.notes + self.task.notes


def score_run(path: Path, given: Given | None = None, tau: float = TAU_M) -> Run:
    """A run folder, a bag or a trajectory file."""
    given = given or Given()
    return score_loaded(load_run(path, given), given, tau)


def load_run(path: Path, given: Given) -> LoadedRun:
    """What lies in a run folder shares its `run.json`."""
    if not path.exists():
        raise InputError(f"{path}: no such file or folder")
    folder = path.parent if path.name in (BAG, TRAJECTORY, RUN_JSON) else path
    info = read_run(folder) if (folder / RUN_JSON).is_file() else None
    trajectory, bag = _driven_path(folder if path.name == RUN_JSON else path, given)
    text, model = (info.instruction, info.model) if info else _recorded(bag)
    own = folder / BAG if (folder / BAG).is_dir() else bag.path if bag and text else None
    return LoadedRun(path, trajectory, text, given.model or model or UNKNOWN_MODEL, info, own)


def score_loaded(loaded: LoadedRun, given: Given, tau: float) -> Run:
    task, question = _task(loaded.path, given, loaded.info, loaded.text)
    return Run(
        loaded.path, task, loaded.trajectory, question, loaded.model, loaded.info, loaded.bag, tau
    )


def score_runs(
    paths: Iterable[Path], given: Given | None = None, tau: float = TAU_M
) -> tuple[list[Run], list[str]]:
    """The runs under `paths`, and one line for each that could not be scored."""
    runs, problems = [], []
    for path in find_runs(paths):
        try:
            runs.append(score_run(path, given, tau))
        except (InputError, OSError) as error:
            problems.append(problem_line(path, error))
    return runs, problems


def problem_line(path: Path, error: Exception) -> str:
    return str(error) if str(error).startswith(str(path)) else f"{path}: {error}"


def _driven_path(path: Path, given: Given) -> tuple[Trajectory, Bag | None]:
    if path.name == "metadata.yaml":
        path = path.parent
    if not is_bag(path) and not path.is_dir():
        return read_trajectory(path), None
    problem = ""
    if path.is_dir() and not is_bag(path):
        if not holds_run(path):
            raise InputError(f"{path}: not a run folder or a bag; for many runs, use `table`")
        try:
            if given.topic is None or not (path / BAG).is_dir():
                return read_trajectory(path / TRAJECTORY), None
        except InputError as error:
            if not (path / BAG).is_dir():
                raise
            problem = f"{error}, so the bag was scored."
        path = path / BAG
    bag = Bag(path)
    trajectory = read_bag_path(bag, given.topic, given.frame)
    return replace(trajectory, notes=(*filter(None, [problem]), *trajectory.notes)), bag


def _recorded(bag: Bag | None) -> tuple[str, str]:
    """The instruction and the model of a Sightline recording that has no `run.json`."""
    if bag is None or topics.SETTINGS not in bag.topics:
        return "", ""
    # These bring in OpenCV and the message types, which no other run needs.
    from sightline.bags.recording import read_events
    from sightline.events import Answer, Start

    text = ""
    for event in read_events(bag.path, depth=False):
        if isinstance(event, Start):
            text = event.text
        elif isinstance(event, Answer):
            return text, event.reply.model
    return text, ""


def _task(
    path: Path, given: Given, info: RunInfo | None, text: str
) -> tuple[ScoringTask, str | None]:
    scene = given.scene or (Path(info.scene_dir) if info and info.scene_dir else None)
    wanted = given.question or (info.question if info and given.instruction is None else None)
    if scene is None and not given.instruction and (named := _named_question(path, given)):
        scene, wanted = named[0], given.question or named[1]
    elif given.questions and given.scene is None and scene is not None:
        scene = given.questions / scene.name  # the run was made where the set lay elsewhere
    if scene is None:
        raise NoMarks(f"{path}: which scene is this in? Give --scene")
    if not (given.scene or given.questions) and info and info.scene_dir:
        try:
            find_annotation(scene)
        except InputError as error:  # it is on another computer, or has only a `world.glb`
            raise NoMarks(str(error)) from None
    if wanted is None:
        if not (given.instruction or text):
            raise InputError(f"{path}: what was it told? Give --instruction or --question")
        understood = info.understood if info else ""  # the reading that was driven
        return make_task(scene, given.instruction or understood or text, given.reference), None
    if not scene.exists():
        raise InputError(f"{scene}: no such scene")
    driven = "" if given.question else text
    question = find_question(scene if scene.is_dir() else scene.parent, wanted, driven)
    if driven and driven.split() != question.text.split():
        raise InputError(f"{path}: {question.id} of {scene} is no longer the text that was driven")
    if given.reference and question.type == "instruction":
        return make_task(scene, question.text, given.reference), question.id
    return question_task(question), question.id


def _named_question(path: Path, given: Given) -> tuple[Path, str] | None:
    """The scene and question named by a path like `loft/trajectory_q4.ply` or `loft_q4.csv`."""
    beside = path.absolute().parent.parent
    set_dir = given.questions or (beside if (beside / "questions.json").is_file() else None)
    if set_dir is None:
        return None
    name = "/".join(path.absolute().parts[-4:])
    scene, numbers = _last_named(name, scene_names(set_dir)), QUESTION.findall(name)
    if scene and numbers:
        return set_dir / scene, f"q{int(numbers[-1])}"
    if given.questions:
        raise InputError(f"{path}: its name has no scene and qN of {set_dir}")
    return None


def _last_named(name: str, scenes: Sequence[str]) -> str | None:
    ends = [
        (match.end(), len(scene), scene)
        for scene in scenes
        if scene.lower() in name.lower()
        for match in re.finditer(rf"(?i)(?<![a-z0-9]){re.escape(scene)}(?![a-z0-9])", name)
    ]
    return max(ends)[2] if ends else None
