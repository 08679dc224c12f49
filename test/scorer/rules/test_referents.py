import json

import pytest
from support.scoring import RIGHT, ROOM, TOUR, WRONG_PLANT, box, scene_of, wall

from scorer.rules.referents import reference_pins, referent_pins
from sightline.errors import InputError
from sightline.grammar import parse

BOWLS = (box(1, "bowl", 2, 0.3), box(2, "stool", 5, 1), box(3, "bowl", 10, 1.2))


def pins(path, boxes, text, walls=()):
    return reference_pins(path, scene_of(*boxes, walls=walls), parse(text))


def test_pins_follow_the_reference_and_not_the_clause():
    assert pins(RIGHT, ROOM, TOUR) == (((1,),), ((3, 4),), ((5,),))
    assert pins(WRONG_PLANT, ROOM, TOUR)[0] == ((2,),)


def test_the_last_destination_is_taken_at_the_end():
    assert pins([(0, 0), (10, 0)], BOWLS, "Go to the bowl.") == (((3,),),)


def test_a_rival_brushed_before_its_turn_is_not_pinned():
    text = "Go to the stool, then pass by the bowl."
    assert pins([(0, 0), (12, 0)], BOWLS, text) == (((2,),), ((3,),))


def test_a_rival_behind_a_wall_is_not_pinned():
    boxes, walls = (box(1, "bowl", 0, 0.7), box(2, "bowl", 0, -1.2)), [wall(9, 0, 0.3, 9, 0.1)]
    assert pins([(0, 0)], boxes, "Go to the bowl.") == (((1,),),)
    assert pins([(0, 0)], boxes, "Go to the bowl.", walls) == (((2,),),)


def test_the_pair_pinned_is_the_narrowest_that_is_crossed():
    columns = [box(n, "column", 5, y) for n, y in enumerate((-4, -1, 1, 1.6))]
    found = pins([(0, 0), (9, 0)], [*columns, ROOM[4]], "Go between the two columns to the sofa.")
    assert [set(pair) for pair in found[0]] == [{1, 2}]


def test_a_keep_out_means_those_that_the_reference_keeps_clear_of():
    text = "Go to the stool and avoid the bowl."
    assert pins([(0, 0), (5, 0)], BOWLS, text)[1] == ((3,),)
    assert pins([(0, 0), (10, 0), (5, 0)], BOWLS, text)[1] == ((1,), (3,))


def test_a_plural_keep_out_means_every_instance_unless_its_words_narrow_it(tmp_path):
    path, text = [(0, 0), (5, 0)], "Go to the stool and avoid the {}."
    assert pins(path, BOWLS, text.format("bowls"))[1] == ((1,), (3,))
    assert pins(path, BOWLS, text.format("red bowls"))[1] == ((3,),)
    entries = [{"kind": "goto", "ids": [2]}, {"kind": "avoid_near", "ids": [3]}]
    assert referents(tmp_path, entries, text.format("bowls"))[1] == ((1,), (3,))


def test_what_matches_nothing_has_no_pin():
    assert pins([(5, 0)], BOWLS, "Go to the harp, then go to the stool.") == ((), ((2,),))


def referents(tmp_path, entries, text="Go to the bowl and avoid the stool."):
    (tmp_path / "referents.json").write_text(json.dumps({"Q1": entries}))
    return referent_pins(tmp_path / "referents.json", "q1", scene_of(*BOWLS), parse(text))


def test_referents_may_list_a_keep_out_first_and_several_instances(tmp_path):
    entries = [{"kind": "avoid_near", "ids": [2]}, {"kind": "goto", "ids": [1, 3]}]
    assert referents(tmp_path, entries) == (((1,), (3,)), ((2,),))


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ("bowl", "expected"),
        ([], "0 referents are given for 1"),
        ([{"kind": "goto", "ids": [77]}], "no box 77"),
        ([{"kind": "goto", "ids": "1"}], "expected"),
        ([{"kind": "pass_between", "ids": [1, 2]}], "is a goto, not a pass_between"),
    ],
)
def test_bad_referents_are_named(tmp_path, entries, cause):
    with pytest.raises(InputError, match=rf"referents\.json: q1: .*{cause}"):
        referents(tmp_path, entries, "Go to the bowl.")
