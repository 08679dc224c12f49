"""What a place keeps of its things: version 2 of the format."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.place import limits
from agent_node.place.editing import without, without_map
from agent_node.place.keeper import Keeper
from agent_node.place.merge import merge
from agent_node.place.store import FILE, Store
from sightline.place import Place

BAGS = Path(__file__).parents[3] / "bags"
THINGS = block("sofa", 2.5, 1, (0.8, 1.6, 0.8)), block("chair", -2, 1), block("fridge", 0, -2.5)
HOME = room(*THINGS, block("person", 1, 2.5, (0.5, 0.3, 1.7)), half=4)


def learnt(folder, text):
    keeper = Keeper(str(folder), pytest.fail, lambda: 0.0)
    Trial(HOME, text, keeper=keeper)
    keeper.close()
    return Store(folder).read()


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    return learnt(tmp_path_factory.mktemp("place"), "Go to the sofa.")


def nouns(place):
    return sorted(thing.noun for thing in place.things)


def pictured(place):
    return sorted({t.noun for t in place.things for crop in place.crops if crop.thing == t.id})


def test_each_thing_has_a_picture_and_a_person_is_not_kept(place):
    assert nouns(place) == pictured(place) == ["chair", "refrigerator", "sofa"]


def test_forgetting_a_thing_takes_its_pictures_out_of_the_file(place, tmp_path):
    store = Store(tmp_path)
    store.update(lambda _: place)
    sofa = next(thing for thing in place.things if thing.noun == "sofa")
    jpegs = [crop.jpeg[-200:].encode() for crop in place.crops if crop.thing == sofa.id]
    assert any(jpeg in store.path.read_bytes() for jpeg in jpegs)
    assert pictured(store.update(lambda old: without(old, "couch", near=None))) == [
        "chair",
        "refrigerator",
    ]
    assert not any(jpeg in store.path.read_bytes() for jpeg in jpegs)
    assert store.update(without_map).crops == ()


def test_a_mission_is_not_handed_the_pictures_and_does_not_lose_them(place, tmp_path):
    Store(tmp_path).update(lambda _: place)
    keeper = Keeper(str(tmp_path), pytest.fail)
    assert keeper.recall().places[0].crops == ()
    keeper.close()
    assert pictured(learnt(tmp_path, "Turn left.")) == pictured(place)


def test_over_its_cap_a_place_keeps_one_picture_of_each_before_two_of_any(place, monkeypatch):
    firsts = place.crops[: len(place.things)]
    monkeypatch.setattr(limits, "MOST_CROP_BYTES", sum(len(crop.jpeg) for crop in firsts))
    capped = limits.within_limits(place)
    assert len(capped.crops) == 3 < len(place.crops) and pictured(capped) == pictured(place)
    monkeypatch.setattr(limits, "MOST_THINGS", 1)
    (kept,) = limits.within_limits(place).things
    assert kept.presence == max(thing.presence for thing in place.things)


def test_two_missions_at_once_on_a_new_place_keep_each_thing_once(place, tmp_path):
    other = learnt(tmp_path, "Go to the refrigerator, then go to the chair.")
    other = other.model_copy(update={"crops": ()})
    both = merge(Place(), place, other)
    assert nouns(both) == pictured(both) == nouns(place)


def test_a_place_of_version_1_is_read_whole_and_written_in_the_newest(tmp_path):
    shutil.copy(BAGS / "example_place" / FILE, tmp_path)
    store = Store(tmp_path)
    with closing(sqlite3.connect(store.path)) as database:
        ((count,),) = database.execute("SELECT count(*) FROM things")
    old = store.read()
    assert len({thing.id for thing in old.things}) == count > 0
    assert all(t.names == {t.noun: 1} and t.presence == t.belief for t in old.things)
    store.update(lambda place: place)
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (3,)
    assert store.read() == old


def test_a_place_of_version_2_is_written_whole_in_a_version_that_its_release_refuses(tmp_path):
    shutil.copy(BAGS / "example_place_2" / FILE, tmp_path)
    store = Store(tmp_path)
    old = store.read()
    store.update(lambda place: place)
    with closing(sqlite3.connect(store.path)) as database:
        assert database.execute("PRAGMA user_version").fetchone()[0] > 2
    assert store.read() == old and old.crops


def test_the_example_of_version_3_opens_with_its_rules_and_corrections():
    place = Store(BAGS / "example_place_3").read()
    assert [zone.name for zone in place.zones] == ["the play mat"]
    assert place.names[0].aliases == ("go charge yourself", "the charger")
    assert {t.noun for t in place.things if t.by_user} == {"first aid kit", "tv stand"}
    assert [one.is_not[0] for one in place.corrections if not one.noun] == ["bowl"]
    assert [word.kind for word in place.room_kinds] == ["kitchen"]


def test_the_example_of_version_2_opens_with_its_pictures_and_embeddings():
    place = Store(BAGS / "example_place_2").read()
    assert "armchair" in pictured(place) and all(thing.appearance for thing in place.things)
