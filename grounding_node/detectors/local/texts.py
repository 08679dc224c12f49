"""Text embeddings, each worked out once and kept on disk."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from functools import cache

import numpy as np

from grounding_node.detectors.local.compiled import cache_file
from grounding_node.detectors.local.text_network import text_encoder
from sightline.geometry import Array


@cache
def box_texts(model: str) -> "Texts":
    return Texts(model, ["{}"])  # a detector names things better so than with any sentence


@cache
def crop_texts(model: str) -> "Texts":
    return Texts(model, ["a photo of a {}."])


class Texts:
    def __init__(self, model: str, templates: Sequence[str]) -> None:
        """A name's embedding is the mean over `templates`, each of which holds one {}."""
        self._model, self._templates = model, templates
        self._file = cache_file(model, ".sqlite", tuple(templates))
        with closing(sqlite3.connect(self._file)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS texts (name TEXT PRIMARY KEY, embedding BLOB)")
            rows = db.execute("SELECT name, embedding FROM texts")
            self._known = {name: np.frombuffer(data, np.float32) for name, data in rows}

    def embed(self, names: Sequence[str]) -> Array:
        """(names, dimensions), each of unit length."""
        if new := [name for name in dict.fromkeys(names) if name not in self._known]:
            self._known.update(zip(new, self._encode(new), strict=True))
            rows = [(name, self._known[name].tobytes()) for name in new]
            with closing(sqlite3.connect(self._file)) as db, db:
                db.executemany("INSERT OR REPLACE INTO texts VALUES (?, ?)", rows)
        return np.stack([self._known[name] for name in names])

    def _encode(self, names: Sequence[str]) -> Array:
        """The text model is loaded only for this, as a mission seldom brings a new noun."""
        texts = [template.format(name.lower()) for name in names for template in self._templates]
        each = text_encoder(self._model)(texts)
        mean = each.reshape(len(names), len(self._templates), -1).mean(axis=1)
        return np.asarray(mean / np.linalg.norm(mean, axis=1, keepdims=True), np.float32)
