"""How many characters a call for boxes sends and gets back, pictures aside.

    python benchmarks/characters.py SET [--against CHECKOUT]

It drives the set's instructions, with the stand-in model. Retries count as calls.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from unittest.mock import patch


def measure(set_dir: Path) -> str:
    """By names that every release has, so that it runs on an older checkout too."""
    from sightline_cli.main import main
    from sightline_sim.fake_vlm.stand_in_server import StandInServer

    respond, sizes = StandInServer.respond, []

    def counted(server: StandInServer, body: bytes) -> tuple[int, dict]:
        status, reply = respond(server, body)
        asked = json.loads(body)
        system, parts = (message["content"] for message in asked["messages"])
        prompt = system + "".join(part.get("text", "") for part in parts)
        if status == 200 and '"candidates"' in prompt:
            answer = reply["choices"][0]["message"]["content"]
            sizes.append((len(prompt), len(json.dumps(asked["response_format"])), len(answer)))
        return status, reply

    scenes = json.loads((set_dir / "questions.json").read_text())
    with patch.object(StandInServer, "respond", counted), tempfile.TemporaryDirectory() as out:
        for scene in (s for s in scenes if (set_dir / s["scene"] / "world.txt").exists()):
            for n, text in enumerate(scene["questions"]["instruction_following"]):
                folder = f"{out}/{scene['scene']}-{n}"
                with contextlib.redirect_stdout(io.StringIO()):
                    main(["run", str(set_dir / scene["scene"]), text, "--out", folder])
    prompt, schema, reply = map(fmean, zip(*sizes, strict=True))
    return (
        f"{len(sizes)} calls, of {prompt + schema + reply:.0f} characters: "
        f"prompt {prompt:.0f}, schema {schema:.0f}, reply {reply:.0f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("--against", type=Path)
    args = parser.parse_args()
    print(measure(args.set), flush=True)
    if args.against:
        environment = os.environ | {"PYTHONPATH": str(args.against.resolve())}
        subprocess.run([sys.executable, __file__, args.set], env=environment, check=True)


if __name__ == "__main__":
    main()
