"""Runs an image network: in PyTorch on a GPU, and as 8-bit ONNX on a CPU.

The ONNX file is made on first use and kept, so later starts are quick and need no network.
"""

import hashlib
import logging
import os
import tempfile
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnxruntime
import platformdirs

from sightline.geometry import Array

_RECIPE = 1  # raise it when `_export` or a module changes, so that older files are not used


def cache_file(model: str, suffix: str, *key: object) -> Path:
    """Where something made from a model is kept. A model in a folder may be trained again."""
    changed = max((path.stat().st_mtime for path in Path(model).glob("*.*")), default=None)
    digest = hashlib.sha256(repr((_RECIPE, model, changed, key)).encode()).hexdigest()[:16]
    folder = platformdirs.user_cache_path("sightline", ensure_exists=True)
    return Path(folder, f"{Path(model).name}-{digest}{suffix}")


class Network:
    """`module` names the class in `modules` that wraps the model's image half."""

    def __init__(self, model: str, module: str, device: str, threads: int) -> None:
        self._run: Callable[[Array], Sequence[Array]]
        if device == "cpu":
            path = cache_file(model, ".onnx", module)
            if not path.exists():
                _export(_build(model, module), path)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = threads
            # Or its threads would spin on after a run, and starve the robot's other work.
            options.add_session_config_entry("session.force_spinning_stop", "1")
            session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
            self._height, self._width = session.get_inputs()[0].shape[2:]
            self._run = lambda pixels: session.run(None, {"pixels": pixels})
        else:
            built = _build(model, module).to(device)
            (self._height, self._width), self._run = built.size, built.run

    def padded(self, bgr: Array) -> Array:
        """With black below it or to its right, so that it has the network's proportions."""
        height, width = bgr.shape[:2]
        scale = max(height / self._height, width / self._width)
        below, right = round(scale * self._height) - height, round(scale * self._width) - width
        return np.pad(bgr, ((0, below), (0, right), (0, 0)))

    def __call__(self, bgr: Array) -> list[Array]:
        """The outputs for one picture of any size, which is stretched to the network's."""
        blend = cv2.INTER_AREA if bgr.shape[1] > self._width else cv2.INTER_CUBIC
        sized = cv2.resize(bgr, (self._width, self._height), interpolation=blend)
        pixels = np.asarray(cv2.dnn.blobFromImage(sized, swapRB=True))
        return [output[0] for output in self._run(pixels)]


def _build(model: str, module: str) -> Any:
    from grounding_node.detectors.local import modules

    return getattr(modules, module)(model)


def _export(module: Any, path: Path) -> None:
    import onnx
    import torch
    from onnxruntime.quantization import quantize_dynamic

    module.scale_tokens()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, about shapes that are fixed anyway
        exact, small = Path(folder, "exact.onnx"), Path(folder, "small.onnx")
        with torch.no_grad():
            example = (torch.zeros(1, 3, *module.size),)
            torch.onnx.export(module, example, exact, input_names=["pixels"], dynamo=False)
        graph = onnx.load(exact)
        # The heads stay exact: they are small, and the boxes' precision rests on them.
        products = [node.name for node in graph.graph.node if node.op_type == "MatMul"]
        logging.disable(logging.WARNING)  # its advice is for static quantisation
        try:
            quantize_dynamic(
                graph,
                small,
                op_types_to_quantize=["MatMul"],
                nodes_to_quantize=[name for name in products if "/encoder/" in name],
                per_channel=True,
                reduce_range=True,  # 8-bit products overflow on a CPU with no VNNI
            )
        finally:
            logging.disable(logging.NOTSET)
        os.replace(small, path)  # whole or not at all, even with two processes at it
