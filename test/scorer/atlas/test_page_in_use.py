"""The atlas as an operator uses it: searching, stepping, saving, and by keyboard."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support.pages import order, saved
from support.recorded import every_event, small_view
from support.scoring import RIGHT, write_run_folder, write_set

from agent_node.recording.recorder import Recorder
from scorer.atlas import atlas_data
from scorer.reporting.unmarked_runs import sort_runs
from scorer.runs import Given, score_run
from sightline import events, records
from sightline.formats.trajectory import Trajectory
from sightline.geometry import Pose
from sightline.settings import Settings

BOXES = "all => all.map(node => node.getBoundingClientRect().toJSON())"


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


@pytest.fixture
def recorded(runs):
    """A run whose second step rests on six pictures, and believes in a sofa and a keep-out."""
    made = every_event()
    request = next(e for e in made if isinstance(e, records.GroundingRequest))
    answer = next(e for e in made if isinstance(e, events.Answer))
    (box,) = answer.grounding.candidates
    boxes = [
        box.model_copy(update={"image_index": n, "box": (x, 3, x + 4, 8)})
        for n in range(6)
        for x in (1, 8)
    ]
    later = records.Sighting(step=2, what="a bed")
    told = answer.grounding.model_copy(update={"candidates": boxes, "sightings": [later]})
    sofa = records.Thing(name="sofa", role="candidate", position=(3, 3, 0), radius=1, belief=0.8)
    zone = records.Zone(text="the rug", polygon=((4, 2), (5, 2), (5, 3)))
    step = {"leg": 1, "pose": Pose(1, 1, 0), "action": "look", "reason": "why", "time": 1}
    taken = records.Pictured(name="chair", look="m/1", image_index=4, box=(1, 2, 3, 4))
    leg = records.LegReport(kind="goto", text="to it", state="done", pictures=[taken])
    with Recorder(runs[0].path / "bag", Settings()) as recorder:
        for event in (
            made[0],
            events.Captured(1.0, tuple(map(small_view, range(6)))),
            request.model_copy(update={"pictures": 6}),
            replace(answer, grounding=told),
            records.Step(number=1, request_id=request.id, things=[sofa], zones=[zone], **step),
            records.Status(mission="m", instruction="", state="ended", legs=[leg]),
        ):
            recorder.write(event)
    return score_run(runs[0].path)


def test_search_is_by_parts_of_words_and_whole_phrases_of_all_that_a_card_shows(show, tmp_path):
    reasons = ["not crossed, and unsure", "crossed, but it may not be it", "too far", "far too"]
    folders = [
        write_run_folder(tmp_path / f"r{n}", "", RIGHT, None, reason=reason)
        for n, reason in enumerate(reasons)
    ]
    page = show([], unmarked=sort_runs(folders, Given(), 1.25)[1])
    for typed, expected in {
        "unsure": [0],
        "unsu": [0],
        '"sure"': [],
        "not crossed": [0],
        "CROSSED": [0, 1],
        '"too far"': [2],
        "\u201ctoo far\u201d completed": [2],
        "too far": [2, 3],
        "save": [],
        '" (': [0, 1, 2, 3],
    }.items():
        page.fill("#search", typed)
        assert order(page) == expected, typed


def test_search_finds_the_labels_of_plans_that_are_not_drawn_yet(show, runs):
    page = show(runs * 4)
    for typed in ("rival", '"potted plant 2"', "riva"):
        page.fill("#search", typed)
        assert sorted(order(page)) == [n for n in range(16) if n % 4 != 3], typed


def test_the_list_and_every_figure_follow_the_slider(show, runs, tmp_path):
    text = "Go to the sofa, avoiding the potted plants."
    room = write_set(tmp_path / "barred", texts=(text,))
    page = show([*runs, score_run(write_run_folder(tmp_path / "run", room, RIGHT, "q2", text))])
    page.fill("#search", '"too far"')
    lists, entered, figures = [], [], []
    for position in ("0", page.get_attribute("#tau", "max")):
        page.fill("#tau", position)
        export = json.loads(saved(page, "Export JSON").read_text())
        lists.append(order(page))
        entered.append(export["keep_outs"]["entered"])
        assert f"Keep-outs entered: {entered[-1]} of 1" in page.inner_text("#objects")
        figures.append(f"nDTW {export['per_run'][1]['ndtw']:.2f}")
        assert figures[-1] in page.text_content("#run-1")
    assert 2 in lists[0] and lists[1] == [1]
    assert entered == [0, 1] and figures[0] != figures[1]


def test_plain_trajectories_of_one_scene_are_told_apart(show, runs, tmp_path):
    paths = [tmp_path / name for name in ("ours.ply", "a/theirs.ply", "b/theirs.ply")]
    page = show([replace(runs[0], path=path, info=None) for path in paths])
    tails = ["ours.ply", "a/theirs.ply", "b/theirs.ply"]
    assert page.locator("h2").all_text_contents() == [f"room \u00b7 q2 \u00b7 {t}" for t in tails]
    with page.expect_download() as download:
        page.locator("#run-1").get_by_text("Save SVG").click()
    assert download.value.suggested_filename == "room_q2_a_theirs_ply.svg"


def test_the_stepper_names_what_it_draws_and_covers_no_box(show, recorded):
    page = show([recorded])
    page.click(".steps summary")
    page.wait_for_selector(".name")
    assert page.locator(".name").all_text_contents() == ["robot", "believed keep-out", "sofa 80%"]
    assert {"x 4", "y 0"} <= set(page.locator("figure .axis").all_text_contents())
    believed, scored = (page.locator(f"#legend .{s}") for s in ("believed_zone", "keep_out"))
    for look in ("stroke", "stroke-dasharray", "fill"):
        assert believed.get_attribute(look) != scored.get_attribute(look)
    assert "For leg 2: a bed" in page.inner_text(".steps")
    boxes = page.eval_on_selector_all(".steps .picture .candidate", BOXES)
    words = page.eval_on_selector_all(".steps .picture text, .steps .shot small", BOXES)
    assert (len(boxes), len(words)) == (12, 18)
    assert not any(overlap(box, text) for box in boxes for text in words)


def test_the_plan_and_six_pictures_fit_a_small_laptop_together(show, recorded):
    page = show([recorded] * 3)
    page.set_viewport_size({"width": 1366, "height": 657})
    page.locator(".steps summary").nth(1).click()
    page.wait_for_selector(".robot")
    (header,) = page.eval_on_selector_all("header", BOXES)
    shown = page.eval_on_selector_all("#run-1 figure svg, .steps .picture, .steps .bar", BOXES)
    assert len(shown) == 8
    assert all(header["bottom"] <= one["top"] and one["bottom"] <= 657 for one in shown)


def test_a_card_shows_what_each_leg_took(show, recorded):
    page = show([recorded])
    assert page.inner_text(".arrivals") == "Leg 1 took: this chair"
    assert page.get_attribute(".arrivals .candidate", "x") == "25"
    assert page.get_attribute(".arrivals image", "href").startswith("data:image/jpeg")


def test_a_path_that_went_on_past_its_last_leg_is_said_to_have_ended_far(show, runs):
    points = runs[0].trajectory.points
    page = show([replace(runs[0], trajectory=Trajectory(points[[*range(len(points)), 0]]))])
    assert "too far: ended " in page.inner_text("li.missed")
    assert "ended " in page.text_content("figure .label.missed")


def test_the_export_follows_the_slider(show, runs):
    page = show(runs)
    page.fill("#tau", "0")
    expected = atlas_data([replace(run, tau=0.5) for run in runs], (), ())
    assert expected["per_run"] != atlas_data(runs, (), ())["per_run"]
    assert json.loads(saved(page, "Export JSON").read_text()) == json.loads(json.dumps(expected))


def test_the_slider_keeps_the_run_in_view_until_asked_to_sort_again(show, runs):
    page = show(runs * 3)
    page.select_option("#show", "lost")
    before, card = order(page), page.locator("article").nth(3)
    card.evaluate("card => card.scrollIntoView()")
    top = card.bounding_box()["y"]
    page.fill("#tau", "0")
    after = order(page)  # more runs have lost marks now
    assert after[: len(before)] == before and card.bounding_box()["y"] == pytest.approx(top, abs=2)
    page.click("#arrange")
    assert order(page) != after


def test_a_saved_plan_has_a_key_to_what_is_on_it(show, runs):
    root = ElementTree.parse(saved(show(runs), "Save SVG")).getroot()
    key = {*root.find(".//*[@class='key']").itertext()}
    assert {"driven", "reference", "gate", "rival"} <= key and "barred gate" not in key


def test_by_keyboard_a_chip_leads_to_its_run_and_a_picture_enlarges(show, recorded, runs):
    page = show([runs[1], recorded])
    chip = page.get_by_role("button", name="6.00 / 6")
    assert chip.get_attribute("aria-label").startswith("room")
    chip.press("Enter")
    assert page.evaluate("document.activeElement.id") == "run-1"
    page.keyboard.press("Tab")
    small = page.locator(".arrivals .picture").bounding_box()["width"]
    page.keyboard.press("Enter")
    assert page.locator(".arrivals .picture").bounding_box()["width"] > 2 * small
