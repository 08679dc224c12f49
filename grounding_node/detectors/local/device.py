"""Which device the local detector runs on, and why a GPU that is there goes unused."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

_DEVICE_FILES = Path("/dev")
_NVIDIA_FILES = ("nvidia[0-9]*", "nvgpu", "nvhost-gpu")  # a card's, and a Jetson's two
_ANOTHER_BUILD = "install a PyTorch of 2.7 or later that was built for it, as a Jetson needs"


class Device(NamedTuple):
    name: str  # as PyTorch takes it
    in_words: str
    fix: str = ""  # if a GPU goes unused


@cache
def choose_device(wanted: str) -> Device:
    """For `model.device`. With `auto`, a GPU must first get a small product right."""
    if wanted == "cpu":  # PyTorch is slow to import, and this needs none of it
        return _cpu_beside("model.device is cpu", "set model.device to auto")
    import torch

    if wanted != "auto":
        return Device(wanted, _named(wanted))
    accelerator = torch.accelerator.current_accelerator(check_available=True)
    if accelerator is None:
        return _cpu_beside(f"PyTorch {torch.__version__} does not see it", _ANOTHER_BUILD)
    try:
        ones = torch.ones(2, 2, device=accelerator.type)
        (ones @ ones).sum().item()
    except RuntimeError as error:  # a build can see a board and have no kernels for it
        cause = str(error).strip().partition("\n")[0]
        return _unused(f"PyTorch {torch.__version__} fails on it: {cause}", _ANOTHER_BUILD)
    return Device(accelerator.type, _named(accelerator.type))


def _named(device: str) -> str:
    import torch

    is_cuda = device.startswith("cuda") and torch.cuda.is_available()
    return f"{device} ({torch.cuda.get_device_name(device)})" if is_cuda else device


def _cpu_beside(why: str, fix: str) -> Device:
    has_gpu = any(path for pattern in _NVIDIA_FILES for path in _DEVICE_FILES.glob(pattern))
    return _unused(why, fix) if has_gpu else Device("cpu", "the CPU")


def _unused(why: str, fix: str) -> Device:
    return Device("cpu", f"the CPU, though this computer has a GPU: {why}", fix)
