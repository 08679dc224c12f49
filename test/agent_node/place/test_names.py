import pytest
from support.outline import outline, outline_phrase

from agent_node.place.editing import with_names
from agent_node.place.names import checked_name, mark_names, parse_with_names
from sightline.errors import InputError
from sightline.grammar import UnsupportedError, parse
from sightline.place import Name, Place

REGIONS = ["the lab", "Caf\u00e9", "zone A", "room 204", "loading bay", "R&D"]
SPOTS = ["table1", "table2", "front_desk", "Tom's desk", "the dock", "shipping and receiving"]
SPOTS += ["kitchen", "start", "rug", "Dr. Ito's office", "Station A", "Station B", "tv", "bay 1-2"]
NAMES = [Name(name=name, region=((0, 0), (1, 0), (1, 1))) for name in REGIONS]
NAMES += [Name(name=name, position=(0, 0)) for name in SPOTS]


def read(text, names=NAMES):
    return mark_names(parse_with_names(text, names), names)


def named(instruction):
    return [p.noun for one in instruction.constraints for p in one.walk() if p.is_named]


@pytest.mark.parametrize("name", ["stop", "turn left", " ", "a\x1b[2Jb"])
def test_what_no_sentence_could_use_is_no_name(name):
    with pytest.raises(InputError):
        checked_name(name)


@pytest.mark.parametrize(
    ("name", "spellings"),
    {
        "lab": "the labs|the lab area|LAB|the whole lab|the floor of the lab",
        "caf\u00e9": "the cafe|the CAFE\u0301",
        "zone a": "zone-A|Zone A|zone_a",
        "room 204": "room two oh four|room two hundred and four|room #204|room no. 204|Room204",
        "table1": "table 1|table one|Table_01|table number one",
        "front_desk": "the front desk|front-desk|FrontDesk|the front desks",
        "tom's desk": "Toms desk|Tom\u2019s desk",
        "r&d": "R and D|R & D",
        "shipping and receiving": "Shipping & Receiving",
        "dr. ito's office": "Dr. Ito's office|dr itos office",
        "start": "the start",
        "bay 1-2": "bay 1 2",
    }.items(),
)
def test_a_name_is_found_however_it_is_spelt(name, spellings):
    for said in spellings.split("|"):
        for text in ("Go to {}, then the sofa", "Go to the sofa, avoiding {}.", "Where is {}?"):
            assert named(read(text.format(said))) == [name]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Go to the chair nearest the dock", "goto chair(closest dock)"),
        ("Go to the printer in room 204 by the door", "goto printer(in room 204)(near door)"),
        ("Go to the lamp in the corner of the lab", "goto lamp{in the corner}(in lab)"),
        ("Go to the cup on table one", "goto cup(on table1)"),
        ("Is there a sofa in room 204?", "exists sofa(in room 204)"),
        ("How many rugs are in the cafe?", "count rug*(in caf\u00e9)"),
        ("Visit every chair in zone A", "visit_each chair*(in zone a)"),
        ("Find the printer inside the lab", "find printer(in lab)"),
        ("Leave room 204 and cross zone A", "leave_room room 204; pass zone a"),
        ("Go between table 1 and table 2", "pass table1 & table2"),
        ("Go to Tom's desk in room 204", "goto tom's desk"),
    ],
)
def test_a_name_works_in_any_clause(text, meant):
    assert outline(read(text)) == meant and named(read(text))


@pytest.mark.parametrize(
    "things",
    [
        "the kitchen table",
        "the tv stand near the door",
        "the duck",
        "the clock",
        "the table",
        "a rug",
        "a station",
        "the rug by the bed",
        "the red table",
        "the dog's bed",
        "the men's room",
        "the Xbox 360",
        "the 3D printer",
        "the office",
        "my keys",
        "the rec room",
    ],
)
def test_ordinary_words_stay_ordinary_beside_names(things):
    assert read(f"Go to {things}") == parse(f"Go to {things}")


@pytest.mark.parametrize(
    ("said", "offered"),
    [
        ("room 205", "room 204"),
        ("table three", "table1"),
        ("zone B", "zone A"),
        ("bay 12", "bay 1-2"),
        ("Tim's desk", "Tom's desk"),
        ("the dokc", "the dock"),
        ("the lba area", "the lab"),
        ("the front disk", "front_desk"),
        ("the loading", "loading bay"),
        ("the station", 'Station A" or "Station B'),
    ],
)
def test_a_near_miss_is_refused_with_what_may_have_been_meant(said, offered):
    for text in ("Go to {}", "Go to the sofa, avoiding {}", "Is there a chair in {}?"):
        with pytest.raises(UnsupportedError, match=f'did you mean "{offered}"'):
            read(text.format(said))


@pytest.mark.parametrize(
    "said",
    [
        "room 205",
        "Lab 3",
        "Dock A",
        "Bob's desk",
        "Bobs desk",
        "my desk",
        "the blue room",
        "back_desk",
        "base",
    ],
)
def test_what_only_a_name_could_settle_is_refused_with_no_place(said):
    with pytest.raises(UnsupportedError, match="knows no name"):
        read(f"Go to {said}", [])


@pytest.mark.parametrize(
    ("said", "names", "by_sight"),
    [
        ("the rugs", ["rug"], ["rug*"]),
        ("the tables", ["table1", "table2"], ["table*"]),
        ("the laboratory", ["lab"], ["laboratory"]),
        ("the busy loading bay", ["loading bay"], ["busy loading bay"]),
        ("the table", [], ["table"]),
    ],
)
def test_a_keep_out_bars_every_name_that_it_may_mean(said, names, by_sight):
    instruction = read(f"Go to the sofa, avoiding {said}")
    others = [p for one in instruction.keep_outs for p in one.phrases if not p.is_named]
    assert (named(instruction), [*map(outline_phrase, others)]) == (names, by_sight)


def test_names_are_found_in_what_a_model_has_read():
    text = "Go to table 1, then the lamp next to it, avoiding the chair in the lab."
    assert named(mark_names(parse(text), NAMES)) == ["table1", "table1", "lab"]
    with pytest.raises(UnsupportedError, match="did you mean"):
        mark_names(parse("Go to the chair in room 205"), NAMES)


def test_twins_are_not_stored_but_those_of_an_older_place_still_work():
    twins = Name(name="table1", position=(0, 0)), Name(name="Table 1", position=(5, 0))
    with pytest.raises(InputError, match='said like "table1"'):
        with_names(Place(names=twins[:1]), twins[1:])
    assert with_names(Place(names=twins), twins[1:]).names == twins
    assert named(read("Go to table 1, then table1", twins)) == ["table 1", "table1"]
    with pytest.raises(UnsupportedError, match='"table1" or "Table 1"'):
        read("Go to table one", twins)
