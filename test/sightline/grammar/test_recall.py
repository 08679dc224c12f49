import pytest
from support.outline import outline

from sightline.grammar import ParseError, UnsupportedError, parse
from sightline.grammar.names import Names


def each(text):
    return [line.strip() for line in text.split("|")]


@pytest.mark.parametrize(
    "text",
    each("""Where is the laptop? | wheres my laptop | where did I leave my laptop?
    | Hey robot, any idea where the laptop is kept? | Do you know where I put my laptop, please?
    | have you seen my laptop anywhere? | Which room is the laptop in? | I can't find my laptop
    | When did you last see the laptop? | where's the laptop gone | where would I find a laptop
    | I've lost my laptop, have you seen it? | The laptop, where is it? | where do we keep laptops
    | How far away is the laptop? | Tell me the location of the laptop."""),
)
def test_where_a_thing_is_may_be_answered_from_memory(text):
    (leg,) = parse(text).legs
    assert (leg.kind, leg.nouns, leg.from_memory, leg.afresh) == ("find", ("laptop",), True, False)


@pytest.mark.parametrize(
    "text",
    each("""Find the laptop | The laptop near the bed. | Search for the laptop | Locate my laptop
    | Go and check where the laptop is | go find out where my laptop is"""),
)
def test_a_find_that_is_an_order_may_not(text):
    (leg,) = parse(text).legs
    assert leg.kind == "find" and not leg.from_memory


@pytest.mark.parametrize(
    ("text", "meaning", "relation"),
    [
        ("Where are you?", "where", None),
        ("what room are you in right now", "where", None),
        ("Where's the kitchen?", "where kitchen", None),
        ("where is the dock", "where dock", None),
        ("Tell me what you can see", "in_view", None),
        ("What is in the kitchen?", "contents kitchen", "in"),
        ("what have we got in room 204", "contents room 204", "in"),
        ("What's in here?", "contents room", "in"),
        ("what's on the desk by the window", "contents desk(near window)", "on"),
        ("What is next to the printer?", "contents printer", "near"),
        ("Which is nearer, the printer or the sofa?", "compare printer & sofa", "closest"),
        ("Is the dock closer than the kitchen?", "compare dock & kitchen", "closest"),
        ("are you nearer to the bed or to the desk", "compare bed & desk", "closest"),
        ("what's furthest: the bed, the desk or the tv", "compare bed & desk & tv", "farthest"),
        ("Go and check", "ask_again", None),
        ("could you double check that?", "ask_again", None),
        ("go see if it's still there", "ask_again", None),
    ],
)
def test_a_question_in_words_is_read(text, meaning, relation):
    instruction = parse(text, Names(["dock", "room 204"]))
    assert (outline(instruction), instruction.legs[0].relation) == (meaning, relation)


def test_only_what_is_round_the_robot_makes_it_turn():
    assert parse("What's around you?").legs[0].all_round
    assert not parse("What can you see?").legs[0].all_round


def test_a_check_drives_to_what_it_is_about_first():
    checked = parse("Go and check which is nearer, the bed or the desk")
    assert outline(checked) == "goto bed; goto desk; go_back asker; compare bed & desk"
    assert outline(parse("go and see what's on the desk")) == "goto desk; contents desk"
    room = outline(parse("go and check what is in the lab"))
    assert room == "goto lab; patrol lab; contents lab"
    assert checked.legs[-1].afresh


@pytest.mark.parametrize(
    "text",
    each("""What is in the fridge? | Which is nearer to the door, the sofa or the bed?
    | Where is Bob's desk? | What is in room 205?"""),
)
def test_what_memory_cannot_say_is_refused_with_no_model(text):
    with pytest.raises(UnsupportedError):
        parse(text, Names(["room 204"]))


@pytest.mark.parametrize(
    "text",
    each("""Where is the mug, and don't go near the stairs | Where is the mug or the cup?
    | What is in the kitchen that is not red? | Where is it? | Which is nearer?"""),
)
def test_no_word_of_a_question_is_dropped(text):
    with pytest.raises(ParseError):
        parse(text)
