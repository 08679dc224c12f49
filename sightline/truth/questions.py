"""A question set, in the layout of the CMU VLN Challenge's `questions/` folder."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, permutations
from pathlib import Path
from typing import Any, Literal

from sightline.errors import InputError
from sightline.formats.tables import column_name
from sightline.formats.text_files import read_json, version
from sightline.truth.scene import find_file, find_world

MAX_MEGABYTES = 16
LAYOUT = 'a list of {"scene": NAME, "questions": {TYPE: [TEXT, ...]}}'

Type = Literal["instruction", "room", "count", "find"]
_TYPES: dict[str, Type] = {"room": "room", "rooms": "room", "numerical": "count"}
_TYPES |= {"object_reference": "find"}

_ANSWERED_BY: dict[str, Type] = {"count": "count", "id": "find", "region": "room"}
_CHALLENGE_ORDER: tuple[Type, ...] = ("count", "find", "instruction", "room")
_MOST_ORDERS = 720  # every order of six types

Texts = dict[str, tuple[str, str]]  # a question's type and text, by its id
Groups = dict[str, list[str]]  # a scene's texts, by their type


@dataclass(frozen=True)
class SceneQuestion:
    """One instruction or question of a set."""

    scene: str
    id: str  # "q4": a scene's questions are numbered straight through their types
    text: str
    scene_dir: Path
    reference: Path | None = None
    type: Type = "instruction"  # any other is judged by the scene's `answers.json`

    @property
    def is_room(self) -> bool:
        return self.type == "room"

    @property
    def drivable(self) -> bool:
        """Whether the scene can be simulated."""
        return find_world(self.scene_dir) is not None


def read_questions(set_dir: Path, every_type: bool = False) -> list[SceneQuestion]:
    """The set's instructions, in its order, and with `every_type` its other questions too."""
    return [
        _question(set_dir / scene, name, kind, text)
        for scene, groups in _scenes(set_dir).items()
        for name, (kind, text) in _numbered(set_dir / scene, groups).items()
        if every_type or kind not in _TYPES
    ]


def scene_names(set_dir: Path) -> list[str]:
    return list(_scenes(set_dir))


def find_question(scene_dir: Path, question_id: str, text: str = "") -> SceneQuestion:
    """Question `qN` of a scene, from the set that the scene's folder is in.

    Given the `text` that a run recorded, it is found even if its number has changed since.
    """
    scene_dir = scene_dir.absolute() if scene_dir.name not in ("", "..") else scene_dir.resolve()
    wanted = "q" + question_id.strip().lower().removeprefix("q")
    texts = _numbered(scene_dir, _scenes(scene_dir.parent).get(scene_dir.name, {}))
    same = [name for name, (_, own) in texts.items() if own.split() == text.split()]
    if text and same and wanted not in same:
        wanted = same[0]
    if wanted not in texts:
        raise InputError(
            f"{scene_dir.parent / 'questions.json'}: {scene_dir.name} has no question "
            f"{question_id!r}; it has {', '.join(texts) or 'none'}"
        )
    return _question(scene_dir, wanted, *texts[wanted])


def _question(scene_dir: Path, name: str, kind: str, text: str) -> SceneQuestion:
    reference = find_file(scene_dir, f"trajectory_{name}.ply")
    return SceneQuestion(
        scene_dir.name, name, text, scene_dir, reference, _type(kind) or "instruction"
    )


def _type(kind: str) -> Type | None:
    return "instruction" if "instruction" in kind else _TYPES.get(kind)


def _numbered(scene_dir: Path, groups: Groups) -> Texts:
    """The questions of the known types, numbered straight through all the types.

    JSON's keys have no order, and tools sort them. So the types go in the challenge's order,
    unless another fits the numbers that the scene's own files use better.
    """
    shown = _types_shown(scene_dir) if len(groups) > 1 else {}

    def in_order(kinds: Iterable[str]) -> Texts:
        texts = enumerate(((kind, text) for kind in kinds for text in groups[kind]), start=1)
        return {f"q{n}": (kind, text) for n, (kind, text) in texts if _type(kind)}

    def fit(texts: Texts) -> int:
        return sum(shown.get(name) == _type(kind) for name, (kind, _) in texts.items())

    fixed = sorted(groups, key=lambda kind: ((*_CHALLENGE_ORDER, None).index(_type(kind)), kind))
    return max(map(in_order, islice(permutations(fixed), _MOST_ORDERS)), key=fit)


def _types_shown(scene_dir: Path) -> dict[str, Type]:
    """The type of each question that has a reference path, referents or an answer."""
    paths = (re.fullmatch(r"trajectory_(q\d+)\.ply", p.name.lower()) for p in scene_dir.glob("*"))
    names = [*(found[1] for found in paths if found), *_by_question(scene_dir, "referents.json")]
    shown: dict[str, Type] = dict.fromkeys(names, "instruction")
    for name, answer in _by_question(scene_dir, "answers.json").items():
        for field, kind in _ANSWERED_BY.items():
            if isinstance(answer, dict) and field in answer:
                shown[name] = kind
    return shown


def _by_question(scene_dir: Path, name: str) -> dict[str, Any]:
    with suppress(InputError):  # that is said when the scene is scored, and spares the others
        if (path := find_file(scene_dir, name)) and isinstance(
            entries := read_json(path, MAX_MEGABYTES), dict
        ):
            return {question.strip().lower(): entry for question, entry in entries.items()}
    return {}


def _scenes(set_dir: Path) -> dict[str, Groups]:
    path = set_dir / "questions.json"
    if not path.exists():
        path = find_file(set_dir, path.name) or path
    return _read_scenes(path, version(path))


@lru_cache(maxsize=16)
def _read_scenes(path: Path, _version: object) -> dict[str, Groups]:
    entries = read_json(path, MAX_MEGABYTES)
    if not isinstance(entries, list):
        raise InputError(f"{path}: expected {LAYOUT}")
    scenes: dict[str, Groups] = {}
    for position, entry in enumerate(entries, start=1):
        try:
            scene, groups = _scene_entry(entry)
        except ValueError as error:
            raise InputError(f"{path}: entry {position}: {error}") from None
        if scene in scenes:
            raise InputError(f"{path}: entry {position}: the scene {scene!r} is listed twice")
        scenes[scene] = groups
    if not any(_type(kind) for groups in scenes.values() for kind in groups if groups[kind]):
        raise InputError(
            f"{path}: no question is of the type instruction_following, {', '.join(_TYPES)}"
        )
    return scenes


def _scene_entry(entry: Any) -> tuple[str, Groups]:
    """A scene's name, and its questions."""
    fields = {column_name(k): v for k, v in entry.items()} if isinstance(entry, dict) else {}
    scene, by_type = fields.get("scene"), fields.get("questions")
    if not isinstance(scene, str) or not isinstance(by_type, dict):
        raise ValueError(f"expected {LAYOUT}")
    scene = scene.strip()
    if scene in ("", ".", "..") or "/" in scene or not scene.isprintable():
        raise ValueError(f"the scene {scene!r} is not the name of a folder")
    groups: Groups = {}
    for kind, group in by_type.items():
        if not isinstance(group, list) or not all(isinstance(text, str) for text in group):
            raise ValueError(f"{kind!r} is not a list of sentences")
        if column_name(kind) in groups:
            raise ValueError(f"the type {kind!r} is given twice")
        groups[column_name(kind)] = [re.sub(r"[ \t]+", " ", text).strip() for text in group]
    return scene, groups
