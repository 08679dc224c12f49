"""The nouns that compete for every box. Model-written, from general knowledge.

Asked only for "trash can", a detector gives its best guess at one, which may be a vase. Offered
"vase" too, it can say so.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sightline.geometry import Array
from sightline.language.labels import label_fits, name_key

THINGS = """
chair, armchair, office chair, sofa, stool, bench, ottoman, bed, crib, table, dining table,
coffee table, side table, desk, nightstand, dresser, cabinet, kitchen cabinet, tv cabinet,
file cabinet, wardrobe, bookcase, shelf, kitchen counter, locker, coat rack, shoe rack,
refrigerator, stove, oven, microwave, dishwasher, washing machine, range hood, sink, faucet, toilet,
bathtub, shower, water cooler, vending machine, coffee machine, kettle, toaster, blender, teapot,
pan, cutting board, tray, air conditioner, radiator, fan, fireplace, vacuum cleaner, broom, tv,
monitor, laptop, keyboard, computer mouse, printer, projector, router, telephone, cell phone,
headphones, speaker, remote control, camera, clock, floor lamp, table lamp, ceiling lamp, wall lamp,
window, door, curtain, blinds, mirror, picture, photo, poster, calendar, whiteboard, bulletin board,
sign, light switch, power outlet, thermostat, smoke detector, air vent, charger, power strip,
carpet, pillow, blanket, towel, clothes, hat, shoe, potted plant, flower, vase, bowl, plate, cup,
bottle, jar, candle, fruit, food, paper towel, toilet paper, soap dispenser, book, paper, envelope,
folder, pen, pen holder, stapler, scissors, tape, eyeglasses, keys, box, pallet, basket, bucket,
barrel, trash can, suitcase, backpack, handbag, plastic bag, umbrella, toy, teddy bear, ball,
sculpture, piano, guitar, aquarium, treadmill, exercise machine, dumbbell, bicycle, cart, stroller,
wheelchair, ladder, tripod, fire extinguisher, tool, stairs, railing, column, person, cat, dog
"""
# A box that shows one of these is of no thing, and should not be named after the nearest one.
BACKGROUND = "wall, floor, ceiling, doorway, empty room, shadow"
PARTS = "handle, drawer, table leg, chair leg, wheel, cable, pipe, label, leaf, face, hand"

RIVALS = tuple(" ".join(name.split()) for name in f"{THINGS}, {BACKGROUND}, {PARTS}".split(","))
NOT_THINGS = frozenset(f"{BACKGROUND}, {PARTS}".split(", "))


def with_rivals(nouns: Iterable[str]) -> list[str]:
    """The rivals, then each of the nouns that is not among them."""
    names = {name_key(name): name for name in RIVALS}
    for noun in nouns:
        names.setdefault(name_key(noun), noun)
    return list(names.values())


def known_as(names: Sequence[str], noun: str) -> str:
    """The noun's own spelling among `with_rivals` of it."""
    return next(name for name in names if name_key(name) == name_key(noun))


def covered(names: Sequence[str], noun: str) -> Array:
    """Which names are that noun, or a kind of it: an armchair is no rival to "chair"."""
    own = known_as(names, noun)
    return np.array([name == own or label_fits(name, noun) for name in names])
