import itertools

import cv2
import numpy as np
import pytest
from matplotlib.colors import to_rgb

from scorer.atlas.axes import axes
from scorer.atlas.lettering import Lettering
from scorer.atlas.shapes import STYLES, Label, Viewport

VIEW = Viewport(0, 10, 40, 680, 520)


def linear(colour):
    rgb = np.array(to_rgb(colour))
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


# How each kind of dichromat sees linear RGB, after Machado, Oliveira and Fernandes (2009).
EYES = {
    "protan": [(0.152, 1.053, -0.205), (0.115, 0.786, 0.099), (-0.004, -0.048, 1.052)],
    "deutan": [(0.367, 0.861, -0.228), (0.280, 0.673, 0.047), (-0.012, 0.043, 0.969)],
    "tritan": [(1.256, -0.077, -0.179), (-0.078, 0.931, 0.148), (0.005, 0.691, 0.304)],
}
TOLD_APART = [
    [STYLES["met"].fill, STYLES["missed"].fill],
    [STYLES["pinned"].fill, STYLES["rival"].fill],
    [STYLES[name].stroke for name in ("driven", "reference", "gate", "barred_gate")],
    [STYLES["rival"].stroke, STYLES["furniture"].stroke],
    [STYLES["ring"].stroke, STYLES["keep_out"].stroke],
]


@pytest.mark.parametrize("eye", EYES)
def test_colour_blind_readers_can_tell_the_colours_apart(eye):
    for colours in TOLD_APART:
        seen = np.array([[np.dot(EYES[eye], linear(colour)).clip(0, 1) for colour in colours]])
        lab = cv2.cvtColor(seen.astype(np.float32), cv2.COLOR_LRGB2Lab)[0]
        assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(lab, 2)) > 20


@pytest.mark.parametrize("name", ["met", "missed", "pinned_tag", "rival_tag", "candidate_tag"])
def test_lettering_has_the_contrast_that_wcag_asks_for(name):
    style = STYLES[name]
    dark, light = sorted(linear(c) @ (0.2126, 0.7152, 0.0722) for c in (style.ink, style.fill))
    assert (light + 0.05) / (dark + 0.05) >= 4.5


def test_axes_and_the_scale_are_lettered_on_plates_that_no_wall_shows_through():
    labels = [shape for shape in axes(VIEW, Lettering(VIEW)) if isinstance(shape, Label)]
    assert {label.text.split()[0] for label in labels} >= {"x", "y", "1"}
    plates = {STYLES[label.style] for label in labels}
    assert all(style.fill != "none" and style.opacity == 1 for style in plates)


def test_a_long_label_keeps_all_its_words():
    text = "1 done: go to the small potted plant that is closest to the window"
    _, *rows = Lettering(VIEW).place("plain", text, (8, 4))
    assert len(rows) > 1 and " ".join(row.text for row in rows) == text
