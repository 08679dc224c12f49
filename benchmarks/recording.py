"""What it costs to record and to replay the sample flat's mission, in CPU time and on disk.

python benchmarks/recording.py
"""

import tempfile
import time
from collections import Counter
from pathlib import Path

from agent_node.recording.recorder import Recorder
from sightline.bags.recording import Recording
from sightline.events import Captured, Tick
from sightline.settings.load import load_settings
from sightline.truth.questions import read_questions
from sightline_cli.commands.demo import SAMPLE_SET
from sightline_cli.replay.engine import replay_recording
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation


def measure(noise: str, folder: Path) -> None:
    question = read_questions(SAMPLE_SET)[0]
    settings = for_simulation(load_settings((), {"sim.noise": noise}))
    info = run_mission(question.scene_dir, question.text, settings, folder / "run").info
    recording = Recording(folder / "run")
    events = list(recording.events())
    counts = Counter(map(type, events))

    began = time.process_time()
    with Recorder(folder / "again", settings) as recorder:
        handed = time.thread_time()
        for event in events:
            recorder.write(event)
        handed = time.thread_time() - handed
    recorded = time.process_time()
    assert replay_recording(recording, recording.settings).difference is None
    replayed = time.process_time()

    megabytes = sum(file.stat().st_size for file in recording.path.iterdir()) / 1e6
    print(
        f"noise {noise}: {info.mission_seconds:.0f} s, {counts[Tick]} ticks, "
        f"{counts[Captured]} views; {megabytes:.1f} MB; recording {recorded - began:.2f} s, "
        f"of it {handed * 1e3:.1f} ms on the mission's thread; replay {replayed - recorded:.2f} s"
    )


if __name__ == "__main__":
    for level in ("none", "typical"):
        with tempfile.TemporaryDirectory() as scratch:
            measure(level, Path(scratch))
