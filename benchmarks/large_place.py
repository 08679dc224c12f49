"""A step's own work on a large remembered floor, and on one with a tenth of its area and things.

    python benchmarks/large_place.py [--side 100] [--things 5000] [--json]
    python benchmarks/large_place.py --ask [--side 45] [--things 1000] [--local]

The robot has the true map, and remembers every piece of furniture, with small things on them to
make up the number. It is sent to things that it remembers, and to one that is nowhere.
With --ask, the same place is put sentences with no robot, as `sightline ask` does. With
--local, each thing has a made-up embedding near its noun's, and new words are asked too.
"""

import argparse
import json
import math
import tempfile
from itertools import cycle, islice
from pathlib import Path
from random import Random
from time import perf_counter, time
from unittest.mock import patch

import cv2
import numpy as np
from large_floor import write_floor
from step_time import Stopwatch

from agent_node.mapping.occupancy import Occupancy
from agent_node.mission import Mission
from agent_node.place.packing import pack
from agent_node.place.store import Store
from grounding_node.detectors.local.new_words import with_local_model
from sightline import appearance
from sightline.geometry import ahead
from sightline.language.nouns import canonical_noun
from sightline.place import Place, Remembered
from sightline.records import Lift, OrientedBox, Wanted
from sightline.settings import Settings
from sightline.settings.graph import COSTMAP_LETHAL
from sightline.settings.load import load_settings
from sightline.truth.scene import Box
from sightline_cli.sources import open_source
from sightline_sim.bases.costmap import true_map
from sightline_sim.running import model_link
from sightline_sim.running.inprocess import run_mission
from sightline_sim.running.runners import for_simulation
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.world import STRUCTURE, World

ERRANDS = (
    "Go to the sofa, then stop at the nearest desk.",
    "Go to the copier, avoiding the crates.",
    "Go to the cup on the desk closest to the water cooler.",
    "Go to the backpack.",
)
QUESTIONS = (
    "How many cups are there?",
    "How many books are on a desk?",
    "Is there a vase near the sofa?",
    "Find the chair farthest from the copier.",
    "Go to the treadmill.",
)
FROM_MEMORY = (
    "Where is the sofa?",
    "Where did I leave my laptop?",
    "Where is the cup on the desk closest to the water cooler?",
    "Which is nearer, the copier or the sofa?",
    "Where are you?",
    "What is in this room?",
    "What is on the nearest desk?",
)
SMALL = ("cup", "book", "phone", "laptop", "vase")
EMBEDDING_SCALE = 20.0
SIDES = np.arange(4) * math.pi / 2


def remembered(world: World, box: Box, noun: str, bottom: float, size: float) -> Remembered:
    x, y, _ = box.center
    open_side = SIDES[world.ranges((x, y, 2.5), SIDES).argmax()]
    position = (x, y, bottom + size / 2)
    outline = tuple(map(tuple, ((box.corners - (x, y)) * size / max(box.size) + (x, y)).tolist()))
    lift = Lift(
        position=position,
        outline=outline,
        extent=size,
        bottom=bottom,
        top=bottom + size,
        height=size,
        range=2.0,
    )
    return Remembered(
        noun=canonical_noun(noun),
        position=position,
        radius=size / 2,
        size=size,
        front=ahead((x, y), open_side, 0.6),
        lift=lift,
        seen_from=ahead((x, y), open_side, 2.0),
        belief=0.9,
        seen_at=time(),
        box=OrientedBox(centre=position, size=(size, size, size), heading=box.yaw),
    )


def write_place(scene: Path, folder: Path, count: int) -> None:
    world, floor = load_world(scene), Occupancy(Settings().robot, (0.0, 0.0))
    floor.add_map(true_map(world), (0.0, 0.0), COSTMAP_LETHAL)
    furniture = [box for box in world.boxes if box.label not in STRUCTURE]
    things = [remembered(world, box, box.label, 0.0, max(box.size)) for box in furniture]
    extras = islice(zip(cycle(furniture), cycle(SMALL)), max(count - len(things), 0))
    things += [remembered(world, box, noun, box.top, 0.2) for box, noun in extras]
    Store(folder).update(lambda _: Place(floor=pack(floor.save()), things=tuple(things)))


def measure(side: float, count: int) -> dict[str, float]:
    watch = Stopwatch(times=1)
    with (
        tempfile.TemporaryDirectory() as scratch,
        patch.object(Mission, "handle", watch.handling(Mission.handle)),
        patch.object(model_link, "ground", watch.timed(model_link.ground)),
    ):
        scene, place = Path(scratch, "floor"), Path(scratch, "place")
        write_floor(scene, side, side, seed=1, turned=False)
        write_place(scene, place, count)
        values = {"sim.give_map": True, "graph.place_dir": str(place)}
        for text in ERRANDS:
            info = run_mission(scene, text, for_simulation(load_settings((), values)), None).info
            print(f"  {text} {info.outcome} in {info.mission_seconds:.0f} s: {info.reason:.80}")
    longest = f"longest {max(watch.steps) * 1000:.0f} ms"
    print(f"{side:.0f} x {side:.0f} m, {count} things: {watch}, {longest}")
    return watch.figures()


def embedded(place: Place) -> Place:
    from grounding_node.detectors.local.glossary import glossary_of

    model, random = with_local_model(Settings()).model, np.random.default_rng(1)
    wanted = [Wanted(name=noun, noun=noun, text=noun) for noun in {t.noun for t in place.things}]
    glossary = glossary_of(model.name, model.verifier, wanted)
    words = {canonical_noun(n): word for n, word in (glossary.rivals | glossary.nouns).items()}

    def near(word: str) -> str:
        vector = appearance.unpack(word)
        return appearance.pack(EMBEDDING_SCALE * vector + random.normal(0, 0.5, len(vector)))

    def looks(noun: str) -> dict[str, object]:
        seen = appearance.Appearance(box=near(words[noun].box), crop=near(words[noun].crop))
        return {"appearance": seen, "models": glossary.models}

    things = tuple(thing.model_copy(update=looks(thing.noun)) for thing in place.things)
    return place.model_copy(update={"things": things})


def measure_asking(side: float, count: int, local: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        scene, place = Path(scratch, "floor"), Path(scratch, "place")
        write_floor(scene, side, side, seed=1, turned=False)
        write_place(scene, place, count)
        if local:
            Store(place).update(embedded)
        began = perf_counter()
        enquirer = open_source(place)
    print(f"{side:.0f} x {side:.0f} m, {count} things: read in {perf_counter() - began:.2f} s")
    groups = {"known nouns": [*QUESTIONS, *ERRANDS], "from memory": [*FROM_MEMORY]}
    if local:  # made-up words, which no earlier run has left in the cache
        new = ["".join(Random().choices("bdfgklmnprtvz", k=7)) + "er" for _ in range(3)]
        groups["new nouns"] = [f"Find the {word}." for word in new]
        groups["a new noun with a colour"] = [f"Find the red {new[0]}."]
        groups["those again"] = [*groups["new nouns"], *groups["a new noun with a colour"]]
    for title, texts in groups.items():
        seconds = []
        for text in texts:
            began = perf_counter()
            reply = enquirer.ask(text)
            seconds.append(perf_counter() - began)
            print(f"  {seconds[-1]:.3f} s  {text} {reply.reason:.70}")
        print(f"{title}: median {np.median(seconds):.3f} s, longest {max(seconds):.3f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--side", type=float, help="in metres")
    parser.add_argument("--things", type=int)
    parser.add_argument("--ask", action="store_true", help="time `sightline ask`")
    parser.add_argument("--local", action="store_true", help="and its new words")
    parser.add_argument("--json", action="store_true", help="only the whole floor")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.ask:
        return measure_asking(args.side or 45.0, args.things or 1000, args.local)
    side, things = args.side or 100.0, args.things or 5000
    whole = measure(side, things)
    if args.json:
        return print(json.dumps(whole))
    tenth = measure(side / math.sqrt(10), things // 10)
    print(f"Ten times as much takes {whole['p95_ms'] / tenth['p95_ms']:.1f} times as long")


if __name__ == "__main__":
    main()
