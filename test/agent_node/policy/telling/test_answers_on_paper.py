"""Answers in words from a place with no robot, where every box is true."""

import time

import pytest

from agent_node.enquiry.enquirer import Enquirer
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.place import Errand, Name
from sightline.settings import Settings
from sightline_cli.annotated_place import annotated_place

# Two rooms side by side, with the doorway at the far end of the wall between them.
SCENE = """
900 4 3 -0.05 12 10 0.1 0 "floor"
901 4 8 1 12 0.2 2 0 "wall"
902 4 -2 1 12 0.2 2 0 "wall"
903 -2 3 1 0.2 10 2 0 "wall"
904 10 3 1 0.2 10 2 0 "wall"
905 2 2.3 1 0.2 8.6 2 0 "wall"
1 2.6 0 0.5 0.6 0.6 1.0 0 "printer"
2 -1.2 5 0.4 0.9 1.8 0.8 0 "sofa"
3 6 -1.5 0.4 1.6 0.8 0.8 0 "desk"
4 6 -1.5 0.85 0.3 0.2 0.1 0 "laptop"
5 7.3 -1.5 0.9 0.8 0.4 1.8 0 "bookcase"
6 -1.2 5.3 0.6 0.4 0.4 0.3 0 "pillow"
"""
LAB = Name(name="the lab", region=((2, -2), (10, -2), (10, 8), (2, 8)))


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    path = tmp_path_factory.mktemp("scene") / "all.txt"
    path.write_text(SCENE)
    return annotated_place(path, Settings().robot)


def ask(place, text, start=(0.0, 0.0), **changes):
    start = start and Pose(*start, 0.0)
    return Enquirer(place.model_copy(update=changes), start=start).ask(text)


def test_nearer_is_by_route_and_with_no_map_in_a_straight_line(place):
    text = "Which is nearer, the printer or the sofa?"
    by_route, straight = ask(place, text), ask(place, text, floor=None)
    assert by_route.known and by_route.legs[0].position[:2] == (-1.2, 5)
    assert straight.known and straight.legs[0].position[:2] == (2.6, 0)
    assert ask(place, "Which is farther, the printer or the sofa?").legs[0].position[0] == 2.6


def test_nothing_is_compared_with_what_was_never_seen(place):
    reply = ask(place, "Which is nearer, the piano or the sofa?")
    assert not reply.known and reply.answer is None and reply.legs[0].doubts == ("not_found",)


def test_a_users_name_comes_before_a_kind_and_landmarks_follow(place):
    assert "office" in ask(place, "Where is the laptop?").reply
    said = ask(place, "Where is the laptop?", names=(LAB,)).reply
    assert "office" not in said and said.index("lab") < said.index("desk") < said.index("bookcase")


def test_no_landmark_is_through_a_wall_or_on_the_thing_itself(place):
    assert "printer" not in ask(place, "Where are you?", start=(1.4, 0.0)).reply
    assert "pillow" not in ask(place, "Where is the sofa?").reply


def test_the_contents_of_a_name_and_of_a_desk(place):
    lab = ask(place, "What is in the lab?", names=(LAB,)).answer.text
    assert "printer" in lab and "laptop" in lab and "sofa" not in lab
    desk = ask(place, "What is on the desk?").answer.text
    assert "laptop" in desk and "bookcase" not in desk


def test_an_empty_memory_of_a_room_is_no_answer(place):
    assert ask(place, "What is in the lab?", names=(LAB,), things=()).answer is None


def test_the_age_is_that_of_the_thing_and_an_annotation_has_none(place):
    old = [t.model_copy(update={"seen_at": t.seen_at - 3 * 86400}) for t in place.things[-6:-5]]
    reply = ask(place, "Where is the printer?", things=(*old, *place.things[-5:]))
    assert reply.age_s == pytest.approx(3 * 86400, abs=600) and "3 days" in reply.reply
    whole = Enquirer(place, is_whole=True).ask("Where is the printer?")
    assert whole.age_s is None and "memory" not in whole.reply


def test_with_no_robot_its_whereabouts_are_only_remembered(place):
    errand = Errand(at=time.time() - 7300, start=None, end=Pose(6.0, 3.0, 0.0))
    said = ask(place, "Where are you?", start=None, errand=errand, names=(LAB,)).reply
    assert "the lab" in said and "2 hours" in said


@pytest.mark.parametrize("text", ["What can you see?", "Go and check", "Check what is in here"])
def test_a_fresh_look_needs_a_robot(place, text):
    with pytest.raises(InputError):
        ask(place, text)


def test_a_doubtful_thing_at_hand_does_not_displace_a_sure_one(place):
    sofa = next(thing for thing in place.things if thing.noun == "sofa")
    doubted = {"noun": "printer", "names": {"printer": 1.0}, "presence": 0.6, "belief": 0.6}
    things = [t.model_copy(update=doubted) if t is sofa else t for t in place.things]
    reply = ask(place, "Where is the printer?", things=tuple(things))
    assert reply.legs[0].position[0] == 2.6 and reply.legs[0].doubts == ("rival",)
