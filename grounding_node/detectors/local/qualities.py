"""The words before a noun that the verifier can judge. Model-written, from general knowledge.

A score for "red chair" alone says little, as most of it is for the chair. So the colours compete,
each said of the same noun, and so do the materials.
"""

from typing import NamedTuple

# One quality to a line, under each of its names. The first is the one that the verifier is asked.
_COLOURS = """
red, crimson, scarlet, maroon, burgundy
orange
yellow, gold, golden
green, olive, lime
blue, navy, turquoise, teal, cyan
purple, violet, lilac
pink, magenta
brown
beige, tan, cream
black
white
gray, grey, silver
"""
_MATERIALS = """
wooden, wood, oak, pine, timber
metal, metallic, steel, iron, chrome, aluminium, aluminum
plastic
glass
leather
fabric, cloth, upholstered
ceramic, porcelain
stone, marble, concrete
cardboard
wicker, rattan
"""
_KINDS = [[line.split(", ") for line in t.strip().splitlines()] for t in (_COLOURS, _MATERIALS)]


class Contest(NamedTuple):
    meant: list[str]
    rivals: list[str]


def contests(name: str, noun: str) -> list[Contest]:
    """What "red wooden chair" says beyond its noun. Nothing, if any of that cannot be judged."""
    words = set(name.removesuffix(noun).split()) if name.endswith(noun) else set()
    found, judged = [], set[str]()
    for kind in _KINDS:
        if meant := [names for names in kind if words.intersection(names)]:
            rivals = [names for names in kind if names not in meant]
            found.append(Contest(*([f"{n[0]} {noun}" for n in side] for side in (meant, rivals))))
            judged.update(*meant)
    return found if words <= judged else []
