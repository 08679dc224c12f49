"""The options that choose settings and a model."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from sightline.errors import InputError
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.settings.names import full_name

SettingsFiles = Annotated[
    list[Path] | None,
    typer.Option("--settings", metavar="FILE", help="A YAML file of settings. Later files win."),
]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="One setting, such as way_max_m=2."),
]
BaseUrl = Annotated[
    str | None,
    typer.Option("--base-url", metavar="URL", help="A real model's OpenAI-compatible server."),
]
ModelProfile = Annotated[
    str | None,
    typer.Option(
        "--model-profile", metavar="PROFILE", help="A real model: local, gemini, ... or a file."
    ),
]
ModelName = Annotated[
    str | None, typer.Option("--model", metavar="NAME", help="The model's name on that server.")
]


@dataclass(frozen=True)
class SettingsOptions:
    model_profile: ModelProfile = None
    base_url: BaseUrl = None
    model: ModelName = None
    files: SettingsFiles = None
    assignments: Assignments = None

    @property
    def model_flags(self) -> dict[str, str | None]:
        return {
            "model.profile": self.model_profile,
            "model.base_url": self.base_url,
            "model.name": self.model,
        }

    def load(
        self, flags: Mapping[str, object] | None = None, base: Settings | None = None
    ) -> Settings:
        """With the command's own `flags` too."""
        return settings_from(
            self.files, self.assignments, {**self.model_flags, **(flags or {})}, base
        )


def settings_from(
    files: Sequence[Path] | None,
    assignments: Sequence[str] | None,
    flags: Mapping[str, object] | None = None,
    base: Settings | None = None,
) -> Settings:
    """Files, then `--set`, then own flags by dotted name, where None is a flag not given."""
    overrides: dict[str, object] = {}
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set {name}: write it as NAME=VALUE")
        overrides[full_name(name.removesuffix(":"))] = value  # ROS users type NAME:=VALUE
    overrides |= {name: flag for name, flag in (flags or {}).items() if flag is not None}
    return load_settings(files or (), overrides, base)
