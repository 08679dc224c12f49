"""For tests that need Gazebo. CI on x86-64 installs it, so there they may not skip."""

import os
import platform
import time
from pathlib import Path

import pytest

from sightline_sim.gazebo.install import MISSING, find_gazebo


def need_gazebo():
    if find_gazebo() is None:
        if os.environ.get("CI") == "true" and platform.machine() == "x86_64":
            pytest.fail(MISSING, pytrace=False)
        pytest.skip(MISSING)


def write_scene(folder, boxes, low=(-2.0, -3.0), high=(6.0, 3.0)):
    """A walled room. A box is (label, x, y, length, width, height), standing on the floor."""
    (x0, y0), (x1, y1) = low, high
    x, y, length, width = (x0 + x1) / 2, (y0 + y1) / 2, x1 - x0, y1 - y0
    walls = [("wall", edge, y, 0.1, width, 2.5) for edge in (x0, x1)]
    walls += [("wall", x, edge, length, 0.1, 2.5) for edge in (y0, y1)]
    lines = [
        f'{number} {x} {y} {size[2] / 2} {size[0]} {size[1]} {size[2]} 0 "{label}"\n'
        for number, (label, x, y, *size) in enumerate([*boxes, *walls])
    ]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "object_list.txt").write_text("".join(lines[: len(boxes)]))
    floor = f'2000 {x} {y} -0.05 {length} {width} 0.1 0 "floor"\n'
    (folder / "world.txt").write_text("".join([*lines, floor]))
    return folder


def processes_naming(folder):
    """Live processes with this folder in their command line. A server's world is in TMPDIR."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            command = path.read_bytes().decode(errors="replace")
        except OSError:
            continue
        if f"{folder}/" in command:
            found[int(path.parent.name)] = command
    return found


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
