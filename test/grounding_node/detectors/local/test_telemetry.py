"""ONNX Runtime reads its switch only as it loads."""

import os
import subprocess
import sys

CHECK = """
import os, sys
import grounding_node.detectors.local
assert "onnxruntime" not in sys.modules
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""


def test_telemetry_is_off_before_any_module_of_the_detector_can_load_the_runtime():
    others = {name: one for name, one in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    subprocess.run([sys.executable, "-c", CHECK], env=others, check=True)
