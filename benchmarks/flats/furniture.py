"""Furnishes a generated flat with meshes from Sweet Home 3D's libraries, which are not shipped."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path, PurePosixPath
from random import Random
from zipfile import ZipFile

import numpy as np
import shapely
import trimesh
from trimesh.transformations import rotation_matrix, translation_matrix
from trimesh.visual import TextureVisuals
from trimesh.visual.material import PBRMaterial

from flats.catalogue import Furnishing
from flats.layout import FlatLayout, footprint
from sightline.geometry import ahead
from sightline.truth.scene import Box

# Each label, and the libraries' models of it. A scene takes one model for each label.
MODELS = {
    "aquarium": "aquarium",
    "armchair": "armchair1 armchair2 armchair3 modernArmchair winchesterArmchair fotel",
    "backpack": "backpack",
    "barrel": "barrel",
    "basketball": "basketball",
    "bathtub": "bath_jay_hardy",
    "bed": "bed1 bedWithTexture iron_bed lettoCloud",
    "bench": "bench pianoBench",
    "book": "book",
    "bookcase": "bookcase",
    "bottle": "beer_bottle red-wine-bottle-01",
    "bowl": "bowl bowlWithFruits",
    "box": "open-cardboard-box box",
    "briefcase": "briefcase",
    "chair": "oakChair plasticChair chair3 thonet dining-chair white_kitchen_chair",
    "coffee machine": "coffee_machine coffee-maker",
    "coffee table": "coffee_table coffee-table2 saloon_table",
    "counter": "lowerCabinet kitchenDrawersCabinet",
    "desk": "desk biurko3 officeTable lbDesk",
    "dining table": "oakTable white_kitchen_table table4",
    "dresser": "dresserWithDrawers",
    "fan": "riggedFan",
    "file cabinet": "filing-cabinet",
    "fire extinguisher": "fireExtinguisher",
    "fireplace": "fireplace2",
    "floor lamp": "saloon_lamp livingroom_lamp1",
    "ladder": "step-ladder-metal step-ladder-wood",
    "laptop": "laptop apple-ibook-2001",
    "laundry basket": "clothes-basket",
    "microwave": "microwave",
    "nightstand": "bedsideTable2",
    "phone": "wirelessOfficePhone3",
    "potted plant": "ficus decorativePlant mediumIndoorPlant spatifilum",
    "printer": "inkjet_and_scanner_printer",
    "radiator": "radiator1 radiator2 radiator3",
    "refrigerator": "refrigerator fridge",
    "sofa": "sofa2 couch couch2 beige_sofa leather_sofa winchesterSofa L_shaped_sofa",
    "speaker": "speaker2 speaker3",
    "stool": "stool bar-stool kitchen_stool",
    "stove": "stove largeStove cooker",
    "table lamp": "table_lamp little_lamp1 lamp2",
    "teapot": "teapot",
    "teddy bear": "teddyBear",
    "toaster": "toaster",
    "toilet": "toiletsUnit modernToilet",
    "trash can": "bullet-trash-can recycling-bin",
    "treadmill": "treadmill",
    "tv": "led_tv tv",
    "vase": "vase2 vase5",
    "wall clock": "clock",
    "wardrobe": "wardrobe wardrobe1 wardrobeWithSlidingDoors",
    "washing machine": "washing_machine",
    "window": "window_2x1_with_sliders window-01 window_2x3",
}
ROOMS = (
    Furnishing(
        "sofa, fireplace, bookcase, speaker, potted plant, floor lamp, trash can",
        "coffee table, armchair, stool",
        "vase, bowl, book",
        "window, tv",
    ),
    Furnishing(
        "counter, refrigerator, stove, trash can, counter, potted plant",
        "dining table, chair, chair, stool",
        "toaster, microwave, teapot, bottle, coffee machine",
        "window, wall clock",
    ),
    Furnishing(
        "bed, nightstand, nightstand, wardrobe, dresser, radiator, backpack",
        "chair, basketball",
        "table lamp, teddy bear, phone",
        "window",
    ),
    Furnishing(
        "desk, bookcase, file cabinet, treadmill, trash can, briefcase, potted plant",
        "chair, armchair",
        "laptop, printer, phone",
        "window",
    ),
    Furnishing(
        "bathtub, toilet, washing machine, laundry basket, trash can, dresser",
        "stool",
        "bottle, vase",
        "window",
    ),
    Furnishing(
        "sofa, ladder, barrel, box, fire extinguisher, fan, dresser",
        "bench, box",
        "aquarium, bowl",
        "tv",
    ),
)
_TALLEST_HUNG_M = 1.05  # so that it fits under the ceiling
_TEXTURE_PX = 256
_PAINTS = {
    "wall": ((228, 222, 208), (205, 214, 222), (235, 235, 232), (214, 220, 200)),
    "floor": ((156, 118, 80), (120, 92, 68), (170, 168, 160)),
    "ceiling": ((240, 240, 240),),
}
_Z_UP = rotation_matrix(math.pi / 2, (1, 0, 0))  # the models, and glTF, have y up


@dataclass(frozen=True)
class Model:
    library: Path
    file: str
    size: tuple[float, float, float]
    rotation: tuple[float, ...]
    creator: str


def choose_models(folder: Path, random: Random) -> dict[str, Model]:
    known = _catalogue(folder)
    if missing := {name for names in MODELS.values() for name in names.split()} - set(known):
        raise SystemExit(f"{folder}: its libraries lack {', '.join(sorted(missing)[:5])}, ...")
    return {label: _hung(label, known[random.choice(MODELS[label].split())]) for label in MODELS}


def write_world(folder: Path, plan: FlatLayout, models: dict[str, Model], random: Random) -> None:
    """Write `world.glb`, and `credits.txt` for the meshes that it holds."""
    scene = trimesh.Scene()
    paints = {label: random.choice(colours) for label, colours in _PAINTS.items()}
    walls = shapely.union_all([footprint(box) for box in plan.structure if box.label == "wall"])
    for box in plan.objects + plan.structure:
        parts = [_painted(paints[box.label])] if box.label in paints else _parts(models[box.label])
        # A model's front is toward -y. Of a box's two long sides, it gets the one with more room.
        sides = (ahead(box.center[:2], box.yaw + turn, 0.5) for turn in (-math.pi / 2, math.pi / 2))
        front, back = (walls.distance(shapely.Point(side)) for side in sides)
        inside = shapely.Point(ahead(box.center[:2], box.yaw - math.pi / 2, 0.5))
        turned = front < back or not walls.convex_hull.contains(inside)
        node = f"{box.id} {box.label}"
        scene.graph.update(frame_to=node, matrix=_Z_UP.T @ _placed(box, turned))
        for number, part in enumerate(parts):
            scene.add_geometry(part, node_name=f"{box.id}.{number}", parent_node_name=node)
    (folder / "world.glb").write_bytes(scene.export(file_type="glb"))
    used = {models[box.label] for box in plan.objects}
    lines = sorted(f"{model.file}: {model.creator} ({model.library.stem})\n" for model in used)
    (folder / "credits.txt").write_text("".join(lines), encoding="utf-8")


def _hung(label: str, model: Model) -> Model:
    if label not in ("window", "tv", "wall clock"):
        return model
    width, depth, height = model.size
    scale = min(1.0, _TALLEST_HUNG_M / height)
    size = (width * scale, min(depth, 0.08), height * scale)
    return Model(model.library, model.file, size, model.rotation, model.creator)


def _placed(box: Box, turned: bool) -> np.ndarray:
    turn = rotation_matrix(box.yaw + math.pi * turned, (0, 0, 1))
    return translation_matrix(box.center) @ turn @ np.diag([*box.size, 1.0])


def _painted(colour: tuple[int, int, int]) -> trimesh.Trimesh:
    cube = trimesh.creation.box()
    cube.unmerge_vertices()
    cube.visual = TextureVisuals(material=PBRMaterial(baseColorFactor=(*colour, 255)))
    return cube


@cache
def _parts(model: Model) -> list[trimesh.Trimesh]:
    """The model's meshes, upright and filling the unit cube."""
    with ZipFile(model.library) as library:
        home = PurePosixPath(model.file).parent
        files = {
            str(PurePosixPath(name).relative_to(home)): library.open(name)
            for name in library.namelist()
            if PurePosixPath(name).is_relative_to(home)
        }
        resolver = trimesh.resolvers.ZipResolver(files)
        parts = trimesh.load_scene(library.open(model.file), "obj", resolver).dump()
    parts = [part for part in parts if isinstance(part, trimesh.Trimesh)]
    upright = np.eye(4)
    upright[:3, :3] = np.reshape(model.rotation, (3, 3))
    corners = np.vstack([part.apply_transform(_Z_UP @ upright).bounds for part in parts])
    low, high = corners.min(axis=0), corners.max(axis=0)
    for part in parts:
        part.apply_translation(-(low + high) / 2).apply_scale(1 / (high - low))
        if image := getattr(getattr(part.visual, "material", None), "image", None):
            image.thumbnail((_TEXTURE_PX, _TEXTURE_PX))
            part.visual.material.diffuse = np.full(4, 255, np.uint8)  # the texture is its colour
    return parts


@cache
def _catalogue(folder: Path) -> dict[str, Model]:
    models = {}
    for path in sorted(folder.glob("*.sh3f")):
        with ZipFile(path) as library:
            text = library.read("PluginFurnitureCatalog.properties").decode("latin-1")
        entries: dict[str, dict[str, str]] = defaultdict(dict)
        for key, number, value in re.findall(r"(?m)^(\w+)#(\d+)=(.*?)\s*$", text):
            entries[number][key] = value
        for entry in entries.values():
            width, depth, height = (
                float(entry[side]) / 100 for side in ("width", "depth", "height")
            )
            rotation = tuple(map(float, entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split()))
            file = entry["model"].lstrip("/")
            model = Model(path, file, (width, depth, height), rotation, entry.get("creator", ""))
            models[PurePosixPath(file).stem] = model
    return models
