import pytest

from grounding_node.vlm.find_json import ReplyError, find_json, plain

ANSWER = '{"here": "a hall, ]", "way": null}'


@pytest.mark.parametrize(
    "text",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```",
        f"```\n{ANSWER}\n```",
        f"Sure [see below]! {ANSWER} Anything else? {{}}",
        f'<think>Perhaps {{"here": "wrong"}}</think>\n{ANSWER}',
        f'Perhaps {{"here": "wrong"}}.\n</think>\n\n{ANSWER}',
        f'A draft: {{"here": "wrong"}}. The answer:\n```json\n{ANSWER}\n```',
        '{"here": "a hall, ]", // the room\n "way": None,}',
    ],
)
def test_the_answer_is_found_among_other_text(text):
    assert find_json(text) == {"here": "a hall, ]", "way": None}


def test_a_tag_inside_a_string_is_only_text():
    assert find_json('{"here": "a sign reads </think>"}') == {"here": "a sign reads </think>"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("I cannot see any chairs.", "not JSON"),
        ('{"candidates": [{"name": "chair", "box_2d": [1, 2, 3, 4]}, {"na', "cut off"),
        ("```json\n{", "cut off"),
        ('<think>Perhaps {"here": "a draft"}', "cut off"),
        ('{"here" "a hall"}', "not valid JSON"),
        ('{"a":' * 20_000, "cut off"),
        ("x" * 300_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_reply_with_no_answer_says_why(text, cause):
    with pytest.raises(ReplyError, match=cause):
        find_json(text)


def test_plain_text_is_one_short_printable_line():
    assert plain("a\x1b[2J\nhall\u2028\ud83d ") == "a [2J hall"
    assert len(plain("word " * 1000)) <= 200
    assert plain({"not": "text"}) == ""
