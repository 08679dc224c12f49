"""`sightline sdf`: a scene, or a world of your own, as a Gazebo world with the robot in it."""

from pathlib import Path
from typing import Annotated

import typer

from sightline.errors import InputError
from sightline_cli.options.settings import Assignments, SettingsFiles, settings_from
from sightline_sim.gazebo.sdf import load_scene, read_sdf, with_robot


def sdf(
    source: Annotated[Path, typer.Argument(help="A scene's folder, or an SDF world of your own.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A new file; by default it is printed.")
    ] = None,
    files: SettingsFiles = None,
    assignments: Assignments = None,
) -> None:
    """Write a Gazebo world with a differential-drive robot, its RGB-D camera and its lidar."""
    settings = settings_from(files, assignments)
    if source.is_file() and source.name.lower() not in ("world.txt", "world.glb"):
        world = read_sdf(source)
    else:
        _, world = load_scene(source.parent if source.is_file() else source, settings.robot)
    text = with_robot(world, settings.sim, robot=settings.robot)
    if out is None:
        print(text, end="")
        return
    try:
        with out.open("x", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}") from None
