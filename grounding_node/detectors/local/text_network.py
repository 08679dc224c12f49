"""Runs a model's text half as ONNX, since importing PyTorch would take longer than all the rest.

The file is made on first use and kept. It is not quantised, so its embeddings are the model's own.
"""

import os
import subprocess
import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np

from grounding_node.detectors.local.compiled import cache_file
from sightline.errors import InputError
from sightline.geometry import Array


def text_encoder(model: str) -> Callable[[list[str]], Array]:
    """Texts to their embeddings, of unit length."""
    import onnxruntime
    from tokenizers import Tokenizer

    network, words = (cache_file(model, suffix, "TextHalf") for suffix in (".onnx", ".json"))
    if not (network.exists() and words.exists()):
        _export_apart(model, network, words)
    options = onnxruntime.SessionOptions()
    # For a few words, preparing the graph and its weights costs more than it saves.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.force_spinning_stop", "1")
    session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
    tokenizer = Tokenizer.from_file(str(words))

    def encode(texts: list[str]) -> Array:
        rows = (np.array([tokenizer.encode(text).ids], np.int64) for text in texts)
        return np.vstack([session.run(None, {"tokens": row})[0] for row in rows])

    return encode


def _export_apart(model: str, network: Path, words: Path) -> None:
    """In a process of its own, which gives back the 2 GB that it takes."""
    command = [sys.executable, "-m", __name__, model, str(network), str(words)]
    paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2][:300] or f"exit status {done.returncode}"
        raise InputError(f"the text half of {model} cannot be converted: {cause}")


def _export(model: str, network: Path, words: Path) -> None:
    import torch

    from grounding_node.detectors.local.modules import TextHalf

    half = TextHalf(model)
    with tempfile.TemporaryDirectory(dir=network.parent) as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, about shapes that are fixed anyway
        made = {path: Path(folder, path.name) for path in (words, network)}
        half.tokenizer.save(str(made[words]))
        example = (torch.tensor([half.tokenizer.encode("a chair").ids]),)
        with torch.no_grad():
            torch.onnx.export(half, example, made[network], input_names=["tokens"], dynamo=False)
        for path, whole in made.items():
            os.replace(whole, path)


if __name__ == "__main__":
    _export(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
