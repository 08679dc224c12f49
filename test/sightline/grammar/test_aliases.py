import pytest

from agent_node.place.editing import with_names
from agent_node.place.names import checked_alias, mark_names, parse_with_names
from sightline.errors import InputError
from sightline.grammar import ParseError, parse
from sightline.place import Name, Place

ALIASES = ("go charge yourself", "the charger", "home", "recharge", "go to bed", "time for a nap")
DOCK = Name(name="the dock", position=(0, 0), aliases=ALIASES)
SEAT = Name(name="sofa", position=(1, 1), aliases=("take me to my seat",))


def read(text, names=(DOCK, SEAT)):
    instruction = mark_names(parse_with_names(text, names), names)
    return " ".join(
        f"{c.kind}:{','.join(p.noun.upper() if p.is_named else p.noun for p in c.walk())}"
        for c in instruction.constraints
    )


@pytest.mark.parametrize(
    "text",
    [
        "Go charge yourself",
        "Please go and charge yourself, thanks!",
        "Could you charge yourself?",
        "Hey robot, I'd like you to go charge yourself now",
        "GO TO THE CHARGERS",
        "Come home.",
        "Home",
        "Can you recharge?",
        "Go to bed",
        "OK, it's time for a nap",
    ],
)
def test_a_noun_or_a_saying_means_to_go_to_its_name(text):
    assert read(text) == "goto:DOCK"


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Go to the lamp, then go charge yourself", "goto:lamp goto:DOCK"),
        ("Before you go charge yourself, go to the lamp", "goto:lamp goto:DOCK"),
        ("Pass the lamp, then recharge", "pass_near:lamp goto:DOCK"),
        ("Charge yourself, avoiding the rug", "goto:DOCK avoid_near:rug"),
        ("Go charge yourself via the lamp", "pass_near:lamp goto:DOCK"),
        ("Go to the lamp but don't go charge yourself", "goto:lamp avoid_near:DOCK"),
        ("Go to the lamp avoiding the rug and home", "goto:lamp avoid_near:rug avoid_near:DOCK"),
        ("Go to the chair nearest the charger", "goto:chair,DOCK"),
        ("Take me to my seat", "goto:SOFA"),
        ("Go to the bed", "goto:bed"),
        ("Go to bed near the window", "goto:bed,window"),
        ("Go to the lamp next to bed", "goto:lamp,bed"),
        ("Stop, charge yourself", "stop:"),
    ],
)
def test_inside_a_longer_sentence(text, meant):
    assert read(text) == meant


@pytest.mark.parametrize("text", ["Don't go charge yourself", "Never recharge", "Go to the chargr"])
def test_what_is_negated_or_misspelt_is_no_errand(text):
    with pytest.raises(ParseError):
        read(text)


@pytest.mark.parametrize(
    "alias",
    [
        *("stop", "Stop it!", "stpo", "arrête", "halt and charge", "no", "wait", "hold on"),
        *("pause", "carry on", "not that one", "help", "slow down", "back off", "mind the step"),
        *("please", "go", "and then", "turn left", "come back", "", "?", "a" * 81),
    ],
)
def test_no_alias_takes_words_that_the_robot_must_obey(alias):
    with pytest.raises(InputError):
        checked_alias(alias)


def test_the_text_that_is_recorded_can_be_read_without_the_place():
    instruction = parse_with_names("Please go charge yourself.", [DOCK])
    assert parse(instruction.text).legs[0].nouns == ("dock",)


def test_a_stop_is_a_stop_even_if_a_place_has_it_as_an_alias():
    assert read("Stop!", [DOCK.model_copy(update={"aliases": ("stop",)})]) == "stop:"


@pytest.mark.parametrize("alias", ["the help desk", "break room"])
def test_a_noun_may_begin_like_a_cry(alias):
    assert checked_alias(alias) == alias


@pytest.mark.parametrize(
    "new",
    [
        Name(name="Charger", position=(2, 2)),
        Name(name="lift", position=(2, 2), aliases=("Charge yourself!",)),
        Name(name="lift", position=(2, 2), aliases=("dock",)),
    ],
)
def test_no_words_mean_two_names(new):
    with pytest.raises(InputError):
        with_names(Place(names=(DOCK,)), [new])
