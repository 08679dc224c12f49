"""Tour folders for tests."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
FLAT = ROOT / "sightline_sim" / "sample" / "flat"


def render_tour(out, *options):
    """Of the sample flat."""
    command = [sys.executable, ROOT / "benchmarks" / "make_tours.py", FLAT, out, *options]
    subprocess.run([*map(str, command)], check=True, capture_output=True)
    return out
