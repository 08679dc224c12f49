import pytest

from sightline.language.relations import relation_holds, resolve_relation

COUCH = [(0.0, 0.0, 0.4)]


@pytest.mark.parametrize(
    ("distance", "holds"), [(1.38, True), (3.95, True), (4.65, True), (9.67, False)]
)
def test_a_lone_candidate_is_checked_against_its_nearest_anchor(distance, holds):
    assert relation_holds("near", (distance, 0, 0.2), [*COUCH, (-30, 0, 0.4)], max_m=6.0) is holds


def test_farthest_is_exempt_and_so_is_a_candidate_with_no_anchor_in_sight():
    assert relation_holds("farthest", (9.67, 0, 0), COUCH, max_m=6.0)
    assert relation_holds("near", (9.67, 0, 0), [], max_m=6.0)


def test_the_limit_can_be_changed():
    assert not relation_holds("near", (3.95, 0, 0), COUCH, max_m=3.0)


@pytest.mark.parametrize(
    ("kind", "index"),
    [("near", 1), ("closest", 1), ("farthest", 2), ("on", 0), ("above", 0), ("below", 1)],
)
def test_candidates_are_chosen_by_their_anchors(kind, index):
    candidates = [(0.6, 0, 1.0), (0.5, 0, 0.1), (4, 0, 0.1)]
    assert resolve_relation(kind, candidates, COUCH) == index


def test_between_takes_both_anchors():
    assert resolve_relation("between", [(-0.5, 0, 0), (2, 0, 0)], [(0, 0, 0), (4, 0, 0)]) == 1


def test_nothing_is_resolved_without_an_anchor():
    assert resolve_relation("near", [(1, 0, 0)], []) is None
