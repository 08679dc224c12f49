"""The `local` extra, which tests may skip without, except in CI."""

import os
from importlib.util import find_spec

import pytest

needs_local = pytest.mark.skipif(
    find_spec("onnxruntime") is None and os.environ.get("CI") != "true",
    reason="the local extra is not installed",
)
