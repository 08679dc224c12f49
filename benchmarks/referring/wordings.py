"""Ways of saying each fact, all model-written. In each table, those after "||" are held back.

The held-back ones were not run while the grammar was being written. Once you mend the grammar for
them, move them before the "||", and write new ones.
"""

import random

# {t} is the noun, and {a} and {b} are anchors. A word with "~" goes before the noun.
_CLAUSES = {
    "closest": "closest to the {a} | nearest the {a} | nearest to the {a} | closer to the {a}"
    " | the closest one to the {a} | located nearest to the {a} | most near the {a}"
    " || nearest of all to the {a} | sitting closest to the {a} | the least far from the {a}",
    "second closest": "second closest to the {a} | second nearest to the {a}"
    " | the second-closest to the {a} | 2nd nearest the {a} || next closest to the {a}"
    " | the second nearest one to the {a}",
    "farthest": "farthest from the {a} | furthest from the {a} | furthest away from the {a}"
    " | the most distant from the {a} | further away from the {a}"
    " || located farthest away from the {a} | the furthest one away from the {a}",
    "far": "far from the {a} | far away from the {a} | a long way from the {a}"
    " | quite far from the {a} || far off from the {a} | a good distance from the {a}",
    "near": "near the {a} | next to the {a} | beside the {a} | close to the {a} | by the {a}"
    " | right by the {a} | just beside the {a} | standing adjacent to the {a}"
    " || very close to the {a} | placed alongside the {a} | right up next to the {a}",
    "on": "on the {a} | on top of the {a} | sitting on the {a} | supported by the {a}"
    " | resting atop the {a} | placed upon the {a} || lying on top of the {a}"
    " | perched on the {a}",
    "supports": "supporting the {a} | with the {a} on it | holding the {a}"
    " | with the {a} sitting on top | holding up the {a} || with the {a} resting on it"
    " | with the {a} on top of it",
    "above": "above the {a} | over the {a} | hanging right above the {a} | up above the {a}"
    " || directly over the {a} | mounted above the {a}",
    "below": "below the {a} | under the {a} | underneath the {a} | directly beneath the {a}"
    " | with the {a} above it || just under the {a} | down below the {a}",
    "between": "between the {a} and the {b} | in the middle of the {a} and the {b}"
    " | in the center of the {a} and the {b} | halfway between the {a} and the {b}"
    " | in between the {a} and {b} || located midway between the {a} and the {b}"
    " | right in between the {a} and the {b}",
    "biggest": "~biggest | ~largest | ~larger | the biggest one | ~bigger | the largest of them"
    " || the larger one | ~very biggest",
    "smallest": "~smallest | ~smaller | the smallest | the smaller one | ~tiniest"
    " || the smallest of them all | ~littlest",
    "tallest": "~tallest | ~taller | the tallest one | tallest | the tallest of all"
    " || the taller one | ~very tallest",
    "shortest": "~shortest | ~shorter | the shortest one | shortest || the shorter one"
    " | the shortest of them",
    "highest": "~highest | ~topmost | highest up | ~uppermost | higher up || ~top-most"
    " | closest to the ceiling",
    "lowest": "~lowest | ~lower | lowest down | ~bottom-most | closest to the floor || ~bottom"
    " | nearest the ground",
    "your left": "on your left | to your left | to the left of you | on your left-hand side"
    " | off to your left || just to your left | over to your left side",
    "your right": "on your right | to your right | on your right side | to the right of you"
    " | over on your right || immediately to your right | on the right of you",
    "ahead": "ahead of you | in front of you | straight ahead | directly in front of you"
    " | up ahead || right in front of you | dead ahead",
    "behind": "behind you | right behind you | directly behind you | at your back | back behind you"
    " || just behind you",
    "nearest you": "~nearest | ~closest | closest to you | nearest you | nearest to you"
    " || closer to you | the nearest one to you",
    "leftmost": "~leftmost | furthest to the left | on the far left | ~left-most"
    " | all the way to the left || ~far left | at the left end",
    "rightmost": "~rightmost | farthest to the right | on the far right | ~far right"
    " | furthest right || ~right most | most to the right",
    "second from left": "second from the left | the second one from the left | 2nd from the left"
    " | second counting from the left || second from left | the 2nd one from the left side",
    "corner": "in the corner | in the corner of the room | tucked in a corner"
    " | standing in the corner || sitting in a corner of the room | over in the corner",
    "middle": "in the middle of the room | in the center of the room | at the centre of the room"
    " | right in the middle of the room || in the very center of the room"
    " | out in the middle of the room",
}
# {p} is the whole phrase with no "the", and {c} is its clause alone.
_FRAMES = (
    "Which {t} is {c}?"
    " | Find the {p}. | Select the {p} | Choose the {t} that is {c} | Pick out the {t} that is {c}."
    " | pick the {t} which is {c} | the {p} | The {t} that's {c}. | Find the {t}. It is {c}."
    " | The {t} is {c}. | Go to the {p}. | It's the {p}. | I'm looking for the {p}"
    " | Go to the sofa, actually no, the {p} | Look for the {t}, it's {c}."
    " | Identify the {p}, please. | Could you point out the {t} that is {c}? | This {t} is {c}"
    " | You want the {p}. | Locate the {t}. The one you want is {c}. | Single out the {p}"
    " | The {t} I mean is {c}. | Head over to the {t}; it is {c}. | I need the {p}"
    " | Drive to the piano, sorry, I meant the {p}. | There is a {t} {c}. Select it."
    " || Please choose the {p}. | Can you find the {t} that is {c}?"
    " | We are looking for the {p}. | Select the {t}. This one is {c}. | Take me to the {p}"
    " | The correct {t} is {c}. | Point to the {p} | My {t} is {c}. Find it."
    " | Find the sofa. No wait, the {p}. | ok so the {p}"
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
