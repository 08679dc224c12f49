import numpy as np
import pytest
import shapely
from support.floor_plans import believed, drawn_floor

from agent_node.rooms.layout import Surveyor
from agent_node.rooms.usual import KINDS, telling_nouns
from sightline.language.rooms import ROOM_KINDS

MIDDLES = np.array([(0.0, 0.0), (4.0, 0.0), (8.0, 0.0)])


def layout_of(*things, words=(), floor=None):
    floor = floor or drawn_floor()
    return Surveyor().layout(floor, [believed(floor, *thing) for thing in things], words)


def called(layout, xy=(0.0, 0.0)):
    return layout.kinds_of(int(layout.plan.at(xy)))


@pytest.mark.parametrize(
    ("names", "kinds"),
    [
        ("fridge, chair, dining table", ["kitchen"]),
        ("double bed, desk, chair", ["bedroom"]),
        ("desk, computer screen, chair", ["office"]),
        ("red couch, television", ["living room"]),
        ("toilet, sink", ["bathroom"]),
        ("table, chair, whiteboard, projector", ["meeting room"]),
        ("chair, plant, picture, giraffe", []),
    ],
)
def test_a_rooms_things_tell_its_kind_and_nothing_of_the_next(names, kinds):
    layout = layout_of(*((name, 0.0, 1.0) for name in names.split(", ")))
    assert (called(layout), called(layout, (4.0, 0.0))) == (kinds, [])


def test_every_kind_has_a_name_and_is_told_by_its_own_telling_things():
    assert set(KINDS) <= set(ROOM_KINDS)
    floor = drawn_floor()
    for kind in ("kitchen", "bedroom", "office", "living room", "bathroom", "laundry room", "gym"):
        layout = layout_of(*((noun, 0.0, 1.0) for noun in telling_nouns(kind)), floor=floor)
        assert called(layout) == [kind]


def test_a_thing_on_a_wall_is_in_the_room_that_it_was_seen_from():
    layout = layout_of(("toilet", 2.05, 1.2, (0.5, 1.0)))
    assert (called(layout), called(layout, (4.0, 0.0))) == (["bathroom"], [])


def test_the_models_word_names_an_empty_room_and_yields_to_its_things():
    assert called(layout_of(words=[((0.0, 0.0), "Lounge")])) == ["living room"]
    assert called(layout_of(words=[((0.0, 0.0), "sewing room")])) == ["sewing room"]
    assert called(layout_of(words=[((0.0, 0.0), "unclear"), ((0.0, 0.0), "room")])) == []
    things = [(name, 0.0, 1.0) for name in ("bed", "wardrobe", "nightstand")]
    assert called(layout_of(*things, words=[((0.0, 0.0), "office")])) == ["bedroom"]


def test_a_long_narrow_room_is_a_hallway():
    assert called(layout_of(floor=drawn_floor([], (-5, -0.9, 5, 0.9)))) == ["hallway"]


def test_in_an_open_plan_room_each_kind_is_the_part_round_its_things():
    floor = drawn_floor([], (-2, -2.5, 10, 2.5))
    things = [("fridge", -1, 2), ("stove", 0, 2), ("sink", 1, 2), ("chair", 8, -1)]
    things += [("sofa", 8, 2), ("tv", 8, -2), ("coffee table", 8, 1)]
    rooms = {
        r.kind: r.outline
        for r in Surveyor().layout(floor, [believed(floor, *t) for t in things]).rooms()
    }
    assert set(rooms) == {"kitchen", "living room"}
    assert shapely.contains_xy(rooms["kitchen"], *MIDDLES.T).tolist() == [True, False, False]
    assert shapely.contains_xy(rooms["living room"], *MIDDLES.T).tolist() == [False, False, True]
    chances = layout_of(*things, floor=floor).chance_at("kitchen", MIDDLES)
    assert chances[0] > 0.8 > 0.1 > chances[2]


def test_a_thing_is_likeliest_where_it_is_usually_kept_and_possible_anywhere():
    layout = layout_of(("fridge", 0, 1), ("stove", 1, 1), ("bed", 4, 1), ("wardrobe", 5, 1))
    kitchen, bedroom, unknown = layout.usual_at("kettle", MIDDLES)
    assert kitchen > 3 * unknown > 3 * bedroom > 0.5
    assert layout.usual_at("giraffe", MIDDLES).tolist() == [1, 1, 1]


def test_the_floor_is_split_again_only_when_it_has_changed():
    floor, surveyor = drawn_floor(), Surveyor()
    first = surveyor.layout(floor, []).plan
    assert surveyor.layout(floor, []).plan is first
    floor.add_bump((1.0, 1.0))
    assert surveyor.layout(floor, []).plan is not first


def test_a_thing_that_a_later_look_disproves_no_longer_tells_its_room():
    floor, surveyor, look = drawn_floor(), Surveyor(), ((0.0, 0.0), "")
    bed = believed(floor, "bed", 0.0, 1.0)
    assert called(surveyor.layout(floor, [bed], [look])) == ["bedroom"]
    for x in (-1.5, 0.0, 1.5):
        bed.miss((x, -1.5), 6.0)
    assert called(surveyor.layout(floor, [bed], [look, look])) == []
