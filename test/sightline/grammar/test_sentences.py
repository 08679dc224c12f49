import json
import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.outline import outline, outline_phrase
from support.properties import examples

from sightline.grammar import ParseError, UnsupportedError, parse, parse_phrase
from sightline.instruction import QUESTIONS
from sightline.language.read_back import read_back, understood_as

HERE = Path(__file__).parent
SHARED = HERE.parents[3] / "shared"


def lines(name):
    every = (HERE / name).read_text(encoding="utf-8").splitlines()
    kept = [line for line in every if line and not line.startswith("#")]
    return [line.replace("\\n", "\n").replace("\\r", "\r") for line in kept]


UNDERSTOOD = [tuple(line.split(" => ")) for line in lines("understood.txt")]
REFUSED = lines("refused.txt")


def reading(text):
    try:
        return outline(parse(text))
    except ParseError:
        return None


@pytest.mark.parametrize("typed", [str, str.upper, str.lower, "\ufeff {} \r\n".format])
def test_sentences_are_read_as_meant_however_they_are_typed(typed):
    read = {text: (reading(typed(text)), meant) for text, meant in UNDERSTOOD}
    assert {text: pair for text, pair in read.items() if pair[0] != pair[1]} == {}


def test_sentences_that_would_lose_a_part_are_refused():
    assert {text: reading(text) for text in REFUSED if reading(text)} == {}


@pytest.mark.parametrize("folder", ["challenge", "practice"])
def test_the_question_sets_parse_to_their_kinds_with_or_without_punctuation(folder):
    if not (SHARED / folder).is_dir():
        pytest.skip("the question sets are not beside the checkout")
    for scene in json.loads((SHARED / folder / "questions.json").read_text()):
        texts = scene["questions"]["instruction_following"]
        for text in texts:
            assert reading(text.replace(",", "").replace(".", "")) == outline(parse(text))
        path = SHARED / folder / scene["scene"] / "referents.json"
        if path.exists():
            meant = [[c["kind"] for c in one] for one in json.loads(path.read_text()).values()]
            assert [[c.kind for c in parse(text).constraints] for text in texts] == meant


def test_clauses_and_phrases_keep_the_words_as_they_were_said():
    text = "First, go near the Black chair closest to the TV, avoiding the path near the rug."
    instruction = parse(text)
    leg, keep_out = instruction.constraints
    assert instruction.text == text
    assert (leg.kind, leg.text) == ("goto", "go near the Black chair closest to the TV")
    assert (keep_out.kind, keep_out.text) == ("avoid_near", "avoiding the path near the rug")
    assert [(phrase.text, phrase.name) for phrase in leg.walk()] == [
        ("the Black chair closest to the TV", "black chair"),
        ("the TV", "tv"),
    ]


def test_a_room_is_told_from_a_thing_and_is_no_part_of_what_the_model_is_asked():
    rooms = ["the kitchen", "the master bedroom", "Lab 3", "Anna's office", "the next room"]
    things = ["the kitchen table", "the picture of kitchens", "the dock", "Anna's desk"]
    assert [text for text in rooms + things if parse_phrase(text).is_room] == rooms
    assert parse_phrase("the red chair in the office").name == "red chair"


def test_only_a_pass_that_says_so_goes_through():
    texts = ["Go through the door", "Enter the doorway", "Cross the hall", "Go past the door"]
    assert [parse(text).legs[0].through for text in texts] == [True, True, True, False]


def test_a_reading_in_plain_english_is_read_as_the_same():
    readings = {read_back(parse(text)): meant for text, meant in UNDERSTOOD}
    # What a question that follows a drive is about, the read-back leaves to the grammar again.
    sure = {text: meant for text, meant in readings.items() if not re.search("; (co|ex)", meant)}
    assert {text: reading(text) for text, meant in sure.items() if reading(text) != meant} == {}


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("go to the sofa, actually no, the printer", "Go to the printer."),
        ("walk forward, turn left, and face the sink", "Go to the sink."),
        ("go to the kettle on the end of the counter", "Go to the kettle on the counter."),
        ("walk to the side of the bed", "Go to the bed."),
        ("pop over to the sink", "pop over to the sink"),
    ],
)
def test_a_reading_that_passes_over_some_words_is_shown(text, shown):
    assert understood_as(parse(text)) == shown


def test_a_number_of_things_is_kept():
    assert parse("Visit all three chairs").legs[0].phrases[0].count == 3


def test_the_error_quotes_what_was_left_over():
    with pytest.raises(ParseError, match='cannot read "steering clear of the stairs"'):
        parse("Go to the sofa, steering clear of the stairs.")


def test_a_phrase_is_read_alone_and_whole():
    assert (
        outline_phrase(parse_phrase("the soccer ball near the couch")) == "soccer ball(near couch)"
    )
    with pytest.raises(ParseError):
        parse_phrase("the sofa, avoiding the rug")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" ...\n", "empty"),
        ("Go to the sofa. " * 100_000, "limit is 2000"),
        ("Go to the cup" + " near the cup" * 7, "nested more than 6"),
        ("Go to the cup" + " with a cup" * 30 + " on it" * 30, "nested more than 6"),
        ("Go to the cup. " * 41, "more than 40"),
        ("Go to the kitchen and bring me a cup, please", 'cannot "bring me a cup"'),
        ("Take the plate to the sink", "it only drives and looks"),
        ("Go to the printer before the meeting", 'cannot do it "before the meeting"'),
        ("Turn left and go up the stairs.", 'cannot "go up the stairs"'),
    ],
    ids=lambda value: value[:20],
)
def test_past_a_limit_the_refusal_names_it(text, cause):
    with pytest.raises(UnsupportedError, match=cause):
        parse(text)


def test_a_sentence_at_the_limits_is_read():
    assert len(list(parse("Go to the cup" + " near the cup" * 6).legs[0].walk())) == 7
    assert len(parse("Go to the cup. " * 40).legs) == 40


PHRASES = {"between": {2}, "goto": {1}, "near": {1}, "each": {1}, "room": {0, 1}}
PHRASES |= {question: {1} for question in QUESTIONS}
PHRASES |= {"photograph": {0, 1}, "face": {1}}
quick = examples(200)
VOCABULARY = sorted({word for text, _ in UNDERSTOOD for word in text.split()})
sentences = st.sampled_from([text for text, _ in UNDERSTOOD])


@st.composite
def garbled(draw):
    words = draw(sentences).split()
    for _ in range(draw(st.integers(1, 3))):
        at = draw(st.integers(0, len(words)))
        words[at : at + draw(st.integers(0, 2))] = draw(
            st.lists(st.sampled_from(VOCABULARY), max_size=2)
        )
    return " ".join(words)


@quick
@given(st.text() | garbled())
def test_any_text_gives_an_instruction_or_one_line_of_error(text):
    try:
        instruction = parse(text)
    except ParseError as error:
        assert len(str(error).splitlines()) == 1
    else:
        assert instruction.legs
        for constraint in instruction.constraints:
            assert len(constraint.phrases) in PHRASES.get(constraint.kind.split("_")[-1], {0})
            assert all(phrase.noun and phrase.text for phrase in constraint.walk())


@quick
@given(
    sentences,
    st.sampled_from(["avoid", "avoiding", "don't go near", "never pass", "not", "well clear of"]),
    st.sampled_from(["the zebra", "zebra", "the path near the zebra"]),
    st.sampled_from(["{}", ", {},", "and {}", "but {} and"]),
    st.data(),
)
def test_a_keep_out_put_anywhere_is_kept_or_the_parse_fails(text, verb, place, joint, data):
    words = text.split()
    words.insert(data.draw(st.integers(0, len(words))), joint.format(f"{verb} {place}"))
    try:
        instruction = parse(" ".join(words))
    except ParseError:
        return
    if instruction.legs[0].kind == "stop":  # "Stop, avoid the zebra" leaves nothing to drive
        return
    assert any("zebra" in keep_out.text for keep_out in instruction.keep_outs)
    for leg in instruction.legs:  # in "the lamp next to it", the zebra may rightly be a landmark
        phrases = leg.phrases if re.search(r"\bit\b", leg.text) else leg.walk()
        assert not any("zebra" in phrase.name for phrase in phrases)


def test_bytes_that_are_not_utf8_leave_an_instruction_that_can_be_stored():
    assert "sofa" in parse("Go to the sofa \udce9").model_dump_json()


@pytest.mark.parametrize("words", ["a", "any", "some", "one of the", "any of the", "the", "my"])
def test_a_phrase_says_whether_any_one_will_do(words):
    (leg,) = parse(f"Go to {words} chair{'s' * ('of' in words)} near the door.").legs
    assert leg.phrases[0].indefinite == (words not in ("the", "my"))
