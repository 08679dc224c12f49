"""An open-vocabulary detector that runs on this computer. It needs the `local` extra.

Read `finder` first. Only the models' files are ever fetched: no picture leaves the computer.
"""

import os
from typing import TYPE_CHECKING

from grounding_node.detectors.local.device import choose_device
from sightline.errors import InputError
from sightline.runtime.installed import require_extra
from sightline.settings.model import ModelSettings

if TYPE_CHECKING:
    from grounding_node.detectors.local.finder import Finder

_LIBRARIES = ("torch", "transformers", "onnx", "onnxruntime", "platformdirs", "sentencepiece")
_MOST_THREADS = 8  # more gain little, and the robot has other work

# Unless this is set before ONNX Runtime loads, it keeps a device id and reports to Microsoft.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def check_installed() -> None:
    require_extra("local", "the local detector", _LIBRARIES)


def open_finder(settings: ModelSettings) -> "Finder":
    """Load the models, which are fetched and converted on first use. Raises `InputError`."""
    check_installed()
    if not settings.name:
        raise InputError("no model is named: give model.name")
    from grounding_node.detectors.local.finder import Finder
    from grounding_node.detectors.local.proposers import open_proposer
    from grounding_node.detectors.local.verifier import Verifier

    threads = settings.threads or min(os.cpu_count() or 1, _MOST_THREADS)
    loading, device = f"model.name, {settings.name},", settings.device
    try:
        device = choose_device(settings.device).name
        proposer = open_proposer(settings.name, device, threads)
        loading = f"model.verifier, {settings.verifier},"
        verifier = Verifier(settings.verifier, device, threads) if settings.verifier else None
        return Finder(proposer, verifier)
    except Exception as error:  # the libraries raise every kind, for a name, a disk or a device
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"{loading} cannot be loaded on {device}: {cause}") from None
