"""Explore each scene of a set, and judge the place that comes of it.

python benchmarks/exploring.py SET OUT [--seed 1 2 3] [--set sim.give_map=true]
sightline bench SET --places OUT/1 --out RUNS    # then each errand, for the first time
"""

import argparse
import json
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import shapely
from places import spurious

from agent_node.mapping.grid import CELL, Grid
from agent_node.objects.coverage import IN_PASSING
from agent_node.objects.naming import moves_by_itself
from agent_node.place.packing import unpack
from agent_node.place.store import Store
from sightline.place import Place
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.truth.scene import read_boxes
from sightline_sim.running.bench import pick_questions
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.worlds.noise import draw
from sightline_sim.worlds.world import STRUCTURE

EXPLORE = "Explore the building."
_PICTURED = 64  # in 255ths: the chance that a thing there would have been noticed
_CLEARS_M, _TALL_M, _RADIUS_M = 0.1, 1.0, 0.2  # of the simulated robot


def true_floor(scene: Path) -> np.ndarray:
    """The middles of the cells that the robot's centre could get to from the origin."""
    boxes = read_boxes(scene / "world.txt")
    grid = Grid((0.0, 0.0))
    grid.hold(np.vstack([box.corners for box in boxes]))
    free = np.ones(grid.shape, np.uint8)
    for box in boxes:
        if box.top > _CLEARS_M and box.bottom < _TALL_M:
            free[grid.cells_in(shapely.Polygon(box.corners).buffer(_RADIUS_M + CELL / 2))] = 0
    parts = cv2.connectedComponents(free, connectivity=4)[1]
    return np.asarray(grid.points(parts == parts[grid.cells((0.0, 0.0))]))


def pictured(place: Place, floor: np.ndarray, levels: str) -> int:
    """How many of those cells showed in an answered picture, at any of the coverage's heights."""
    saved = unpack(next(one for one in place.searches if one.name == IN_PASSING).cells)
    grid = Grid((0.0, 0.0))
    grid.hold(floor)
    window = saved.window_in(grid)
    seen = np.zeros(grid.shape, bool)
    seen[window] = np.max([saved.arrays[level] for level in levels], axis=0) >= _PICTURED
    return int(seen[grid.cells(floor)].sum())


def explore(scene: Path, settings: Settings, out: Path) -> Counter[str]:
    values = {"sim.seed": int(draw(settings.sim.seed, scene.name) * 2**31)}
    settings = load_settings((), values | {"graph.place_dir": str(out / scene.name)}, settings)
    info = run_mission(scene, EXPLORE, settings, None).info
    place, floor = Store(out / scene.name).read(), true_floor(scene)
    boxes = read_boxes(scene / "object_list.txt")
    boxes = [box for box in boxes if not (box.label in STRUCTURE or moves_by_itself(box.label))]
    count = Counter(
        scenes=1,
        done=int(info.success),
        seconds=info.mission_seconds,
        calls=info.model_calls,
        collisions=info.collisions,
        floor=len(floor),
        seen=pictured(place, floor, "012"),
        seen_low=pictured(place, floor, "0"),
        objects=len(boxes),
        records=len(place.things),
        right=len(place.things) - spurious(place.things, boxes),
    )
    print(f"{scene.name}: {summary(count)}\n  {info.reason}", flush=True)
    return count


def summary(total: Counter[str]) -> str:
    return (
        f"A tour takes {total['seconds'] / total['scenes']:.0f} s and "
        f"{total['calls'] / total['scenes']:.0f} calls, and {total['done']} of {total['scenes']} "
        f"are `done`, with {total['collisions']} collisions. It sees "
        f"{total['seen'] / total['floor']:.1%} of the floor, and "
        f"{total['seen_low'] / total['floor']:.1%} right down to it. Its things have a recall of "
        f"{total['right'] / total['objects']:.0%} and a precision of "
        f"{total['right'] / max(total['records'], 1):.0%}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("set_dir", type=Path, metavar="SET")
    parser.add_argument("out", type=Path, help="a new folder, for OUT/SEED/SCENE")
    parser.add_argument("--only", nargs="+", default=[], metavar="SCENE")
    parser.add_argument("--seed", type=int, nargs="+", default=[0], help="a pass for each")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    given = parser.parse_args()
    values = dict(change.split("=", 1) for change in given.set)
    scenes = dict.fromkeys(q.scene_dir for q in pick_questions(given.set_dir, given.only))
    given.out.mkdir(parents=True)
    jobs = [
        (
            scene,
            for_simulation(load_settings((), values | {"sim.seed": seed})),
            given.out / str(seed),
        )
        for seed in given.seed
        for scene in scenes
    ]
    with ProcessPoolExecutor(given.jobs) as pool:
        total = sum(pool.map(explore, *zip(*jobs, strict=True)), Counter[str]())
    print(json.dumps({"summary": summary(total)}) if given.json else summary(total))


if __name__ == "__main__":
    main()
