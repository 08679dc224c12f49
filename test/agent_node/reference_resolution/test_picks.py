"""Sides, ranks and spots, on true boxes. The robot is at the origin, and faces along x."""

import math

import pytest
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.enquiry.enquirer import Enquirer
from sightline.geometry import Pose
from sightline.settings import Settings
from sightline_cli.annotated_place import annotated_place

# Each is a label, x, y, its width, its height and how far it is off the floor.
THINGS = [
    *[("chair", x, y, 0.5, 0.9, 0) for x, y in [(1.2, 1.7), (1.2, -1.7), (3.5, 0), (-1.6, 0)]],
    *[("plant", x, 3, 0.3, tall, 0) for x, tall in [(1, 0.5), (3, 1.5), (5, 0.9)]],
    *[("box", 6, y, wide, wide, 0) for y, wide in [(1.5, 0.3), (0, 0.8), (-1.5, 0.5)]],
    *[("picture", x, -3.85, 0.1, 0.4, up) for x, up in [(1, 0.6), (3, 1.6)]],
    *[("bin", x, y, 0.3, 0.4, 0) for x, y in [(7.6, -3.6), (2.5, -0.8), (-2.6, 1)]],
    ("printer", -2.5, 2, 0.5, 1.0, 0),
]
SHELL = """
900 2.5 0 -0.05 11 8 0.1 0 "floor"
901 2.5 4 1 11 0.2 2 0 "wall"
902 2.5 -4 1 11 0.2 2 0 "wall"
903 -3 0 1 0.2 8 2 0 "wall"
904 8 0 1 0.2 8 2 0 "wall"
"""


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    lines = [
        f'{n} {x} {y} {up + tall / 2} {wide} {wide} {tall} 0 "{label}"'
        for n, (label, x, y, wide, tall, up) in enumerate(THINGS)
    ]
    path = tmp_path_factory.mktemp("picks") / "all.txt"
    path.write_text("\n".join(lines) + SHELL)
    return annotated_place(path, Settings().robot)


def ask(place, text, yaw=0.0):
    return Enquirer(place, start=Pose(0.0, 0.0, yaw), is_whole=True).ask(text)


@pytest.mark.parametrize(
    ("words", "meant"),
    [
        ("chair on your left", (1.2, 1.7)),
        ("chair on your right", (1.2, -1.7)),
        ("chair ahead", (3.5, 0)),
        ("chair behind you", (-1.6, 0)),
        ("second plant on the left", (3, 3)),
        ("last plant on the left", (5, 3)),
        ("leftmost box", (6, 1.5)),
        ("third box from the left", (6, -1.5)),
        ("middle box", (6, 0)),
        ("tallest plant", (3, 3)),
        ("shortest plant", (1, 3)),
        ("biggest box", (6, 0)),
        ("second biggest box", (6, -1.5)),
        ("lowest picture", (1, -3.85)),
        ("bin in the corner", (7.6, -3.6)),
        ("bin in the middle of the room", (2.5, -0.8)),
        ("bin that is far from the printer", (7.6, -3.6)),
        ("plant second closest to the printer", (3, 3)),
    ],
)
def test_geometry_picks_the_one_that_is_meant(place, words, meant):
    reply = ask(place, f"Find the {words}")
    assert reply.legs[0].position[:2] == pytest.approx(meant, abs=0.01)
    assert reply.known, reply.reason


def test_the_sides_turn_with_the_robot_and_with_each_leg(place):
    turned = ask(place, "Find the chair on your left", yaw=math.pi)
    told_to = ask(place, "Turn around and go to the chair on your left")
    for reply in (turned, told_to):
        assert reply.legs[-1].position[:2] == pytest.approx((1.2, -1.7), abs=0.01)


@pytest.mark.parametrize(
    "words", ["printer on your right", "fourth plant", "printer in the middle of the room"]
)
def test_words_that_suit_nothing_are_not_known(place, words):
    assert not ask(place, f"Find the {words}").known


def test_a_count_keeps_to_its_side(place):
    assert ask(place, "How many plants are on your left?").answer.count == 3
    assert ask(place, "How many plants are on your right?").answer.count == 0


def test_the_other_one_is_not_the_first(place):
    reply = ask(place, "Go to the lowest picture, then go to the other picture")
    assert [leg.position[0] for leg in reply.legs] == pytest.approx([1, 3]) and reply.known
    assert not ask(place, "Go to the printer, then go to another printer").known


CHAIRS = [block("chair", 1.7, y) for y in (2.4, -2.4)]


@pytest.mark.parametrize(("side", "y"), [("left", 2.4), ("right", -2.4)])
def test_a_mission_goes_to_the_chair_on_that_side_and_then_to_the_other(side, y):
    trial = Trial(room(*CHAIRS), f"Go to the chair on your {side}, then go to the other chair.")
    assert trial.states == ["done", "done"]
    assert [leg.position[1] for leg in trial.status.legs] == pytest.approx([y, -y], abs=0.4)
