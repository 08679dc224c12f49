"""What is usual in each kind of room. Model-written, from general knowledge."""

from functools import lru_cache

import numpy as np

from sightline.geometry import Array
from sightline.language.labels import covering_keys, name_key

# Each kind, with how common it is; then what it usually, often and sometimes holds.
# The things that tell it best come first.
_TABLE = """
kitchen 10: refrigerator, stove, counter, sink, microwave, cabinet
 | oven, kettle, coffee machine, toaster, dishwasher, range hood, kitchen cabinet, pan, pot, bowl,
 plate, cup, bottle, faucet, trash can, dining table, table, chair, cutting board, knife
 | island, freezer, blender, water cooler, vending machine, washing machine, jar, towel, fruit, vase
living room 10: sofa, tv, coffee table, armchair
 | tv cabinet, side table, floor lamp, carpet, pillow, bookcase, remote, speaker, lamp, vase, book
 | fireplace, ottoman, piano, guitar, magazine, bean bag, aquarium, blanket, candle, sideboard, toy,
 nightstand, bowl, dining table, phone
dining room 4: dining table, chair, table
 | sideboard, vase, plate, bowl, chandelier, cup
 | candle, bottle, high chair, vending machine, counter, tray, carpet, bench
bedroom 14: bed, wardrobe, nightstand, pillow
 | dresser, quilt, blanket, mirror, lamp, table lamp, carpet, clothes, mattress
 | desk, dressing table, crib, tv, armchair, suitcase, laundry basket, bookcase, book, laptop, toy,
 side table, floor lamp, ottoman, phone, guitar, bench, shoe
bathroom 9: toilet, sink, bathtub, towel, mirror
 | shower, toilet paper, towel rack, faucet, soap, bath mat, trash can, toothbrush
 | urinal, bidet, hand dryer, washing machine, laundry basket, counter, bottle, scale
office 12: desk, monitor, office chair, chair
 | computer, laptop, keyboard, mouse, file cabinet, bookcase, book, phone, table lamp, trash can,
 shelf, cabinet, folder, cup
 | printer, whiteboard, bulletin board, calendar, coat rack, armchair, globe, partition, floor lamp,
 water cooler, shredder, speaker
meeting room 4: conference table, whiteboard, table, chair
 | projector, projector screen, tv, office chair, dining table
 | flip chart, easel, phone, laptop, monitor, speaker, podium, water cooler, desk, cup, bottle
hallway 10:
 | coat rack, shoe rack, doormat, stairs, fire extinguisher, sign
 | mirror, bench, shoe, umbrella, elevator, railing, console table, side table, carpet, locker,
 bulletin board, drinking fountain, water cooler, printer, vending machine
lobby 2: reception desk, sofa, armchair
 | coffee table, elevator, sign, bench, counter, chair
 | desk, magazine, tv, monitor, water cooler, vending machine, stairs, coat rack, doormat, carpet
laundry room 2: washing machine, dryer, laundry basket
 | ironing board, iron, sink, bucket, shelf, clothes, detergent
 | vacuum, mop, broom, boiler, freezer, towel, counter
storage room 3: shelf, box
 | crate, ladder, bucket, cabinet, rack
 | vacuum, mop, broom, suitcase, cart, pallet, pallet jack, barrel, freezer, jar, bottle, toolbox
dressing room 1: wardrobe, clothes, mirror
 | locker, bench, shoe, shoe rack, coat rack, dresser, hanger
 | dressing table, suitcase, ottoman, laundry basket
copy room 1: copier, printer
 | shredder, shelf, box, recycling bin, cabinet, trash can, paper
 | file cabinet, counter, bulletin board, scanner, desk
server room 0.5: server rack, server
 | computer, air conditioner, cable, rack, monitor
 | fire extinguisher, keyboard, desk
laboratory 1.5: workbench, microscope, fume hood
 | stool, computer, monitor, sink, cabinet, shelf, bottle, whiteboard, counter
 | oscilloscope, centrifuge, robot, refrigerator, freezer, desk, office chair, laptop, cart
workshop 1: workbench, toolbox, drill
 | vise, saw, hammer, shelf, ladder, box
 | lathe, crate, bucket, cart, fire extinguisher, bicycle, barrel
garage 1.5: car, bicycle
 | shelf, box, toolbox, ladder, workbench, bucket
 | lawn mower, motorcycle, tire, freezer, washing machine, shovel, broom
classroom 1.5: blackboard, desk, whiteboard, chair
 | projector, projector screen, podium, table, bulletin board
 | bookcase, globe, map, computer, backpack, book
library 1: bookcase, book
 | armchair, table, chair, desk, table lamp, shelf
 | magazine, sofa, computer, globe, floor lamp, ladder
gym 1: treadmill, dumbbell, exercise bike
 | bench, yoga mat, mirror, ball, barbell, rowing machine
 | towel, water cooler, tv, locker, speaker
playroom 1: toy, ball
 | pool table, bean bag, carpet, teddy bear, box, tv
 | sofa, dartboard, foosball table, easel, bookcase
music room 0.5: piano, guitar
 | drum, music stand, speaker, stool, microphone, violin, amplifier
 | bench, keyboard, sofa, armchair
ward 0.5: hospital bed, bed
 | monitor, wheelchair, sink, nightstand, cart, pillow
 | tv, armchair, partition
balcony 1: railing
 | bench, flowerpot, chair
 | grill, parasol, bicycle
"""
_CHANCES = (0.85, 0.45, 0.15)  # that a room holds one: usually, often and sometimes
_STRAY_CHANCE = 0.01  # in any other room
# These turn up anywhere, so they say less. A noun that is nowhere in the table says nothing.
_COMMON = (
    "chair, table, stool, cabinet, shelf, lamp, trash can, box, bench, bottle, cup, vase, sign"
)
_COMMON_CHANCE = 0.2
_MOST_TELLING = 4
_WAY_IN = ("door",)  # what to look for, to find a room that no thing tells


def _read(table: str) -> dict[str, tuple[float, list[list[str]]]]:
    kinds = {}
    for line in table.strip().replace("\n ", " ").splitlines():
        head, tiers = line.split(":")
        kind, weight = head.rsplit(" ", 1)
        nouns = [[n.strip() for n in tier.split(",") if n.strip()] for tier in tiers.split("|")]
        kinds[kind] = (float(weight), nouns)
    return kinds


_KINDS = _read(_TABLE)
KINDS = tuple(_KINDS)
PRIOR = np.array([weight for weight, _ in _KINDS.values()])
PRIOR /= PRIOR.sum()


def _by_noun() -> dict[str, Array]:
    rows: dict[str, Array] = {
        name_key(noun): np.full(len(KINDS), _COMMON_CHANCE) for noun in _COMMON.split(", ")
    }
    for column, (_, tiers) in enumerate(_KINDS.values()):
        for chance, nouns in zip(_CHANCES, tiers, strict=True):
            for noun in nouns:
                row = rows.setdefault(name_key(noun), np.full(len(KINDS), _STRAY_CHANCE))
                row[column] = max(row[column], chance)
    return rows


_ROWS = _by_noun()
NOUNS = tuple(_ROWS)
HOLDS = np.array(list(_ROWS.values()))  # (nouns, kinds): the chance that such a room holds one


@lru_cache(maxsize=4096)
def row_of(name: str) -> int | None:
    """A thing's row of `HOLDS`, under any of its names."""
    return next((NOUNS.index(key) for key in covering_keys(name) if key in _ROWS), None)


def telling_nouns(kind: str) -> tuple[str, ...]:
    """The few things to look for, to find a room of that kind."""
    usual = _KINDS[kind][1][0] if kind in _KINDS else []
    return (
        tuple(noun for noun in usual if noun not in _COMMON.split(", "))[:_MOST_TELLING] or _WAY_IN
    )
