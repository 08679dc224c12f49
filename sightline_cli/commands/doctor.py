"""`sightline doctor`: check a live robot, and name the fix for each failure."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from grounding_node.checks.calibration_card import check_detector
from grounding_node.checks.camera_checks import Finding
from grounding_node.detectors import open_detector
from grounding_node.detectors.local.device import choose_device
from sightline.settings import Settings
from sightline.views import View
from sightline_cli.options.live import Namespace, require_ros
from sightline_cli.options.settings import SettingsOptions
from sightline_cli.options.simulation import RobotOption
from sightline_cli.progress import say


def doctor(
    camera: Annotated[
        str | None, typer.Option(metavar="PROFILE", help="As the launch file's camera:=.")
    ] = None,
    robot: RobotOption = None,
    namespace: Namespace = "",
    listen: Annotated[
        float, typer.Option(metavar="SECONDS", min=1, help="How long to wait for the topics.")
    ] = 8.0,
    *,
    options: SettingsOptions,
) -> int:
    """Check a live robot's topics, transforms, camera, Nav2 and model. It never moves the robot.

    It makes views as a mission does, and asks the model about drawn test cards.
    --model-profile is the launch file's model:=.
    """
    settings = options.load({"camera.profile": camera, "robot.kind": robot})
    require_ros()
    from sightline.ros.operator import joined
    from sightline_cli.ros.checkup import check_robot

    views: list[View] = []
    with joined("sightline_doctor", namespace) as client:
        failures = sum(map(_tell, check_robot(client, settings, listen, views.extend)))
    failures += _tell(_check_runs_dir(settings)) + sum(map(_tell, _check_model(settings, views)))
    say(f"{failures} to fix." if failures else "Ready.")
    return 1 if failures else 0


def _tell(finding: Finding) -> bool:
    """Print it, and say whether it is a failure. A fix on a pass is only advice."""
    mark = "FAIL" if not finding.ok else "note" if finding.fix else "ok"
    say(f"{mark:<5} {finding.name}: {finding.detail}")
    if finding.fix:
        say(f"{'':5} fix: {finding.fix}")
    return not finding.ok


def _check_runs_dir(settings: Settings) -> Finding:
    folder = Path(settings.graph.runs_dir).expanduser().absolute()
    nearest = next(path for path in (folder, *folder.parents) if os.path.exists(path))
    if nearest.is_dir() and os.access(nearest, os.W_OK):
        return Finding("recording", True, f"runs go in {folder}")
    return Finding("recording", False, f"{folder} cannot be written", "set graph.runs_dir")


def _check_model(settings: Settings, views: list[View]) -> Iterator[Finding]:
    """With as many pictures as a look may have, of the size that the camera gave."""
    size = (views[0].camera.width, views[0].camera.height) if views else None
    chat = settings.model.backend == "chat"
    with contextlib.closing(open_detector(settings.model)) as detector:
        if detector.problem:
            unnamed = chat and not (settings.model.base_url and settings.model.name)
            fix = "give --model-profile, or --base-url and --model" if unnamed else ""
            yield Finding("model", False, detector.problem, fix)  # the others name their own
            return
        if not chat:
            device = choose_device(settings.model.device)
            yield Finding("device", True, f"the detector runs on {device.in_words}", device.fix)
        report = check_detector(detector, settings.model, settings.sensor.most_pictures, size)
    detail = f"{settings.model.name}, {report.reply.latency_s:.1f} s: {report.finding}"
    yield Finding("model", report.ok, detail, report.fix)
