import base64
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support.sim_worlds import block, room, write_world

from agent_node.place.store import Store
from sightline.place import Picture
from sightline_cli.main import main

EXAMPLE = Path(__file__).parents[3] / "bags" / "example_place"
EMPTY = {"floor_m2": 0} | {
    key: [] for key in ("names", "rooms", "things", "corrections", "room_kinds")
}


@pytest.fixture
def place(tmp_path, capsys):
    folder = shutil.copytree(EXAMPLE, tmp_path / "place")

    def call(*words):
        return main(["place", str(folder), *map(str, words)]), *capsys.readouterr()

    return call


def listed(place):
    return json.loads(place("--json")[1])


def test_the_example_of_version_1_opens_whole(place):
    stored = Store(EXAMPLE).read()
    assert stored.floor and stored.searches and stored.errand.arrival
    assert {"sofa", "refrigerator"} <= {thing.noun for thing in stored.things}
    assert [name["name"] for name in listed(place)["names"]] == ["the dock"]
    assert listed(place)["floor_m2"] > 20


def test_it_names_draws_and_forgets(place, tmp_path):
    assert place("name", "Anna's $desk$", "--at", "1,0.5,0")[0] == 0
    assert place("name", "the den", "--at", "0,0", "--room")[0] == 0
    assert "Anna's $desk$: (1.0, 0.5)" in place()[1] and "the den: " in place()[1]
    assert place("draw", "--out", tmp_path / "plan.png")[0] == 0
    assert min(Image.open(tmp_path / "plan.png").size) > 500
    assert "0 thing(s) and 1 name(s)" in place("forget", "the den")[1]
    assert "1 thing(s) and 0 name(s)" in place("forget", "fridge")[1]
    place("forget", "--all")
    assert listed(place) == EMPTY


def test_the_map_is_dropped_alone_and_names_can_always_be_had_back(place, tmp_path):
    names, drawing = listed(place)["names"], tmp_path / "place" / "place.png"
    place("draw")
    with_map = drawing.read_bytes()
    assert place("export", "--out", tmp_path / "mine.yaml")[0] == 0
    assert place("export", "--out", tmp_path / "mine.yaml")[0] == 2  # it overwrites nothing
    assert place("export")[1] == (tmp_path / "mine.yaml").read_text()
    place("forget", "--map")
    assert listed(place) == EMPTY | {"names": names}
    assert drawing.read_bytes() != with_map
    for number in (1, 2):
        saved = tmp_path / "place" / f"forgotten-names-{number}.yaml"
        assert str(saved) in place("forget", "--all")[1] and not drawing.exists()
        place("name", "--file", saved)
        assert listed(place)["names"] == names


@pytest.mark.parametrize(
    ("name", "at", "said"),
    [("far", "100,0", "m off the map"), ("dock area", "1,0", 'and "the dock" differ only')],
)
def test_a_doubtful_name_is_stored_with_a_warning(place, name, at, said):
    assert "Warning" not in place("name", "near", "--at", "1,0.5")[1]
    assert said in place("name", name, "--at", at)[1]


def test_a_zone_is_lifted_only_by_unbar_and_outlives_export_and_load(place, tmp_path):
    assert "the dock" in place("bar", "the pit", "--at", "0,0", "--radius", 1)[1]  # a warning
    place("alias", "the dock", "--as", "Go charge yourself")
    place("name", "the dock", "--at", "2,0")
    names = listed(place)["names"]
    assert [(n["aliases"], n["no_go"]) for n in names] == [
        (["Go charge yourself"], False),
        ([], True),
    ]
    for words in (["forget", "pit"], ["name", "the pit", "--at", "3,3"]):
        assert place(*words)[0] == 2
    place("forget", "--map")
    assert listed(place)["names"] == names
    assert "the pit" in place("forget", "--all")[1]
    place("name", "--file", tmp_path / "place" / "forgotten-names-1.yaml")
    assert listed(place)["names"] == names
    for words in (["unbar", "pit"], ["forget", "pit"], ["forget", "charge yourself"]):
        assert place(*words)[0] == 0
    assert listed(place)["names"] == [names[0] | {"aliases": []}]


def test_things_are_corrected_by_the_ids_that_it_lists(place):
    identity = place("list", "sofa")[1].split("[")[1].split("]")[0]
    assert place("relabel", identity, "--as", "a bench")[0] == 0
    assert place("remove", "fridge")[0] == place("add", "mop", "--at", "1,0")[0] == 0
    assert place("room", "kitchen and dining room", "--at", "0,0")[0] == 0
    now = listed(place)
    assert {thing["noun"] for thing in now["things"] if thing["by_user"]} == {"bench", "mop"}
    told = [(one["was"], one["noun"]) for one in now["corrections"]]
    assert told == [("sofa", "bench"), ("refrigerator", None), (None, "mop")]
    assert {"kitchen", "dining room"} <= {room["kind"] for room in now["rooms"]}
    for words in (["undo", identity], ["forget", "mop"], ["room", "--clear", "--at", "0,0"]):
        assert place(*words)[0] == 0
    assert len(listed(place)["corrections"]) == 1 and not listed(place)["room_kinds"]


def test_parse_reads_a_sentence_with_the_names_of_a_place(capsys):
    assert main(["parse", "Go to the docks", "--place", str(EXAMPLE)]) == 0
    assert json.loads(capsys.readouterr().out)[0]["phrases"][0]["is_named"]
    assert main(["parse", "Go to the dokc", "--place", str(EXAMPLE)]) == 2


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["forget", "unicorn"], "no name or thing"),
        (["forget"], "needs NAME"),
        (["forget", "--map", "--all"], "either --map or --all"),
        (["forget", "sofa 2"], "no name or thing"),
        (["name", "Docks", "--at", "1,1"], 'said like "the dock"'),
        (["name", "bay", "--at", "1,5, 2"], "one number or two"),
        (["draw", "--at", "1,1"], "takes no --at"),
        (["name", "far", "--at", "90,90", "--room"], "no room"),
        (["bar", "the dock"], "no named region"),
        (["bar", "pit", "--at", "1,1"], "no named region"),
        (["bar", "pit", "--at", "1,1", "--radius", "0"], "a radius"),
        (["bar", "pit", "--corners", "0,0 1,1 1,0 0,1"], "in order round it"),
        (["bar", "pit", "--corners", "1,1 1,2"], "in order round it"),
        (["bar", "pit", "--corners", "0,0 1,1", "--room"], "give either"),
        (["unbar", "the dock"], "not a no-go zone"),
        (["alias", "the dock", "--as", "stop"], "to stop the robot"),
        (["alias", "the lift", "--as", "elevator"], "no name"),
        (["relabel", "sofa"], "needs --as"),
        (["remove", "unicorn"], "no thing"),
        (["undo", "abcdef"], "not the id"),
        (["room", "teapot", "--at", "0,0"], "no kind of room"),
    ],
)
def test_bad_input_changes_nothing(place, words, cause):
    before = listed(place)["names"]
    status, _, error = place(*words)
    assert (status, cause in error, listed(place)["names"]) == (2, True, before)


def test_a_second_errand_replays_from_its_bag_alone(tmp_path, capsys):
    scene = write_world(tmp_path / "scene", room(block("piano", -2.5, 1, (1, 1, 1)), half=3.5))
    for out in ("one", "two"):
        flags = "--place", str(tmp_path / "place"), "--out", str(tmp_path / out)
        assert main(["run", str(scene), "Go to the piano.", "--noise", "none", *flags]) == 0
    assert capsys.readouterr().out.count("a first look all round") == 1
    shutil.rmtree(tmp_path / "place")
    assert main(["replay", str(tmp_path / "two"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["outcome"] == "completed"


def test_each_thing_is_shown_with_its_best_picture(place, tmp_path):
    store, photo = Store(tmp_path / "place"), io.BytesIO()
    Image.new("RGB", (60, 40), (255, 0, 255)).save(photo, "JPEG")
    jpeg = base64.b64encode(photo.getvalue()).decode()
    sofa, fridge = map({t.noun: t.id for t in store.read().things}.get, ("sofa", "refrigerator"))
    crops = [(sofa, jpeg, 0.9), (sofa, "AAAA", 0.1), (fridge, "damaged", 0.5)]
    crops = tuple(Picture(thing=one, jpeg=data, quality=q) for one, data, q in crops)
    store.update(lambda stored: stored.model_copy(update={"crops": crops}))
    pictures = {thing["id"]: thing["picture"] for thing in listed(place)["things"]}
    assert pictures[sofa] == f"data:image/jpeg;base64,{jpeg}" and None in pictures.values()

    def magenta():
        pixels = np.asarray(Image.open(tmp_path / "place" / "place.png").convert("RGB"), int)
        return (abs(pixels - (255, 0, 255)).sum(axis=2) < 30).sum()

    assert place("draw")[0] == 0 and magenta() > 2000
    assert place("forget", "sofa")[0] == 0 and magenta() == 0
