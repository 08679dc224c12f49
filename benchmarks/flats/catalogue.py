"""What each kind of room holds. Sizes are width, depth and height, from general knowledge."""

from typing import NamedTuple

SIZES = {
    "aquarium": (0.7, 0.3, 0.4),
    "armchair": (0.85, 0.8, 0.9),
    "backpack": (0.34, 0.24, 0.48),
    "barrel": (0.58, 0.58, 0.88),
    "basket": (0.42, 0.34, 0.3),
    "bathtub": (1.7, 0.75, 0.56),
    "bed": (1.5, 2.0, 0.55),
    "bench": (1.3, 0.42, 0.46),
    "bicycle": (1.7, 0.4, 1.0),
    "bookcase": (1.0, 0.34, 1.9),
    "bottle": (0.09, 0.09, 0.3),
    "bucket": (0.32, 0.32, 0.34),
    "calendar": (0.36, 0.03, 0.5),
    "cart": (0.9, 0.52, 0.95),
    "chair": (0.46, 0.48, 0.9),
    "coat rack": (0.45, 0.45, 1.75),
    "coffee machine": (0.28, 0.34, 0.38),
    "column": (0.4, 0.4, 2.6),
    "copier": (0.8, 0.65, 1.15),
    "counter": (1.9, 0.62, 0.9),
    "crate": (0.6, 0.42, 0.38),
    "desk": (1.45, 0.72, 0.74),
    "dishwasher": (0.6, 0.6, 0.85),
    "dresser": (1.1, 0.48, 0.82),
    "fan": (0.42, 0.36, 1.15),
    "file cabinet": (0.48, 0.6, 0.72),
    "fire extinguisher": (0.2, 0.2, 0.55),
    "globe": (0.3, 0.3, 0.4),
    "guitar": (0.38, 0.2, 1.0),
    "helmet": (0.27, 0.22, 0.2),
    "ladder": (0.5, 0.5, 1.6),
    "laptop": (0.34, 0.24, 0.22),
    "locker": (0.8, 0.5, 1.85),
    "map": (1.1, 0.03, 0.75),
    "microwave": (0.5, 0.36, 0.3),
    "monitor": (0.56, 0.18, 0.42),
    "mug": (0.12, 0.1, 0.11),
    "ottoman": (0.6, 0.55, 0.42),
    "poster": (0.6, 0.03, 0.85),
    "radiator": (1.0, 0.14, 0.62),
    "radio": (0.3, 0.14, 0.18),
    "sideboard": (1.5, 0.45, 0.78),
    "sofa": (2.0, 0.9, 0.8),
    "speaker": (0.28, 0.3, 0.95),
    "table": (1.3, 0.85, 0.74),
    "teapot": (0.24, 0.16, 0.17),
    "toaster": (0.3, 0.18, 0.2),
    "toolbox": (0.48, 0.22, 0.24),
    "traffic cone": (0.34, 0.34, 0.7),
    "treadmill": (0.8, 1.6, 1.3),
    "trophy": (0.16, 0.14, 0.36),
    "vending machine": (0.95, 0.8, 1.85),
    "wall clock": (0.34, 0.04, 0.34),
    "water cooler": (0.34, 0.34, 1.25),
    "whiteboard": (1.6, 0.03, 1.0),
    "workbench": (1.7, 0.7, 0.88),
}
SURFACES = {"counter", "desk", "dresser", "file cabinet", "sideboard", "table", "workbench"}
SURFACES |= {"coffee table", "dining table", "nightstand"}


class Furnishing(NamedTuple):
    """Comma-separated labels, to draw from."""

    against_walls: str
    standing_free: str
    on_surfaces: str
    hanging: str


HOME = (
    Furnishing(
        "sofa, sideboard, bookcase, speaker, speaker, radiator, guitar",
        "ottoman, armchair, table",
        "aquarium, radio, globe, teapot",
        "poster, wall clock, map",
    ),
    Furnishing(
        "counter, dishwasher, sideboard, bucket, crate, radiator",
        "table, chair, chair",
        "toaster, microwave, teapot, bottle, mug",
        "calendar, wall clock",
    ),
    Furnishing(
        "bed, dresser, dresser, basket, fan, radiator, backpack",
        "ottoman, chair",
        "radio, trophy, mug",
        "poster, poster",
    ),
    Furnishing(
        "desk, bookcase, file cabinet, treadmill, coat rack, basket",
        "chair, armchair",
        "laptop, globe, monitor",
        "map, calendar",
    ),
    Furnishing("bathtub, dresser, basket, bucket, radiator", "bench", "bottle, radio", "poster"),
    Furnishing(
        "workbench, bicycle, ladder, crate, barrel, bucket",
        "crate, cart",
        "toolbox, helmet",
        "calendar",
    ),
)
OFFICE = (
    Furnishing(
        "desk, desk, file cabinet, bookcase, coat rack, backpack, fan",
        "chair, chair, column",
        "monitor, laptop, mug, trophy",
        "whiteboard, calendar",
    ),
    Furnishing(
        "sideboard, speaker, water cooler, radiator",
        "table, chair, chair",
        "laptop, bottle, globe",
        "whiteboard, map, wall clock",
    ),
    Furnishing(
        "counter, vending machine, sofa, water cooler, dishwasher",
        "table, ottoman, column",
        "coffee machine, microwave, mug, toaster",
        "poster, wall clock",
    ),
    Furnishing(
        "copier, locker, file cabinet, file cabinet, crate, fire extinguisher",
        "cart, column",
        "radio, toolbox",
        "calendar, poster",
    ),
    Furnishing(
        "workbench, locker, ladder, barrel, barrel, fire extinguisher",
        "traffic cone, traffic cone, crate",
        "toolbox, helmet",
        "map",
    ),
)
CORRIDOR = Furnishing("bench, fire extinguisher, water cooler", "", "", "poster, wall clock")
