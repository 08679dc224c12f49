import json
import subprocess
import sys


def sightline_parse(text):
    command = [sys.executable, "-m", "sightline_cli", "parse", text]
    return subprocess.run(command, capture_output=True, text=True, timeout=60)


def test_constraints_are_printed_in_driving_order_with_keep_outs_last():
    done = sightline_parse("Avoid the rug, and go to the red cup via the gap between the two beds.")
    constraints = json.loads(done.stdout)
    assert done.returncode == 0
    assert [(one["kind"], one["nouns"]) for one in constraints] == [
        ("pass_between", ["bed", "bed"]),
        ("goto", ["cup"]),
        ("avoid_near", ["rug"]),
    ]
    assert constraints[1]["phrases"][0]["attributes"] == ["red"]


def test_a_failed_parse_is_one_line_and_status_2():
    done = sightline_parse("Go to the sofa, steering clear of the stairs.")
    (line,) = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert "steering clear of the stairs" in line
