"""Ways of saying each fact, all model-written. In each table, those after "||" are held back.

The held-back ones were not run while the grammar was being written.
"""

import random

# {t} is the noun, and {a} and {b} are anchors. A word with "~" goes before the noun.
_CLAUSES = {
    "closest": "closest to the {a} | nearest the {a} | nearest to the {a} | closer to the {a}"
    " || the closest one to the {a} | located nearest to the {a} | most near the {a}",
    "second closest": "second closest to the {a} | second nearest to the {a}"
    " || the second-closest to the {a} | 2nd nearest the {a}",
    "farthest": "farthest from the {a} | furthest from the {a} | furthest away from the {a}"
    " || the most distant from the {a} | further away from the {a}",
    "far": "far from the {a} | far away from the {a} || a long way from the {a}"
    " | quite far from the {a}",
    "near": "near the {a} | next to the {a} | beside the {a} | close to the {a} | by the {a}"
    " || right by the {a} | just beside the {a} | standing adjacent to the {a}",
    "on": "on the {a} | on top of the {a} | sitting on the {a} | supported by the {a}"
    " || resting atop the {a} | placed upon the {a}",
    "supports": "supporting the {a} | with the {a} on it | holding the {a}"
    " || with the {a} sitting on top | holding up the {a}",
    "above": "above the {a} | over the {a} || hanging right above the {a} | up above the {a}",
    "below": "below the {a} | under the {a} | underneath the {a} || directly beneath the {a}"
    " | with the {a} above it",
    "between": "between the {a} and the {b} | in the middle of the {a} and the {b}"
    " | in the center of the {a} and the {b} || halfway between the {a} and the {b}"
    " | in between the {a} and {b}",
    "biggest": "~biggest | ~largest | ~larger | the biggest one || ~bigger | the largest of them",
    "smallest": "~smallest | ~smaller | the smallest || the smaller one | ~tiniest",
    "tallest": "~tallest | ~taller | the tallest one || tallest | the tallest of all",
    "shortest": "~shortest | ~shorter || the shortest one | shortest",
    "highest": "~highest | ~topmost | highest up || ~uppermost | higher up",
    "lowest": "~lowest | ~lower | lowest down || ~bottom-most | closest to the floor",
    "your left": "on your left | to your left | to the left of you || on your left-hand side"
    " | off to your left",
    "your right": "on your right | to your right | on your right side || to the right of you"
    " | over on your right",
    "ahead": "ahead of you | in front of you | straight ahead || directly in front of you"
    " | up ahead",
    "behind": "behind you | right behind you || directly behind you | at your back",
    "nearest you": "~nearest | ~closest | closest to you || nearest you | nearest to you",
    "leftmost": "~leftmost | furthest to the left | on the far left || ~left-most"
    " | all the way to the left",
    "rightmost": "~rightmost | farthest to the right | on the far right || ~far right"
    " | furthest right",
    "second from left": "second from the left | the second one from the left"
    " || 2nd from the left | second counting from the left",
    "corner": "in the corner | in the corner of the room || tucked in a corner"
    " | standing in the corner",
    "middle": "in the middle of the room | in the center of the room"
    " || at the centre of the room | right in the middle of the room",
}
# {p} is the whole phrase with no "the", and {c} is its clause alone.
_FRAMES = (
    "Find the {p}. | Select the {p} | Choose the {t} that is {c} | Pick out the {t} that is {c}."
    " | pick the {t} which is {c} | the {p} | The {t} that's {c}. | Find the {t}. It is {c}."
    " | The {t} is {c}. | Go to the {p}. | It's the {p}. | I'm looking for the {p}"
    " | Go to the sofa, actually no, the {p} | Look for the {t}, it's {c}."
    " || Identify the {p}, please. | Could you point out the {t} that is {c}? | This {t} is {c}"
    " | You want the {p}. | Locate the {t}. The one you want is {c}. | Single out the {p}"
    " | The {t} I mean is {c}. | Head over to the {t}; it is {c}. | I need the {p}"
    " | Drive to the piano, sorry, I meant the {p}. | There is a {t} {c}. Select it."
)


def _choices(table: str, held_back: bool) -> list[str]:
    return [one.strip() for one in table.split("||")[held_back].split("|")]


def say(kind: str, noun: str, anchors: list[str], held_back: bool, rng: random.Random) -> str:
    clause = rng.choice(_choices(_CLAUSES[kind], held_back))
    clause = clause.format(**dict(zip("ab", anchors, strict=False)))
    frames = _choices(_FRAMES, held_back)
    if clause.startswith("~"):
        phrase, frames = f"{clause[1:]} {noun}", [one for one in frames if "{p}" in one]
    else:
        phrase = f"{noun} {clause}"
        if clause.startswith("with "):
            frames = [one for one in frames if "{p}" in one]
        elif clause.startswith("the ") or " " not in clause:  # it needs its verb
            frames = [one for one in frames if "is {c}" in one or "'s {c}" in one]
    return rng.choice(frames).format(p=phrase, t=noun, c=clause)
