"""The atlas in headless Chromium."""

import itertools
import json
from dataclasses import replace
from xml.etree import ElementTree

import cv2
import pytest
from support.pages import order, saved
from support.recorded import every_event
from support.scoring import (
    RIGHT,
    ROOM,
    TOUR,
    box,
    tour_legs,
    write_boxes,
    write_run_folder,
    write_set,
)

from agent_node.recording.recorder import Recorder
from scorer.atlas import atlas_data
from scorer.atlas import page as atlas_page
from scorer.reporting import corpus
from scorer.reporting.unmarked_runs import sort_runs
from scorer.rules.referents import STRICT_LIMITS
from scorer.runs import Given, score_run
from scorer.tasks import question_task
from sightline.geometry import Pose
from sightline.records import KeepOutReport, LegReport, Step, Zone
from sightline.settings import Settings
from sightline.truth.questions import SceneQuestion

MARKUP = "</script><img src=x onerror=alert(1)>"


def test_the_switch_and_the_slider_show_what_python_computed(show, runs):
    page = show(runs)
    card = page.locator("#run-1")
    assert page.inner_text("#mean") == "4.67 / 6" and "stand-in" in page.inner_text("header")
    assert all(limit in page.inner_text("#limits") for limit in STRICT_LIMITS)
    assert card.locator(".pinned_tag").count() == 4
    assert card.locator(".rival_tag").all_text_contents() == ["potted plant 2 \u00b7 rival"]
    drawn = (".ring", ".gate", ".driven", ".reference", ".dot.missed")
    assert [card.locator(shape).count() for shape in drawn] == [2, 1, 1, 1, 1]
    page.check("[value=any_instance]")
    card.scroll_into_view_if_needed()
    card.locator(".dot.missed").wait_for(state="detached")
    assert card.locator(".ring").count() == 3
    radii = []
    for position, step in enumerate(corpus.sweep(runs)):
        page.fill("#tau", str(position))
        assert page.inner_text("#mean") == f"{step['any_instance']['mean']:.2f} / 6"
        radii.append(float(card.locator(".ring").first.get_attribute("rx")) / step["tau"])
    assert radii == pytest.approx([radii[0]] * len(radii))


def test_runs_sort_and_filter_worst_first(show, runs):
    page = show(runs, ["empty.mcap: the file is empty"])
    assert order(page) == [1, 2, 0, 3]
    assert "Strict absent" in page.text_content("#run-3 .scores")
    assert "empty.mcap" in page.text_content("#skipped")
    page.select_option("#sort", "best")
    assert order(page) == [0, 1, 2, 3]
    for choice, expected in (("differ", [1]), ("full", [0]), ("lost", [1, 2])):
        page.select_option("#show", choice)
        assert order(page) == expected
    page.fill("#search", "too far A3")
    assert order(page) == [2]


def test_full_marks_at_the_wrong_object_show_as_such(show, runs, tmp_path):
    legs = tour_legs(("done", (3, -3, 0.4)), ("done", (10, 0, 0.4)))
    lucky = score_run(write_run_folder(tmp_path / "lucky", tmp_path / "set/room", RIGHT, legs=legs))
    page = show([runs[3], lucky])
    shown = "Right object: 1 of 2 (50%) · Wrongly done: 1 of 2 (50%) · Unknown, and in neither: 1"
    assert page.inner_text("#objects") == shown
    assert "Right object unknown" in page.text_content("#run-0 .scores")
    page.select_option("#show", "wrong")
    assert order(page) == [1] and "Strict 6.00 / 6" in page.text_content(".scores")
    assert page.text_content(".taken.wrong") == "Wrongly done: it took potted plant #2"
    assert page.text_content("#run-1 .label.mistaken") == "1 took this"


def test_the_exports(show, runs):
    page = show(runs)
    exported = json.loads(saved(page, "Export JSON").read_text())
    assert exported == json.loads(json.dumps(atlas_data(runs, (), ())))
    words = " ".join(ElementTree.parse(saved(page, "Save SVG")).getroot().itertext())
    assert all(text in words for text in ("sofa 5 \u00b7 pinned", "Strict 4.00 / 6", "stand-in"))
    picture = cv2.imread(str(saved(page, "Save PNG")))
    assert (picture == (0xB2, 0x72, 0x00)).all(axis=2).sum() > 1000  # the driven path's blue


def test_stepping_through_a_recording(show, runs, monkeypatch):
    with Recorder(runs[0].path / "bag", Settings()) as recorder:
        for event in every_event():
            recorder.write(event)
        fields = {"action": "approach", "reason": MARKUP, "request_id": "m/r1"}
        recorder.write(Step(number=2, time=9, leg=1, pose=Pose(1, 1, 0), **fields))
    page = show([score_run(runs[0].path)])
    page.click(".steps summary")
    assert page.inner_text(".reason") == "Leg 1, look: why not"
    page.click("text=Next")
    assert page.inner_text(".reason") == f"Leg 1, approach: {MARKUP}"
    assert [page.locator(s).count() for s in (".picture image", ".view", ".robot")] == [2, 2, 1]
    outline = page.locator(".picture .candidate")  # (1, 2, 3, 4.5) in a picture 16 wide
    assert [outline.get_attribute(name) for name in ("x", "y", "width")] == ["25", "50", "50"]
    monkeypatch.setattr(atlas_page, "PICTURE_BUDGET_BYTES", 0)
    show([score_run(runs[0].path)]).click(".steps summary")
    page.click("text=Next")
    assert (
        "Pictures are left out" in page.inner_text(".steps") and not page.locator("image").count()
    )


def test_words_stay_words_and_labels_stay_apart_in_a_crowded_room(show, tmp_path):
    crowd = [box(10 + n, "potted plant", 2 + n % 4 * 0.6, -1 - n // 4 * 0.6) for n in range(12)]
    boxes = (*ROOM[:4], replace(ROOM[4], label=f"{MARKUP} sofa"), *crowd)
    room = write_set(tmp_path, boxes)
    run = score_run(write_run_folder(tmp_path / "run", room, RIGHT, model=MARKUP, reason=MARKUP))
    said = run.task.instruction.model_copy(update={"text": TOUR + MARKUP})
    page = show([replace(run, task=replace(run.task, instruction=said))], [MARKUP])
    assert page.inner_text(".instruction") == TOUR + MARKUP and MARKUP in page.inner_text("#models")
    assert not page.locator("img").count()
    rectangles = "all => all.map(node => node.getBoundingClientRect().toJSON())"
    plates = page.eval_on_selector_all("figure .label rect", rectangles)
    texts = page.eval_on_selector_all("figure .label text", rectangles)
    (plan,) = page.eval_on_selector_all("figure svg", rectangles)
    assert len(plates) > 17 + 3 + 1  # boxes, marks and the scale, and then the axes
    for plate, text in zip(plates, texts, strict=True):
        assert plan["left"] <= plate["left"] <= text["left"] and text["height"] >= 12
        assert text["right"] <= plate["right"] <= plan["right"]
    for a, b in itertools.combinations(plates, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        assert across <= 0 or min(a["bottom"], b["bottom"]) <= max(a["top"], b["top"])


def test_of_many_runs_only_those_near_the_screen_are_drawn(show, runs):
    page = show(runs * 10)
    assert page.locator("article").count() == 40 and page.locator("figure svg").count() < 6
    page.locator("#overview button").last.click()
    page.wait_for_selector("article:last-child figure svg")


def test_a_keep_out_shows_the_robots_word_beside_its_mark(show, tmp_path):
    text, said = "Go to the sofa, avoiding the potted plants.", KeepOutReport(text="", state="kept")
    room = write_set(tmp_path / "set", texts=(text,))
    run = score_run(write_run_folder(tmp_path / "run", room, RIGHT, "q2", text, keep_outs=[said]))
    page = show([run])
    assert "entered: 0.75 m from potted plant #1" in page.inner_text("li.missed")
    assert page.inner_text("li.missed .said.wrong") == "The robot said: kept"
    assert "Keep-outs entered: 1 of 1 · Of those, reported: 0" in page.inner_text("#objects")


def test_a_room_question_is_drawn_and_is_in_no_mean(show, runs, tmp_path):
    room = tmp_path / "set" / "room"
    write_boxes(room / "regions.txt", [box(1, "hall", 0, 0, 8, 8), box(2, "lounge", 8, 0, 8, 8)])
    (room / "answers.json").write_text('{"q4": {"region": 2}}')
    question = SceneQuestion("room", "q4", "Go to the lounge.", room, type="room")
    page = show([runs[1], replace(runs[0], task=question_task(question))])
    assert page.inner_text("#mean") == "4.00 / 6"
    assert "Right room: 1 of 1" in page.inner_text("#objects")
    card = page.locator("#run-1")
    assert card.locator(".room").count() == 2 and card.locator(".ring").count() == 1
    assert card.locator(".pinned_tag, .room_tag").all_text_contents() == [
        "hall",
        "lounge 2 · pinned",
    ]
    assert "right room" in card.locator(".scores").inner_text()


def test_a_run_with_no_scene_is_drawn_on_its_own_map_with_no_marks(show, tmp_path):
    leg = LegReport(kind="goto", text=MARKUP, state="unsure", reason="far", position=(9, 1, 0))
    folder = write_run_folder(tmp_path / "run", "", RIGHT, None, legs=[leg], outcome="gave_up")
    zone = Zone(text="the rug", polygon=((4, 2), (5, 2), (5, 3)))
    with Recorder(folder / "bag", Settings()) as recorder:
        for event in every_event():
            recorder.write(event)
        recorder.write(
            Step(number=2, time=9, leg=1, pose=Pose(1, 1, 0), action="", reason="", zones=[zone])
        )
    page = show([], unmarked=sort_runs([folder], Given(), 1.25)[1])
    assert page.inner_text("li span").split("\n") == [MARKUP, "unsure: far"]
    assert "/ 6" not in page.inner_text("body") and "1 gave_up" in page.inner_text("header")
    drawn = ("path.sensed", ".driven", ".believed_zone", ".dot.binding")
    assert [page.locator(f"figure {shape}").count() for shape in drawn] == [1, 1, 1, 1]
    assert "no marks" in saved(page, "Save SVG").read_text()
    page.click(".steps summary")
    assert page.inner_text(".reason") == "Leg 1, look: why not"


def test_a_no_go_zone_is_drawn_with_or_without_a_scene_and_is_no_keep_out_of_the_sentence(
    show, tmp_path
):
    zone = KeepOutReport(text=MARKUP, state="kept", no_go=((4, -1), (5, -1), (5, 0)))
    scenes = {"marked": write_set(tmp_path / "set"), "bare": ""}
    for name, scene in scenes.items():
        write_run_folder(tmp_path / "runs" / name, scene, RIGHT, None, keep_outs=[zone])
    runs, unmarked, _ = sort_runs([tmp_path / "runs"], Given(), 1.25)
    page = show(runs, unmarked=unmarked)
    assert [one.locator(".no_go").count() for one in page.locator("figure").all()] == [1, 1]
