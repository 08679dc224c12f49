"""The `sensor` settings reach what they describe."""

import math

import pytest
from support.beliefs import context, seen, show
from support.looks import wall_view

from sightline.errors import InputError
from sightline.settings.load import load_settings


def chair_after(*origins, **settings):
    ctx = context("Go to the chair.", **settings)
    for origin in origins:
        show(ctx, seen("chair", 2, 0, size=0.8, origin=origin))
    return ctx.memory.of("chair")[0]


def test_belief_is_the_prior_odds_times_each_spots_likelihood_ratio():
    weights = {"prior_odds": 0.5, "hit_log_odds": 0.1, "clear_hit_log_odds": 0.3}
    weights["correlation"] = 0.25
    odds = 0.5 * math.exp(2 * 0.4 / 1.25)
    assert chair_after((0, 0), (0, 1), **weights).belief == pytest.approx(odds / (1 + odds))
    odds = 0.5 * math.exp(0.4)
    one_spot = chair_after((0, 0), (0, 1), same_spot_m=1.5, **weights)
    assert one_spot.belief == pytest.approx(odds / (1 + odds))


def test_a_positions_error_grows_with_the_square_of_the_range():
    assert chair_after((0, 0), depth_sigma_per_m=0.1).sigma == pytest.approx(0.05 + 0.06 + 0.4)


@pytest.mark.parametrize(("reach", "confirmed"), [(2.1, True), (1.9, False)])
def test_a_box_confirms_its_thing_only_within_the_trust_range(reach, confirmed):
    chair = chair_after((0, 0), trust_range_m=reach, clear_trust_range_m=reach)
    assert bool(chair.confirmed_in) == confirmed


def test_a_look_leaves_unseen_what_the_detector_would_miss():
    ctx = context("Go to the chair.", recall=0.3)
    show(ctx, view=wall_view(depth_mm=3000))
    assert ctx.coverage.unseen("chair", ctx.floor.grid.cells((2.0, 0.0))) == pytest.approx(0.7)


def test_a_models_profile_gives_its_own_assumptions_and_the_next_profile_drops_them(tmp_path):
    profile = tmp_path / "blurry.yaml"
    profile.write_text("name: blurry\nsensor:\n  unseen_px: 40\n  small_px: 50\n  plain_px: 70\n")
    blurry = load_settings((), {"model.profile": str(profile), "plain_px": "80"})
    assert (blurry.sensor.unseen_px, blurry.sensor.plain_px) == (40, 80)
    assert load_settings((), {"model.profile": "gemini"}, blurry).sensor.unseen_px == 10


def test_sizes_out_of_order_are_refused():
    with pytest.raises(InputError, match="sensor: must have unseen_px < small_px"):
        load_settings((), {"unseen_px": 40})
