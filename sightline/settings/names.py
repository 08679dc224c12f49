"""The settings by dotted name: finding one from what a person typed, and checking its value."""

import difflib
import functools
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal, get_origin

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from sightline.errors import InputError
from sightline.formats.yaml_files import load_yaml
from sightline.settings import Settings
from sightline.settings.group import Group


def _walk(group: type[Group], prefix: str = "") -> Iterator[tuple[str, FieldInfo]]:
    for name, field in group.model_fields.items():
        if isinstance(field.default, Group):
            yield from _walk(type(field.default), f"{prefix}{name}.")
        else:
            yield prefix + name, field


FIELDS: dict[str, FieldInfo] = dict(_walk(Settings))
GROUPS = {name.rpartition(".")[0] for name in FIELDS}


def tidy(typed: object) -> str:
    return str(typed).strip().lower().replace("-", "_")


def full_name(typed: str) -> str:
    """The dotted name for one in any case, whose group may be left out where it is unique."""
    name = tidy(typed)
    if name in FIELDS:
        return name
    fits = [known for known in FIELDS if known.endswith(f".{name}")]
    if len(fits) == 1:
        return fits[0]
    if name in GROUPS:
        first = next(known for known in FIELDS if known.startswith(f"{name}."))
        raise InputError(f"{typed} is a group of settings: name one in it, such as {first}")
    if fits:
        raise InputError(f"the setting {typed} is ambiguous: write {' or '.join(fits)}")
    raise InputError(f"no setting is called {typed!r}. {_suggestion(name)}")


def checked(name: str, value: object) -> Any:
    """The value in the setting's own type. Text is read as a person would have meant it."""
    meant = _as_meant(name, value)
    try:
        result = _adapter(name).validate_python(meant)
    except ValidationError as error:
        raise refusal(name, value, error.errors()[0]["msg"]) from None
    if isinstance(meant, bool) and type(result) in (int, float):
        raise refusal(name, value, "Input should be a number")
    return result


def refusal(name: str, value: object, problem: str) -> InputError:
    """Free text is not repeated, as it may be a key or a URL with a password."""
    is_text = name not in FIELDS or FIELDS[name].annotation is str
    shown = "" if is_text or isinstance(value, dict | list) else f" cannot be {value!r:.80}"
    problem = problem.removeprefix("Value error, ")
    return InputError(f"{name}{shown}: {problem[0].lower()}{problem[1:]}")


def nest(flat: Mapping[str, Any]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for name, value in flat.items():
        *groups, leaf = name.split(".")
        functools.reduce(lambda node, group: node.setdefault(group, {}), groups, tree)[leaf] = value
    return tree


def dotted(tree: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`nest` reversed. A setting whose own value is a mapping stays whole."""
    for key, value in tree.items():
        name = prefix + str(key).strip()
        is_setting = any(f".{known}".endswith(f".{tidy(name)}") for known in FIELDS)
        if tidy(name) in GROUPS and value is None:
            continue  # a heading with everything under it commented out
        if isinstance(value, Mapping) and value and (tidy(name) in GROUPS or not is_setting):
            yield from dotted(value, f"{name}.")
        elif value != {} or tidy(name) not in GROUPS:
            yield name, value


def _suggestion(name: str) -> str:
    leaf = name.rpartition(".")[2]
    leaves = {known.rpartition(".")[2] for known in FIELDS}
    close = difflib.get_close_matches(leaf, sorted(leaves), n=1, cutoff=0.7)
    fits = [known for known in FIELDS if close and known.endswith(f".{close[0]}")]
    fits = difflib.get_close_matches(name, fits or FIELDS, n=1, cutoff=0.0 if fits else 0.7)
    return f"Did you mean {fits[0]}?" if fits else "docs/settings.md lists them all."


def _as_meant(name: str, value: object) -> object:
    """The setting's type says how its text is read: as it is, as a choice, or as YAML."""
    kind = FIELDS[name].annotation
    if kind is str and (value is None or type(value) in (int, float)):
        return "" if value is None else str(value)  # YAML's reading of `name:` and `name: 4`
    if not isinstance(value, str):
        return value
    text = value.strip()
    if kind is str:
        return text
    if get_origin(kind) is Literal:
        return text.lower()
    return None if text.lower() == "none" else load_yaml(text, name)


@functools.cache
def _adapter(name: str) -> TypeAdapter[Any]:
    field = FIELDS[name]
    parts = (field.annotation, *field.metadata, name)
    kind: Any = Annotated[parts]
    return TypeAdapter(kind, config={"allow_inf_nan": False})
