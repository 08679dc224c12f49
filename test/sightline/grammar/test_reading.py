"""A model's reading of a sentence is trusted no further than the sentence bears it out."""

import pytest
from support.forms import STEERING, TO_THE_SOFA, clause, form, thing
from support.outline import outline

from sightline.grammar import ParseError, parse
from sightline.grammar.reading import Form, read_form

SCOOT = clause("goto", "Scoot to the sofa", "sofa")
GEH = clause("goto", "Geh zum Sofa", "Sofa")
TREPPE = thing("Treppe", "stairs")


def read(text, *clauses, idle=""):
    return read_form(text, Form.model_validate(form(*clauses, idle=idle)))


def whole(kind, text, *things, **fields):
    """A sentence, and one clause that quotes all of it."""
    return text, [clause(kind, text, *things, **fields)]


FAITHFUL = [
    (
        *whole(
            "goto",
            "Make a beeline for the red sofa near the TV",
            thing("red sofa", "sofa", looks=["red"], near=thing("TV")),
        ),
        "goto [red]sofa(near tv)",
    ),
    (
        "Give the rug a wide berth, then trundle to the sofa",
        [
            clause("avoid_near", "Give the rug a wide berth", "rug"),
            clause("goto", "trundle to the sofa", "sofa"),
        ],
        "goto sofa; avoid rug",
    ),
    (
        "The rug is wet, so stay off it. Go to the sofa.",
        [clause("avoid_near", "The rug is wet|stay off it", "rug"), TO_THE_SOFA],
        "goto sofa; avoid rug",
    ),
    (
        "Go to the sofa, dodging the toys and the cat",
        [
            TO_THE_SOFA,
            clause("avoid_near", "dodging the toys", thing("toys", "toy")),
            clause("avoid_near", "the cat", "cat"),
        ],
        "goto sofa; avoid toy*; avoid cat",
    ),
    (
        "Scoot to the sofa, dodging every rug",
        [SCOOT, clause("avoid_near", "dodging every rug", "rug")],
        "goto sofa; avoid rug*",
    ),
    (
        "Go to the sofa, shunning the gap between the bed and the desk",
        [
            TO_THE_SOFA,
            clause("avoid_between", "shunning the gap between the bed and the desk", "bed", "desk"),
        ],
        "goto sofa; avoid bed & desk",
    ),
    (
        "Sofa please, no stairs",
        [clause("goto", "Sofa please", "Sofa"), clause("avoid_near", "no stairs", "stairs")],
        "goto sofa; avoid stairs*",
    ),
    (
        "Go to the sofa. Wet floor.",
        [
            TO_THE_SOFA,
            clause("avoid_near", "Wet floor", thing("Wet floor", "floor", looks=["wet"])),
        ],
        "goto sofa; avoid [wet]floor",
    ),
    (
        "Scoot to the sofa after ambling to the bed",
        [clause("goto", "after ambling to the bed", "bed"), SCOOT],
        "goto bed; goto sofa",
    ),
    (
        "Inch forward 2 m, then linger for 5 seconds",
        [
            clause("forward", "Inch forward 2 m", amount=2, unit="m"),
            clause("wait", "linger for 5 seconds", amount=5, unit="s"),
        ],
        "move 2; wait 5",
    ),
    (
        "Scoot to the sofa and swivel right",
        [SCOOT, clause("turn_right", "swivel right")],
        "goto sofa; turn -90",
    ),
    (
        *whole(
            "find",
            "Of the chairs I want number two from the left",
            thing("chairs", "chair", rank="leftmost", nth=2),
        ),
        "find chair<leftmost 2>",
    ),
    (
        *whole(
            "find",
            "Looking at the window it's the lamp off to the left",
            thing("lamp", spots=["left"], seen_facing=thing("window")),
        ),
        "find lamp<left>(facing window)",
    ),
    (
        *whole("judge", "Did somebody leave the oven off", "oven", state="off"),
        "judge oven",
    ),
    (
        "Fahr 1,5 m vor, dann zum Sofa, nicht zur Treppe",
        [
            clause("forward", "Fahr 1,5 m vor", amount=1.5, unit="m"),
            clause("goto", "zum Sofa", "Sofa"),
            clause("avoid_near", "nicht zur Treppe", TREPPE),
        ],
        "move 1.5; goto sofa; avoid stairs*",
    ),
    (
        "Va au canapé sans passer par la cuisine",
        [
            clause("goto", "Va au canapé", thing("canapé", "sofa")),
            clause("avoid_near", "sans passer par la cuisine", thing("cuisine", "kitchen")),
        ],
        "goto sofa; avoid kitchen",
    ),
    (*whole("goto", "去沙发", thing("沙发", "sofa")), "goto sofa"),
    (*whole("goto", "Fahr zur Treppe", TREPPE), "goto stairs*"),
    (*whole("count", "Wie viele Tische gibt es?", thing("Tische", "table")), "count table*"),
    (*whole("stop", "Lass das bleiben"), "stop"),
    (*whole("pause", "Mach mal eine kurze Rast"), "pause"),
    (*whole("pause", "Mach eine Rast, nicht zur Treppe"), "stop"),
]


@pytest.mark.parametrize(("text", "clauses", "meant"), FAITHFUL, ids=[one[0] for one in FAITHFUL])
def test_a_faithful_reading_is_taken_and_is_shown_in_words_that_mean_the_same(text, clauses, meant):
    instruction = read(text, *clauses)
    assert outline(instruction) == meant == outline(parse(instruction.text))


def test_a_reason_or_a_greeting_may_be_idle():
    text = "Morning! My feet hurt so scoot to the sofa, no rush"
    instruction = read(text, SCOOT, idle="Morning|My feet hurt|no rush")
    assert instruction.text == "Go to the sofa."


STAIRS = "steering clear of the stairs"
UNFAITHFUL = [
    (STEERING, [TO_THE_SOFA], f'leaves out "{STAIRS}"'),
    (*whole("goto", STEERING, "sofa"), "no keep-out"),
    (STEERING, [TO_THE_SOFA, clause("goto", STAIRS, "stairs")], "no keep-out"),
    (STEERING, [clause("pass_near", STAIRS, "stairs"), TO_THE_SOFA], "no keep-out"),
    (STEERING, [TO_THE_SOFA, clause("avoid_near", STAIRS, "rug")], "not in the sentence"),
    (STEERING, [TO_THE_SOFA, clause("avoid_near", STAIRS, thing("stairs", "rug"))], "leaves out"),
    (*whole("avoid_near", STEERING, "stairs"), "no destination"),
    (*whole("goto", "Go to the sofa, aviod going near it", "sofa"), "no keep-out"),
    (*whole("goto", "Scoot to the sofa if there is time", "sofa"), "no keep-out"),
    (*whole("goto", "Scoot to the sofa near the TV", "sofa"), 'leaves out "tv"'),
    (*whole("goto", "Scoot to the red sofa", "sofa"), 'leaves out "red"'),
    (*whole("goto", "Scoot behind the bed", "bed"), "the side"),
    (*whole("goto", "Stop on the left side of the bed", "bed"), "the side"),
    (*whole("goto", "Scoot past the sofa", "sofa"), "does not say to stop"),
    (*whole("goto", "Scoot to every chair", "chair"), "means them all"),
    (*whole("goto", "Scoot to the sofa or thereabouts", "sofa"), "choice"),
    (*whole("goto", "Hurry up and nab the cup", "cup"), "needs an arm"),
    (*whole("goto", "Sofa please, no stairs", "stairs"), "no keep-out"),
    (*whole("goto", "Treppe links!", TREPPE), "a warning"),
    (*whole("goto", "Scoot to the sofa", thing("sofa", detail="then go on")), "a description"),
    (*whole("forward", "Fahr 3 m vor", amount=2, unit="m"), "the number 3"),
    (*whole("forward", "Fahr 300 m vor", amount=300, unit="m"), "no amount"),
    (*whole("not_that", "Lovely weather"), "wrong one"),
    (*whole("goto", "Geh zum Sofa, nicht zur Treppe", "Sofa"), 'no keep-out for "nicht"'),
    (*whole("goto", "去沙发\uff0c别去厨房", thing("厨房", "kitchen")), "no keep-out"),
    (
        "Sofa, not table",
        [clause("goto", "table", "table"), clause("avoid_near", "Sofa, not", "Sofa")],
        "may forbid",
    ),
    (
        "Geh zum Sofa, nicht zum Bett",
        [
            clause("goto", "Geh zum Sofa", thing("Sofa", "bed")),
            clause("avoid_near", "nicht zum Bett", thing("Bett", "sofa")),
        ],
        'takes "Sofa" for a bed',
    ),
    ("Geh zum Sofa. Treppe links.", [GEH, clause("goto", "Treppe links", TREPPE)], "a warning"),
    (
        "Scoot to the sofa, then to the bed",
        [clause("goto", "to the bed", "bed"), SCOOT | {"kind": "avoid_near"}],
        "forbids nothing",
    ),
    ("Scoot to the sofa, then the bed", [clause("goto", "the bed", "bed"), SCOOT], "order"),
    ("Scoot to the sofa via the bed", [SCOOT, clause("pass_near", "via the bed", "bed")], "order"),
    ("Scoot to the sofa and swivel left", [SCOOT, clause("turn_right", "swivel left")], "is no"),
    (
        "Go to the sofa, dodging the toys and the cat",
        [
            TO_THE_SOFA,
            clause("goto", "the cat", "cat"),
            clause("avoid_near", "dodging the toys", "toys"),
        ],
        "warning|keep-out",
    ),
    (
        "Go to the sofa and give the rug a miss",
        [TO_THE_SOFA, clause("goto", "give the rug a miss", "rug")],
        "no keep-out",
    ),
    (
        "Go to the sofa, shunning the gap between the beds",
        [TO_THE_SOFA, clause("avoid_near", "shunning the gap between the beds", "beds")],
        "gap",
    ),
    ("Scoot to the sofa and relax", [SCOOT, clause("stop", "relax")], "the whole sentence"),
]


@pytest.mark.parametrize(("text", "clauses", "cause"), UNFAITHFUL)
def test_a_reading_that_loses_or_invents_something_is_refused(text, clauses, cause):
    with pytest.raises(ParseError, match=cause):
        read(text, *clauses)


@pytest.mark.parametrize(
    "rest", [STAIRS, "not the bed", "mind the gap", "wet paint", "then the bed", "nicht dorthin"]
)
def test_a_keep_out_a_warning_or_a_thing_cannot_be_idle(rest):
    with pytest.raises(ParseError):
        read(f"Go to the sofa, {rest}", TO_THE_SOFA, idle=rest)


@pytest.mark.parametrize(
    ("remark", "kind", "what"),
    [
        (". Stairs on the left.", "goto", thing("Stairs", spots=["left"])),
        (" (the table ahead)", "goto", thing("table", spots=["ahead"])),
        (". Wet floor.", "goto", thing("Wet floor", "floor", looks=["wet"])),
        (". You will pass the stairs.", "pass_near", "stairs"),
        (". You are near the stairs.", "goto", "stairs"),
        (". At the stairs.", "goto", "stairs"),
        (" and go slowly near the stairs", "goto", "stairs"),
        (" and remember the stairs", "goto", "stairs"),
        (". It gets slippery by the sink.", "goto", "sink"),
        (". Children playing near the door.", "goto", "door"),
    ],
)
def test_a_model_cannot_make_a_leg_of_a_remark(remark, kind, what):
    with pytest.raises(ParseError, match=r"warning|remark|leaves out"):
        read("Scoot to the sofa" + remark, SCOOT, clause(kind, remark, what))


@pytest.mark.parametrize("of", [1, 7])
def test_a_thing_that_is_placed_by_itself_or_by_nothing_is_refused(of):
    filled = form(SCOOT)
    filled["things"][0]["placed"] = [{"link": "near", "of": [of]}]
    with pytest.raises(ParseError, match="is missing, or is placed by itself"):
        read_form("Scoot to the sofa", Form.model_validate(filled))
