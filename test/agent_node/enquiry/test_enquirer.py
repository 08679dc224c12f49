import math
import time

import numpy as np
import pytest
import shapely

from agent_node.enquiry.enquirer import Enquirer
from agent_node.mapping.saved import Saved
from agent_node.place.packing import floor_of, pack, unpack
from sightline.geometry import Pose
from sightline.place import Errand, Name, Search
from sightline.settings import Settings
from sightline_cli.annotated_place import annotated_place

DAY_S = 86400
SHELL = """
900 6 0 -0.05 16 10 0.1 0 "floor"
901 6 5 1 16 0.2 2 0 "wall"
902 6 -5 1 16 0.2 2 0 "wall"
903 -2 0 1 0.2 10 2 0 "wall"
904 14 0 1 0.2 10 2 0 "wall"
"""


@pytest.fixture
def hall(tmp_path):
    """A hall of 16 x 10 m, with things (label, x, y) that are 0.4 m wide."""

    def make(*things, **changes):
        lines = [f'{n} {x} {y} 0.4 0.4 0.4 0.8 0 "{what}"' for n, (what, x, y) in enumerate(things)]
        (tmp_path / "all.txt").write_text("\n".join(lines) + SHELL)
        return annotated_place(tmp_path / "all.txt", Settings().robot).model_copy(update=changes)

    return make


def unseen(place, x, y):
    """With nothing known of the floor in those ranges."""
    saved = unpack(place.floor)
    rows, columns = np.indices(place.floor.shape)
    xs, ys = (columns + saved.corner[0]) / 10, (rows + saved.corner[1]) / 10
    kept = ~((x[0] <= xs) & (xs < x[1]) & (y[0] <= ys) & (ys < y[1]))
    arrays = {name: values * kept for name, values in saved.arrays.items()}
    return place.model_copy(update={"floor": pack(Saved(saved.corner, arrays))})


def test_a_count_and_a_superlative_take_every_thing(hall):
    chairs = [("chair", 2 + n % 10, -4 + n // 10) for n in range(80)]
    enquirer = Enquirer(hall(*chairs, ("lamp", 0.5, -4)))
    answer = enquirer.ask("How many chairs are there?").answer
    assert answer.count == len(answer.objects) == 80
    assert enquirer.ask("Find the chair farthest from the lamp.").legs[0].position[:2] == (11, 3)


def test_a_no_needs_a_searched_floor_and_a_yes_does_not(hall):
    place = hall(("chair", 3, 0))
    assert Enquirer(place).ask("Is there a chair?").known
    for text in ("Is there a sofa?", "How many sofas are there?", "Are there two chairs?"):
        reply = Enquirer(place).ask(text)
        assert not reply.known and reply.answer and "search_incomplete" in reply.legs[0].doubts
    saved = unpack(place.floor)
    levels = {str(level): np.full(place.floor.shape, 255, np.uint8) for level in range(3)}
    search = Search(name="sofa", cells=pack(Saved(saved.corner, levels)), at=time.time())
    reply = Enquirer(place.model_copy(update={"searches": (search,)})).ask("Is there a sofa?")
    assert reply.known and reply.answer.yes is False


def test_a_lead_within_the_error_of_the_map_is_no_lead(hall):
    text, lamp = "Find the chair closest to the lamp.", ("lamp", 4, 0)
    close = hall(lamp, ("chair", 4, 1.5), ("chair", 4, -1.52))
    reply = Enquirer(close).ask(text)
    assert reply.legs[0].doubts == ("rival",) and not reply.known and "(4.0, -1.5)" in reply.reason
    assert reply.answer.object.centre[1] == pytest.approx(1.5, abs=0.01)
    assert Enquirer(close, is_whole=True).ask(text).known
    assert Enquirer(hall(lamp, ("chair", 4, 1.5), ("chair", 4, -2.2))).ask(text).known


def test_its_age_is_that_of_the_oldest_thing_that_it_rests_on(hall):
    place = hall(("chair", 3, 0), ("lamp", 4, 0), ("sofa", 9, 0))
    ages = {"lamp": 3, "sofa": 20}
    things = [
        thing.model_copy(update={"seen_at": thing.seen_at - 1 - DAY_S * ages.get(thing.noun, 0)})
        for thing in place.things
    ]
    reply = Enquirer(place.model_copy(update={"things": things})).ask("Find the chair by the lamp.")
    assert "3 days ago" in reply.reason and reply.age_s // DAY_S == 3


def test_a_route_goes_round_a_keep_out_and_through_a_gap(hall):
    enquirer = Enquirer(hall(("sofa", 12, 0), ("lamp", 6, 0), ("vase", 9, 2), ("stool", 9, 4)))
    reply = enquirer.ask("Pass between the vase and the stool to the sofa, avoiding the lamp.")
    line = shapely.LineString(reply.way_points)
    assert reply.known and line.distance(shapely.Point(6, 0)) > Settings().mission.keep_out_m
    assert line.crosses(shapely.LineString([(9, 2), (9, 4)]))


def test_way_points_stay_on_floor_that_was_seen(hall):
    place = hall(("sofa", 12, 0))
    patchy = unseen(place, (4, 9), (-6, 3))
    reply = Enquirer(patchy).ask("Go to the sofa.")
    assert reply.known and floor_of(patchy.floor).known_at(np.array(reply.way_points)).all()
    crossed = Enquirer(unseen(place, (4, 6), (-6, 6))).ask("Go to the sofa.")
    assert (crossed.legs[0].state, crossed.legs[0].doubts) == ("unsure", ("unseen_floor",))
    parted = Enquirer(unseen(place, (4, 9), (-6, 6)))
    reply = parted.ask("Go to the sofa.")
    assert (reply.legs[0].state, reply.legs[0].doubts) == ("missed", ("blocked",))
    assert "was not seen" in reply.reason
    assert reply.legs[0].position[:2] == (12, 0) and 3 < reply.way_points[-1][0] < 4
    assert parted.ask("Find the sofa.").known


def test_it_starts_on_free_floor_by_where_the_last_errand_ended(hall):
    def start(x, y):
        errand = Errand(at=time.time(), start=None, end=Pose(x, y, 1.0))
        return Enquirer(hall(("table", 5, 0), errand=errand)).start

    assert start(8, 1) == (8, 1, 1.0)
    assert 0.4 < math.dist(start(5, 0).xy, (5, 0)) < 0.7


def test_it_takes_names_moves_and_rounds(hall):
    dock = Name(name="the dock", position=(10, 3), yaw=0.0)
    enquirer = Enquirer(hall(("chair", 3, 3), ("chair", 7, -3), names=(dock,)))
    reply = enquirer.ask("Go to the dock, wait 5 seconds, turn right, and move forward 2 metres.")
    assert reply.known and math.dist(reply.way_points[-1], (10, 1)) < 0.2
    reply = enquirer.ask("Visit each chair.")
    line = shapely.LineString(reply.way_points)
    assert "visited 2 of the 2" in reply.reason
    assert all(line.distance(shapely.Point(xy)) < 1.2 for xy in ((3, 3), (7, -3)))


def test_a_place_with_no_map_still_answers_questions(hall):
    enquirer = Enquirer(hall(("chair", 9, 0), floor=None))
    assert enquirer.ask("Find the chair.").known
    assert enquirer.ask("Go to the chair.").legs[0].state == "missed"
