import pytest
from support.beliefs import seen

from agent_node.objects.priors import prior_for_phrase
from agent_node.reference_resolution.baseline_resolver import passes_size_gate


def test_the_prior_is_the_head_nouns_and_not_the_anchors():
    prior = prior_for_phrase("the soccer ball near the couch")
    assert prior == prior_for_phrase("football") != prior_for_phrase("couch")


def test_a_compound_noun_beats_its_last_word():
    assert prior_for_phrase("the coffee table").high < prior_for_phrase("the table").high


@pytest.mark.parametrize("phrase", ["the hookah on the table", ""])
def test_an_unknown_noun_has_no_prior(phrase):
    assert prior_for_phrase(phrase) is None


@pytest.mark.parametrize("height", [0.15, 0.22, 0.26, 0.34])
def test_size_cannot_tell_a_ball_from_an_ornament(height):
    assert prior_for_phrase("soccer ball").fit(height, height, 0.0, whole=True) == 1.0


def test_a_prior_demotes_and_never_rejects():
    assert 0 < prior_for_phrase("cup").fit(1.8, 3.0, 0.0, whole=True) < 1


def test_a_part_that_is_cut_off_is_not_too_small():
    fridge = prior_for_phrase("fridge")
    assert fridge.fit(0.3, 0.3, 0.0, whole=True) < fridge.fit(0.3, 0.3, 0.0, whole=False) == 1


@pytest.mark.parametrize(
    ("height", "baseline", "full"),
    [(0.09, False, True), (0.15, True, True), (4.0, True, True), (4.5, False, False)],
)
def test_the_size_gate_lets_a_cup_through_only_with_priors(height, baseline, full):
    lift = seen("cup", 2, 0, size=height).lift
    assert (passes_size_gate(lift, False), passes_size_gate(lift, True)) == (baseline, full)


@pytest.mark.parametrize(
    ("name", "listed"),
    [
        ("garbage can", "trash can"),
        ("armoire", "wardrobe"),
        ("kitchen cupboards", "cabinet"),
        ("TV stand", "cabinet"),
        ("end table", "side table"),
        ("vase of flowers", "vase"),
    ],
)
def test_a_thing_has_its_prior_under_any_of_its_names(name, listed):
    assert prior_for_phrase(name) == prior_for_phrase(listed) is not None


def test_a_word_that_names_a_thing_only_alone_lends_no_prior():
    assert prior_for_phrase("bath") and not prior_for_phrase("bird bath")


@pytest.mark.parametrize("name", ["ceiling lamp", "ceiling light", "ceiling fan", "hanging plant"])
def test_what_hangs_from_the_ceiling_is_not_demoted_for_being_overhead(name):
    overhead = (0.3, 0.8, 2.3, True)
    assert (
        prior_for_phrase("table lamp").fit(*overhead) < prior_for_phrase(name).fit(*overhead) == 1
    )
