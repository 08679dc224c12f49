"""Writes the tables of docs/settings.md from the settings' own descriptions."""

import itertools
import json
from pathlib import Path
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from sightline.settings.names import FIELDS

PAGE = Path(__file__).resolve().parents[1] / "docs" / "settings.md"
MARK = "<!-- The rest is written by scripts/settings_table.py. -->\n"
INTRODUCTIONS = {
    "robot": "The robot's body.",
    "mission": "The limits of a mission, and the parts of the policy that it uses.",
    "model": "Which [model](models.md) is asked, and how. A profile sets most of these.",
    "sensor": "What the robot assumes about its model, its depth and its pose. Its belief in a "
    "thing is kept\nas log odds, which each box raises and each miss lowers. You seldom need "
    "to [change these](models.md#tuning).",
    "camera": "The [camera](cameras.md), and its topics. A profile sets most of these.",
    "graph": "The frames, topics and folders that the ROS nodes use.",
    "recording": "What is [recorded](recording.md), and how much disk it may take.",
    "sim": "The [simulator](simulation.md). These have no effect on a real robot.",
}
_KINDS = {bool: "boolean", int: "integer", float: "number", str: "text"}
_BOUNDS = {"gt": ">{:g}", "ge": "≥{:g}", "lt": "<{:g}", "le": "≤{:g}"}


def page() -> str:
    lines = []
    for group, names in itertools.groupby(FIELDS, lambda name: name.rpartition(".")[0]):
        lines += ["", f"## {group}", "", INTRODUCTIONS[group], ""]
        lines += ["| Name | Default | Limits | Meaning |", "|---" * 4 + "|"]
        for name in names:
            field = FIELDS[name]
            cells = (f"`{name}`", _default(field), _values(field), field.description or "")
            lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


def _default(field: FieldInfo) -> str:
    text = field.default if isinstance(field.default, str) else json.dumps(field.default)
    return f"`{text}`" if text else "empty"


def _values(field: FieldInfo) -> str:
    if get_origin(field.annotation) is Literal:
        return ", ".join(f"`{choice}`" for choice in get_args(field.annotation))
    bounds = [
        form.format(getattr(rule, name))
        for rule in field.metadata
        for name, form in _BOUNDS.items()
        if hasattr(rule, name)
    ]
    if get_origin(field.annotation) is dict:
        return "mapping"
    kinds = get_args(field.annotation) or (field.annotation,)
    named = " or ".join(_KINDS.get(kind, "null") for kind in kinds)
    shown_by_default = named in ("boolean", "text", "number")
    return " ".join(bounds if shown_by_default else [named, *bounds])


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
