import math

import numpy as np
import pytest

from scorer.metrics.diagnostics import ndtw

LINE = np.array([(0, 0), (10, 0.0)])


def test_the_rate_of_recording_does_not_matter():
    assert ndtw(np.linspace((0, 0), (10, 0), 777), LINE, 1.25) == pytest.approx(1)


def test_a_steady_offset_costs_what_the_definition_says():
    assert ndtw(LINE + np.array((0, 0.5)), LINE, 1.25) == pytest.approx(math.exp(-0.5 / 1.25))


def test_standing_still_is_matched_to_every_point():
    assert ndtw(LINE[:1], LINE, 2) == pytest.approx(math.exp(-5 / 2))


def test_overshooting_is_matched_to_the_last_point():
    beyond = 0.25 + 0.5 + 0.75 + 1
    assert ndtw(LINE * 1.1, LINE, 1) == pytest.approx(math.exp(-beyond / 41))
