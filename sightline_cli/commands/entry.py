"""`sightline entry`: an `ai_module/` folder to submit to the CMU VLN Challenge."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import jinja2
import typer

import sightline
from grounding_node.vlm.keys import hide, read_key
from sightline.errors import InputError
from sightline.settings.files import config_dir, is_profile_file
from sightline.settings.keys import without_keys
from sightline.settings.load import load_settings
from sightline.settings.model import ModelSettings
from sightline_cli.progress import note, say

_PACKAGES = (
    "sightline",
    "grounding_node",
    "agent_node",
    "scorer",
    "sightline_sim",
    "sightline_cli",
)
_BESIDE_CONFIG = ("config", "launch", "resource")
_BUILD_FILES = ("setup.py", "setup.cfg", "package.xml", "colcon.pkg", "LICENSE")
_NOT_COPIED = shutil.ignore_patterns("__pycache__", "*.key", "*.env", ".env*")
_IGNORED = "**/*.key\n**/*.env\n**/__pycache__\n.venv\nbuild\ninstall\nlog\n"


def entry(
    out: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder, to be ai_module/.")],
    model_profile: Annotated[
        str, typer.Option(metavar="NAME", help="One in config/models, or the path of your own.")
    ] = "local",
) -> None:
    """Write a Dockerfile, the organisers' launch file, and a copy of Sightline."""
    model = load_settings((), {"model.profile": model_profile}).model
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: is not empty, and is left as it is. Move it away first.")
    own = is_profile_file(model_profile)
    values = {
        "profile": "entry" if own else model_profile.lower(),
        "local": model.backend == "local",
        "key_name": model.key_variable,
        "version": sightline.__version__,
    }
    out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:  # whole, or not at all
        folder = Path(scratch, "ai_module")
        _copy_sightline(source := folder / "src" / "sightline")
        if own:
            shutil.copyfile(Path(model_profile).expanduser(), source / "config/models/entry.yaml")
        _refuse_keys(source / "config", model)
        _write_templates(folder, values)
        folder.replace(out)
    say(f"Written to {out}. Its README.md says how to start it.")
    if model.backend != "local":
        note(
            "the organisers start an entry with no key and no server of yours, so every call to "
            "this model will fail unless you first agree a way with them. The default profile, "
            "local, needs neither"
        )


def _copy_sightline(to: Path) -> None:
    code, shared = Path(sightline.__file__).resolve().parents[1], config_dir().parent
    folders = [*(code / name for name in _PACKAGES), *(shared / name for name in _BESIDE_CONFIG)]
    for folder in folders:
        shutil.copytree(folder, to / folder.name, ignore=_NOT_COPIED)
    for name in _BUILD_FILES:
        shutil.copyfile(shared / name, to / name)


def _refuse_keys(config: Path, model: ModelSettings) -> None:
    """An entry is public, and a key may have been left in a comment or a file of notes."""
    key = read_key(model).value
    for path in filter(Path.is_file, config.rglob("*")):
        text = path.read_bytes().replace(b"\0", b"").decode("latin-1")  # a key is ASCII
        if hide(without_keys(text), key) != text:
            name = model.profile if path.name == "entry.yaml" else path.relative_to(config.parent)
            raise InputError(f"{name}: holds a key, and an entry is public. Take it out first.")


def _write_templates(folder: Path, values: dict[str, object]) -> None:
    loader = jinja2.PackageLoader("sightline_cli", "ai_module")
    templates = jinja2.Environment(loader=loader, keep_trailing_newline=True)
    for name in templates.list_templates(["j2"]):
        path = folder / name.removesuffix(".j2")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(templates.get_template(name).render(values), encoding="utf-8")
    for name in (".gitignore", ".dockerignore"):
        (folder / name).write_text(_IGNORED, encoding="utf-8")
