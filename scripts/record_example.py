"""Records `bags/example`: the sample flat's question, with a copy of the flat beside the run.

Move the old one away first. Once a release has shipped it, keep it: it is the test that later
releases still open that release's bags.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from sightline.bags.run_folder import RUN_JSON
from sightline.truth.questions import read_questions
from sightline_cli.commands.demo import SAMPLE_SET
from sightline_cli.main import main

EXAMPLE = Path(__file__).resolve().parents[1] / "bags" / "example"


def record(out: Path) -> int:
    question = read_questions(SAMPLE_SET)[0]
    # Textures and noisy depth do not compress, and would make the bag ten times the size.
    with tempfile.TemporaryDirectory() as scratch:
        boxes = shutil.copytree(
            SAMPLE_SET, f"{scratch}/set", ignore=shutil.ignore_patterns("*.glb")
        )
        scene = f"{boxes}/{question.scene}"
        if status := main(["run", scene, question.text, "--noise", "none", "--out", str(out)]):
            return status
        shutil.copytree(boxes, out, dirs_exist_ok=True)
    info = json.loads((out / RUN_JSON).read_text(encoding="utf-8"))
    info |= {"scene_dir": question.scene, "set_dir": "."}
    (out / RUN_JSON).write_text(json.dumps(info, indent=2) + "\n", encoding="utf-8")
    return 0


if __name__ == "__main__":
    sys.exit(record(Path(sys.argv[1]) if sys.argv[1:] else EXAMPLE))
