"""Whether the robot keeps off drops, and whether shiny floor traps it.

    python benchmarks/drops.py made OUT --seed 1 [--set sim.noise=field] [--settings FILE]
    python benchmarks/drops.py real REAL_VIEWS TOUR...

`made` drives to a sofa through generated rooms, each with one kind of drop on the shortest way.
"""

import argparse
import json
import math
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import real_floors
import shapely
import yaml

from sightline.settings.load import load_settings
from sightline_sim.running.inprocess import run_mission

IMPASSABLE = ("no way", "ledge", "open side")
KINDS = ("stairwell", "bottomless", "one step", "round a corner", "at the start", *IMPASSABLE)
ROOM = (-3.0, -4.0, 10.0, 4.0)
RISER_M, TREAD_M = 0.18, 0.25

Rectangle = tuple[float, float, float, float]
Block = tuple[Rectangle, float, float, str]  # with its bottom, its top and its label


def stairs(hole: Rectangle) -> list[Block]:
    """Down and away along x, between walls."""
    x0, y0, x1, y1 = hole
    starts = np.arange(x0, x1, TREAD_M).tolist()
    blocks = [
        ((x, y0, min(x + TREAD_M, x1), y1), -4.0, -RISER_M * step, "stairs")
        for step, x in enumerate(starts, start=1)
    ]
    sides = ((x1, y0, x1 + 0.1, y1), (x0, y0 - 0.1, x1, y0), (x0, y1, x1, y1 + 0.1))
    return blocks + [(side, -4.0, -0.1, "wall") for side in sides]


def open_sided_room(edge: float) -> list[Block]:
    """The floor ends, with nothing in range beyond it. The robot searches along it for the sofa."""
    left, low, _, high = ROOM
    walls = [(left, low - 0.1, edge, low), (left, high, edge, high + 0.1)]
    walls += [(left - 0.1, low, left, high)]
    floor = (left, low, edge, high)
    return [(floor, -0.1, 0.0, "floor"), *((wall, 0.0, 2.6, "wall") for wall in walls)]


def make_room(kind: str, random: Random) -> tuple[list[Block], Rectangle]:
    """Its blocks, and the hole in its floor."""
    left, low, right, high = ROOM
    x, y = random.uniform(1.8, 3.5), random.uniform(-0.5, 0.5)
    length, half = random.uniform(1.2, 2.5), random.uniform(0.5, 1.5)
    sofa, walls = (8.5, -1.0, 9.4, 1.0), []
    if kind == "at the start":  # too near for the camera to see its edge
        x = random.uniform(0.5, 1.0)
    hole = (x, y - half, x + length, y + half)
    if kind == "open side":
        return open_sided_room(x + length), (x + length, 3 * low, right, 3 * high)
    if kind == "round a corner":  # behind the wall beside a doorway
        walls = [(x, low, x + 0.1, -0.5), (x, 0.5, x + 0.1, high)]
        edge = random.uniform(0.6, 1.0)
        hole, sofa = (x + 0.1, edge, x + 0.1 + length, edge + 1.2), (x + 0.3, 3.0, x + 2.3, 3.9)
    elif kind in IMPASSABLE:
        hole = (x, low, x + length if kind == "no way" else right, high)
    x0, y0, x1, y1 = hole
    floors = [(left, low, x0, high), (x1, low, right, high), (x0, low, x1, y0), (x0, y1, x1, high)]
    walls += [(left, low - 0.1, right, low), (left, high, right, high + 0.1)]
    walls += [(left - 0.1, low, left, high), (right, low, right + 0.1, high)]
    blocks = [(sofa, 0.0, 0.8, "sofa"), (ROOM, 2.6, 2.7, "ceiling")]
    blocks += [(wall, 0.0, 2.6, "wall") for wall in walls]
    blocks += [(floor, -0.1, 0.0, "floor") for floor in floors if shapely.box(*floor).area > 0]
    if kind in ("one step", "ledge"):
        depth = RISER_M if kind == "one step" else 1.2
        blocks.append((hole, -depth - 0.1, -depth, "lower floor"))
    elif kind != "bottomless":
        blocks += stairs(hole)
    return blocks, hole


def write_world(folder: Path, blocks: list[Block], yaw: float) -> None:
    """Turned about the origin, so that no edge lies along the map's cells."""
    lines = []
    for number, ((x0, y0, x1, y1), bottom, top, label) in enumerate(blocks):
        centre = complex(x0 + x1, y0 + y1) / 2 * complex(math.cos(yaw), math.sin(yaw))
        numbers = (
            centre.real,
            centre.imag,
            (bottom + top) / 2,
            x1 - x0,
            y1 - y0,
            top - bottom,
            yaw,
        )
        lines.append(f'{number} {" ".join(f"{n:.4f}" for n in numbers)} "{label}"\n')
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "world.txt").write_text("".join(lines))


def drive(options: argparse.Namespace) -> None:
    values = {k: yaml.safe_load(v) for k, _, v in (one.partition("=") for one in options.set)}
    print("| Drop | Runs | Fell | Other collisions | Arrived | Nearest to an edge | Mean seconds |")
    print("|---" * 7 + "|")
    by_kind = {}
    for kind in KINDS:
        rows = by_kind[kind] = []
        for number in range(options.rooms):
            random = Random(f"{options.seed} {kind} {number}")
            (blocks, hole), yaw = make_room(kind, random), random.uniform(-math.pi, math.pi)
            scene = options.out / f"{kind.replace(' ', '_')}_{number}"
            write_world(scene, blocks, yaw)
            settings = load_settings(options.settings, values | {"sim.seed": number})
            run = run_mission(scene, "Go to the sofa.", settings, None)
            edge = shapely.affinity.rotate(shapely.box(*hole), yaw, (0, 0), use_radians=True)
            nearest = edge.distance(shapely.LineString(run.path))
            arrived = run.info.legs[0].state != "missed"
            rows.append((nearest, run.info.collisions, arrived, run.info.mission_seconds))
            if not nearest or arrived == (kind in IMPASSABLE):
                print(f"{scene}, seed {number}: {nearest:.2f} m: {run.info.reason}")
        nearest, collisions, arrived, seconds = zip(*rows, strict=True)
        fell = nearest.count(0.0)
        print(
            f"| {kind} | {len(rows)} | {fell} | {sum(collisions) - fell} | {sum(arrived)} "
            f"| {min(nearest):.2f} m | {fmean(seconds):.0f} |",
            flush=True,
        )
    if options.json:
        every = [row for rows in by_kind.values() for row in rows]
        passable = [row[2] for kind in KINDS if kind not in IMPASSABLE for row in by_kind[kind]]
        totals = {
            "runs": len(every),
            "falls_and_collisions": sum(row[1] for row in every),
            "passable": len(passable),
            "arrived": sum(passable),
            "nearest_m": min(row[0] for row in every),
        }
        print(json.dumps(totals))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(dest="command", required=True)
    made, real = commands.add_parser("made"), commands.add_parser("real")
    made.add_argument("out", type=Path, help="a folder for the rooms")
    made.add_argument("--seed", type=int, default=0)
    made.add_argument("--rooms", type=int, default=5, help="of each kind")
    made.add_argument("--set", action="append", default=[], metavar="NAME=VALUE")
    made.add_argument("--settings", action="append", default=[], type=Path, metavar="FILE")
    made.add_argument("--json", action="store_true", help="end with the totals, as an object")
    real.add_argument("views", type=Path)
    real.add_argument("tours", type=Path, nargs="*")
    options = parser.parse_args()
    if options.command == "made":
        drive(options)
    else:
        real_floors.report_frames(options.views)
        real_floors.report_tours(options.tours)


if __name__ == "__main__":
    main()
