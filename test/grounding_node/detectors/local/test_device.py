"""Choosing a device. PyTorch and the GPU are stand-ins here."""

import sys
from types import SimpleNamespace as Stub

import numpy as np
import pytest

from grounding_node.detectors.local import device


@pytest.fixture
def choose(tmp_path, monkeypatch):
    def choose(wanted="auto", file="nvidia0", seen=True, works=True):
        def ones(*shape, device):
            if not works:
                raise RuntimeError("CUDA error: no kernel image is available\nmore advice")
            return np.ones(shape)

        torch = Stub(
            __version__="2.9",
            ones=ones,
            accelerator=Stub(current_accelerator=lambda **_: Stub(type="cuda") if seen else None),
            cuda=Stub(is_available=lambda: seen, get_device_name=lambda _: "Orin"),
        )
        (tmp_path / file).touch()
        monkeypatch.setitem(sys.modules, "torch", torch)
        monkeypatch.setattr(device, "_DEVICE_FILES", tmp_path)
        return device.choose_device.__wrapped__(wanted)

    return choose


def test_a_gpu_that_works_is_named(choose):
    assert choose() == ("cuda", "cuda (Orin)", "")


def test_with_no_gpu_there_is_nothing_to_fix(choose):
    assert choose(file="nvidiactl", seen=False) == ("cpu", "the CPU", "")


@pytest.mark.parametrize(
    ("computer", "why", "fix"),
    [
        ({"seen": False, "file": "nvgpu"}, "PyTorch 2.9 does not see it", "built for it"),
        ({"works": False}, "fails on it: CUDA error: no kernel image is available", "built for it"),
        ({"wanted": "cpu"}, "model.device is cpu", "auto"),
    ],
)
def test_a_gpu_that_goes_unused_is_told_of(choose, computer, why, fix):
    chosen = choose(**computer)
    assert chosen.name == "cpu" and chosen.in_words.endswith(why) and fix in chosen.fix
