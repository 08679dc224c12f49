"""Colours, materials and photos as the goal, put to `ask` in furnished scenes with the local model.

    python benchmarks/make_flats.py FLATS --furniture DIR --seed 1
    python benchmarks/looks.py FLATS/flat_1 FLATS/flat_2 [--seed 1] [--keep DIR] [--sheet FILE.png]

Things that share a noun are given different colours or materials, or are left as they are. Each
is embedded from three views by the robot's camera, in the detector's own box nearest the truth.
The place has true positions, so this measures the matching and not the joining of boxes. A photo is
from a new spot at a person's height, with another lens. A twin of the thing, of the same model and
finish, is as right as the thing itself.
"""

import argparse
import math
import pickle
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from flats.finishes import COLOURS, MATERIALS, finished
from make_tours import render

from agent_node.enquiry.enquirer import Enquirer
from agent_node.objects.naming import Words
from grounding_node.detectors.local import open_finder
from grounding_node.detectors.local.finder import Finder
from grounding_node.detectors.local.glossary import glossary_of
from grounding_node.detectors.local.new_words import glossary_for, with_local_model
from sightline.appearance import Appearance, Like, pack
from sightline.geometry import Array, Pose, ahead
from sightline.grammar.photo_sentence import sentence_for
from sightline.pixel_boxes import PixelBox, overlap
from sightline.place import Place
from sightline.settings import Settings
from sightline_cli.annotated_place import annotated_place
from sightline_cli.photo_goal import like_of
from sightline_sim.sensing.sensors import render_view
from sightline_sim.worlds.loading import load_world
from sightline_sim.worlds.mesh_world import MeshWorld
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.world import STRUCTURE

SETTINGS = with_local_model(Settings())
VIEWS, TRIES, LEAST_PX = 3, 14, 28
KEPT_AS_THEY_ARE = ("window", "picture", "potted plant", "mirror", "tv", "door")
SINGLES = 6  # things with a noun of their own, in each scene


@dataclass
class Seen:
    id: int
    label: str
    finish: str
    model: object  # equal for twins
    box: Array
    crop: Array
    photo: Array | None  # as JPEG
    like: Like | None = None


def refinished(scene: Path, random: np.random.Generator) -> tuple[MeshWorld, dict[int, str]]:
    """With the finish of each object that is to be looked at."""
    objects = {n: list(own) for n, own in groupby(load_world(scene).parts, lambda part: part.id)}
    by_label, finishes = defaultdict(list), {}
    for n, parts in objects.items():
        if parts[0].label not in (*STRUCTURE, "window"):
            by_label[parts[0].label].append(n)
    singles = [ids[0] for ids in by_label.values() if len(ids) == 1]
    finishes = dict.fromkeys(random.permutation(singles)[:SINGLES].tolist(), "")
    for label, ids in by_label.items():
        kind = [list(COLOURS), MATERIALS, ()][random.choice(3, p=(0.45, 0.35, 0.2))]
        kind = random.permutation(kind).tolist() if label not in KEPT_AS_THEY_ARE else []
        for number, n in enumerate(ids if len(ids) > 1 else ()):
            finishes[n] = kind[number % len(kind)] if kind else ""
            objects[n] = finished(objects[n], finishes[n], random) if kind else objects[n]
    return MeshWorld([part for parts in objects.values() for part in parts]), finishes


def spots(world: MeshWorld, index: int, ranges: tuple, random: np.random.Generator) -> Iterator:
    """Poses that face it from open floor, with no wall between."""
    box, found = world.boxes[index], 0
    for _ in range(400):
        heading, away = random.uniform(0, math.tau), random.uniform(*ranges)
        xy = ahead(box.center[:2], heading, -away)
        ray = np.array([(math.cos(heading), math.sin(heading))])
        met = world.cast((*xy, 1.2), ray, np.array([(box.center[2] - 1.2) / away])).objects[0, 0]
        if met == index and world.clearance(xy) > 0.25 and world.supports(np.array([xy]))[0]:
            yield Pose(*xy, heading), away
            if (found := found + 1) == TRIES:
                return


def box_of(objects: Array, index: int) -> PixelBox | None:
    left, top, width, height = cv2.boundingRect((objects == index).view(np.uint8))
    return (left, top, left + width, top + height) if max(width, height) >= LEAST_PX else None


def embed(world: MeshWorld, index: int, finder: Finder, random: np.random.Generator) -> list:
    """The two embeddings of each view in which the detector boxed it."""
    size, found = max(world.boxes[index].size), []
    for pose, _ in spots(world, index, (0.8 + size / 2, 1.5 + 1.5 * size), random):
        view = render_view(world, pose._replace(yaw=pose.yaw + random.uniform(-0.4, 0.4)))
        if len(found) < VIEWS and (true := box_of(view.objects, index)):
            boxes = finder.look([view.bgr], [], 0)
            best = max(boxes, key=lambda one: overlap(one.box, true), default=None)
            if best and overlap(best.box, true) > 0.4:
                found.append((best.embedding, finder.verifier.embed(view.bgr, best.box)))
        if len(found) == VIEWS:
            break
    return found


def photograph(world: MeshWorld, index: int, random: np.random.Generator) -> Array | None:
    """Cut to hold it with room to spare, somewhat off centre, and in another light."""
    box = world.boxes[index]
    size = max(box.size)
    for (x, y, yaw), away in spots(world, index, (0.7 + size, 1.0 + 1.6 * size), random):
        height = random.uniform(1.2, 1.6)
        pitch = np.clip(math.atan2(box.center[2] - height, away), -0.7, 0.7)
        forward = (
            math.cos(yaw) * math.cos(pitch),
            math.sin(yaw) * math.cos(pitch),
            math.sin(pitch),
        )
        right, pose = (math.sin(yaw), -math.cos(yaw), 0.0), np.eye(4)
        pose[:3] = np.column_stack([right, np.cross(forward, right), forward, (x, y, height)])
        seen = render(world, Palette(world), pose)[0]
        if true := box_of(seen.objects, index):
            spare = random.uniform(0.15, 0.5, 4) * max(true[2] - true[0], true[3] - true[1])
            left, top, right, bottom = np.maximum(true + spare * (-1, -1, 1, 1), 0).astype(int)
            lit = (
                seen.bgr[top:bottom, left:right]
                * random.uniform(0.85, 1.15)
                * random.normal(1, 0.03, 3)
            )
            return cv2.imencode(".jpg", np.clip(lit, 0, 255).astype(np.uint8))[1]
    return None


def survey(scene: Path, finder: Finder, seed: int) -> list[Seen]:
    random, seen = np.random.default_rng([seed, *scene.name.encode()]), []
    world, finishes = refinished(scene, random)
    for index, box in enumerate(world.boxes):
        if box.id in finishes and (views := embed(world, index, finder, random)):
            means = (np.mean(each, axis=0) for each in zip(*views, strict=True))
            model = (
                box.label,
                finishes[box.id],
                [len(p.faces) for p in world.parts if p.id == box.id],
            )
            photo = photograph(world, index, random)
            seen.append(Seen(box.id, box.label, finishes[box.id], model, *means, photo))
    return seen


def place_of(scene: Path, seen: list[Seen]) -> Place:
    """Its things are named by their embeddings, as `learn` would name them."""
    place = annotated_place(scene / "object_list.txt", SETTINGS.robot)
    words = Words(glossary_of(SETTINGS.model.name, SETTINGS.model.verifier, ()))
    by_id, things = {thing.id: thing for thing in place.things}, []
    for one in seen:
        names, looks = (
            words.names(one.box, one.crop),
            {"box": pack(one.box), "crop": pack(one.crop)},
        )
        known = {"names": names, "noun": next(iter(names)), "models": words.models}
        things.append(
            by_id[str(one.id)].model_copy(update=known | {"appearance": Appearance(**looks)})
        )
    return place.model_copy(update={"things": tuple(things)})


def trials(scene: Path, seen: list[Seen]) -> Iterator[tuple[str, bool, bool, float, str]]:
    """Each one's kind, if it was right and known, the odds of a guess by noun, and its text."""
    place = place_of(scene, seen)
    models = {t.box.centre: one.model for t, one in zip(place.things, seen, strict=True)}
    embed_words = partial(glossary_for, SETTINGS.model)

    def named(noun: str) -> set[int]:
        walk = Enquirer(place, SETTINGS, embed=embed_words).walk(f"Find the {noun}.")
        return {int(track.records[0].id) for track in walk.ctx.memory.of(noun)}

    def trial(kind: str, one: Seen, text: str, where: Place, like: Like | None = None) -> tuple:
        reply = Enquirer(where, SETTINGS, embed=embed_words, like=like).ask(text)
        taken = reply.answer and models[reply.answer.object.centre]
        right = taken == one.model or bool(not like and taken and taken[:2] == one.model[:2])
        kin = [other.model == one.model for other in seen if other.label == one.label]
        return kind, right, reply.known, np.mean(kin), f"{one.finish} {one.label}: {reply.reason}"

    for one in seen:
        has_rivals = any(o.label == one.label and o.model != one.model for o in seen)
        if one.finish and has_rivals:
            kind = "colours" if one.finish in COLOURS else "materials"
            yield (row := trial(kind, one, f"Find the {one.finish} {one.label}.", place))
            if one.id in named(one.label):
                yield (f"{kind}, where the noun alone finds it", *row[1:])
        if one.like:
            text = sentence_for("Find this.", one.like.noun)
            kind = "photos, with rivals of the noun" if has_rivals else "photos, with none"
            yield trial(kind, one, text, place, one.like)
            others = tuple(t for t in place.things if models[t.box.centre] != one.model)
            without = place.model_copy(update={"things": others})
            yield trial("photos of what is not there", one, text, without, one.like)


def write_sheet(seen: list[Seen], out: Path) -> None:
    tiles = []
    for one in (one for one in seen if one.like):
        tiles.append(cv2.resize(cv2.imdecode(one.photo, cv2.IMREAD_COLOR), (160, 160)))
        for y, words in ((12, f"{one.finish} {one.label}"), (154, one.like.noun)):
            cv2.putText(tiles[-1], words, (2, y), cv2.FONT_HERSHEY_PLAIN, 1, (0, 0, 255))
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % 10)
    cv2.imwrite(
        str(out), np.vstack([np.hstack(tiles[i : i + 10]) for i in range(0, len(tiles), 10)])
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("scenes", type=Path, nargs="+", help="folders with a world.glb")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the embeddings, to use them again")
    parser.add_argument("--sheet", type=Path, help="draw the photos, with what they were taken for")
    parser.add_argument("--wrong", action="store_true", help="list the wrong ones")
    args = parser.parse_args()
    finder, results, every = open_finder(SETTINGS.model), defaultdict(list), []
    for scene in args.scenes:
        kept = args.keep and args.keep / f"{scene.parent.name}-{scene.name}-{args.seed}.pickle"
        if kept and kept.exists():
            seen = pickle.loads(kept.read_bytes())
        else:
            seen = survey(scene, finder, args.seed)
        for one in (one for one in seen if one.photo is not None and not one.like):
            one.like = like_of(cv2.imdecode(one.photo, cv2.IMREAD_COLOR), finder, SETTINGS.model)
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_bytes(pickle.dumps(seen))
        every += seen
        for kind, right, known, guess, text in trials(scene, seen):
            results[kind].append((right, known, known and not right, guess))
            if args.wrong and not right and (known or "not there" not in kind):
                print(f"  {kind}: {text:.170}")
    for kind, rows in sorted(results.items()):
        (right, known, wrongly, guess), n = np.sum(rows, axis=0), len(rows)
        score = f"{right:.0f} right ({right / n:.0%}; {guess / n:.0%} by the noun alone), "
        score += f"{known:.0f} known, "
        print(f"{kind}: of {n}, {score * ('not there' not in kind)}{wrongly:.0f} wrongly known")
    if args.sheet:
        write_sheet(every, args.sheet)


if __name__ == "__main__":
    main()
