import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
FRAMES = ROOT.parent / "shared" / "real-views"


@pytest.mark.skipif(not FRAMES.is_dir(), reason="needs the real frames")
def test_on_real_frames_the_lift_beats_the_percentile():
    command = [sys.executable, ROOT / "benchmarks" / "lift.py", "--real", FRAMES]
    table = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rows = [line.split("|") for line in table.splitlines()[2:8]]
    within = [float(row[4].strip(" %")) for row in rows]
    for lift, percentile in zip(within[::2], within[1::2], strict=True):
        assert lift >= 93 and lift > percentile
    assert float(rows[0][6].strip(" %")) <= 4
