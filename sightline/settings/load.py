"""Settings from their sources. Weakest first: defaults, profiles, files, overrides."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, ValidationError

from sightline.errors import InputError
from sightline.settings import Settings
from sightline.settings.files import is_profile_file, profile_path, read_settings_file
from sightline.settings.keys import origin, without_keys
from sightline.settings.names import FIELDS, checked, dotted, full_name, nest, refusal, tidy

PROFILE_FOLDERS = {"model": "models", "camera": "cameras"}
_SET_BY_PROFILE = {"model": ("model.", "sensor."), "camera": ("camera.",)}
_FOR_ONE_SERVER = ("model.api_key_env", "model.api_key_file", "model.extra_headers")


def load_settings(
    files: Iterable[Path | str] = (),
    overrides: Mapping[str, object] | None = None,
    base: Settings | None = None,
) -> Settings:
    """`base` takes the place of the defaults, as a recording's settings do in a replay."""
    sources = [_read(Path(path)) for path in files]
    named = {full_name(typed): value for typed, value in (overrides or {}).items()}
    sources.append({name: checked(name, value) for name, value in named.items()})
    given = _merged(sources)
    values = flatten(base) if base else {}
    for group, folder in PROFILE_FOLDERS.items():
        if profile := given.get(f"{group}.profile"):
            # A new profile starts from the defaults, not from what an earlier one set.
            own = _SET_BY_PROFILE[group]
            values = {name: old for name, old in values.items() if not name.startswith(own)}
            values |= _read(profile_path(folder, profile), group)
    server = (values | given).get("model.base_url", "")
    return _validate(_merged([*_meant_for(server, [values]), *_meant_for(server, sources)]))


def _merged(sources: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {name: value for source in sources for name, value in source.items()}


def _meant_for(server: str, sources: Iterable[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Each source, less any key that it named for another server than the one that is used."""
    meant = ""
    for source in sources:
        meant = _server_of(source) or meant
        is_other = meant and origin(meant) != origin(server)
        yield {n: value for n, value in source.items() if not (is_other and n in _FOR_ONE_SERVER)}


def _server_of(source: Mapping[str, Any]) -> str:
    if "model.base_url" not in source and (profile := source.get("model.profile")):
        source = _read(profile_path("models", profile), "model")
    return str(source.get("model.base_url", ""))


def flatten(settings: Settings) -> dict[str, Any]:
    """Every setting by its dotted name, in JSON's types. `load_settings` takes them back."""
    return dict(dotted(settings.model_dump(mode="json")))


def _read(path: Path, group: str = "") -> dict[str, Any]:
    """A file's values by dotted name. In a group's profile, a bare name means that group's."""
    values = {}
    for typed, value in read_settings_file(path):
        try:
            own = f"{group}.{tidy(typed)}"
            name = own if own in FIELDS else full_name(typed)
            values[name] = checked(name, value)
            if not name.startswith("sensor."):  # those are checked against each other, at the end
                _validate({name: values[name]})  # now, while the file can still be named
            if name.endswith(".profile") and values[name]:
                values[name] = _found_from(path.parent, name.partition(".")[0], values[name])
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
    return values


def _found_from(folder: Path, group: str, profile: str) -> str:
    """A profile named in a file: one that is shipped, or a path from that file's folder."""
    path = profile_path(PROFILE_FOLDERS[group], profile)
    return str(folder / path) if is_profile_file(profile) else profile


def _validate(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(nest(values))
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(str(part) for part in first["loc"]) or "settings"
        raise refusal(name, first["input"], first["msg"]) from None


def _from_store(stored: object) -> object:
    if not isinstance(stored, Mapping):
        return stored
    values = nest({name: value for name, value in dotted(stored) if name in FIELDS})
    if model := values.get("model"):  # an earlier release recorded a key that was put there
        named = str(model.get("api_key_env"))
        values["model"] = {name: without_keys(one, named=named) for name, one in model.items()}
    return values


# Settings inside a stored record, which are read without the names that only another release knows.
StoredSettings = Annotated[Settings, BeforeValidator(_from_store)]
