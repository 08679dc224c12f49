"""What English calls the rooms of a building. Model-written, from general knowledge."""

from functools import lru_cache

from rapidfuzz.distance import OSA

from sightline.language.labels import name_key, name_words

ANY_ROOM = "room"

# One kind to a line, under each of its names. "Toilet" and "closet" alone are things.
_NAMES = """
kitchen, kitchenette, galley, break room, tea room, coffee room, staff room
living room, lounge, sitting room, family room, front room, tv room, drawing room, den, parlour
living room, parlor, common room, lounge room, living area, sitting area, seating area
dining room, dining hall, canteen, cafeteria, lunch room, mess hall, dining area, eating area
bedroom, guest room, spare room, hotel room, nursery, dormitory, dorm room, sleeping area
bathroom, restroom, washroom, shower room, powder room, toilet room, loo, lavatory, wc, en suite
office, study, workroom, work area, workspace
meeting room, conference room, boardroom, seminar room, huddle room, meeting area
hallway, hall, corridor, passageway, landing, entryway, vestibule, mudroom
lobby, reception, foyer, waiting room, atrium, waiting area
laundry room, laundry, utility room, scullery
storage room, storeroom, stockroom, supply room, box room, pantry, warehouse, storage area
dressing room, walk in closet, walk in wardrobe, cloakroom, locker room, changing room
copy room, print room, printer room, mail room
server room, data center, data centre
laboratory, lab
workshop, machine shop
garage
classroom, lecture hall, lecture room, lecture theatre, training room, auditorium
library, reading room
gym, fitness room, exercise room, weight room
playroom, game room, rec room, recreation room
music room, rehearsal room
ward, patient room, treatment room, exam room
balcony, terrace, patio, porch, veranda
basement, cellar
attic, loft
"""
_LINES = [line.split(", ") for line in _NAMES.strip().splitlines()]
_KIND_OF = {name_key(name): names[0] for names in _LINES for name in names}
ROOM_WORDS = frozenset(_NAMES.replace(",", " ").split())
ROOM_KINDS = tuple(dict.fromkeys(_KIND_OF.values()))

# Before "room", these pick one out and say nothing of its use.
_NO_KIND = frozenset(
    name_words(
        """the a an this that my your our same current next other another adjacent adjoining
        nearest closest farthest furthest first second third last left right back main whole
        big bigger biggest large larger largest small smaller smallest empty each every any"""
    )
)
_MIN_TYPO_LETTERS = 7  # shorter names are a letter away from too many other words
_THINGS = {name_key("chaise lounge")}  # though they end in a room's name


@lru_cache(maxsize=4096)
def room_kind(words: str) -> str | None:
    """The kind of room that a name means, or None if it is no room's: "kitchen table".

    "The master bedroom" is a "bedroom", and "the next room" is `ANY_ROOM`. A room that is not
    listed, such as "sewing room", is a kind of its own. Case, spacing and plurals do not matter.
    """
    name = name_words(words)
    if "".join(name[-2:]) in _THINGS:
        return None
    for start in range(len(name)):
        if kind := _listed(" ".join(name[start:])):
            return kind
    if name[-1:] == ("area",):
        return room_kind(" ".join(name[:-1]))
    if name[-1:] == (ANY_ROOM,):
        use = " ".join(word for word in name[:-1] if word not in _NO_KIND)
        return room_kind(use) or f"{use} {ANY_ROOM}".strip()
    return None


def _listed(name: str) -> str | None:
    key = name_key(name)
    long_names = (known for known in _KIND_OF if len(known) >= _MIN_TYPO_LETTERS)
    typos = (known for known in long_names if OSA.distance(key, known) == 1 and key[0] == known[0])
    return _KIND_OF.get(key) or _KIND_OF.get(next(typos, ""))
