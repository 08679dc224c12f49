"""The page in a browser, over a scripted robot: its text, its keys, and when things go wrong."""

import pytest
from support.console import TOKEN, eventually, opened, scripted_console

from sightline.findings import Photo, Question
from sightline.records import LegReport
from sightline.runtime.queue_state import Entry, QueueState

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"


@pytest.fixture(scope="module")
def console():
    with scripted_console() as console:
        yield console


@pytest.fixture
def page(console, browser):
    console.robot.stop()
    console.robot.calls.clear()
    with opened(browser, console.address) as page:
        page.wait_for_selector("#standing:text('Ready')")
        yield page


def test_what_people_and_models_write_stays_text(console, page):
    page.fill("#sender", MARKUP)
    page.fill("#sentence", MARKUP)
    page.tap("#send")
    page.wait_for_selector("#understood h3")
    leg = LegReport(kind="goto", text=MARKUP, state="active", reason=MARKUP)
    question = Question(id=MARKUP, text=MARKUP, leg=1, options=[Photo(of=MARKUP)] * 2, wait_s=9)
    task, told = console.robot.tasks[-1], {"legs": [leg], "understood": MARKUP, "reply": MARKUP}
    task.tell(state="asking", question=question, **told)
    page.wait_for_selector("#question h3")
    assert page.inner_text("#question").count(MARKUP) == 4
    assert page.inner_text("#question").count("No picture") == 2
    task.tell(state="ended", outcome="failed", reason=MARKUP, **told)
    page.wait_for_selector("#result :text('Something went wrong')")
    assert page.inner_text("#result").count(MARKUP) == 4
    assert page.locator("main script, main img[src=x]").count() == 0
    assert page.evaluate("document.body.scrollWidth") == 390


def test_it_works_by_keyboard_and_escape_stops(console, page):
    reached = []
    while "sentence" not in reached:
        page.keyboard.press("Tab")
        reached.append(page.evaluate("document.activeElement.id"))
        assert len(reached) < 10
    assert reached[0] == "stop"
    page.keyboard.type("Go to the sofa\n")
    page.wait_for_selector("#understood h3")
    page.keyboard.press("Escape")
    page.wait_for_selector("#result :text('Stopped')")
    assert console.robot.calls == ["Go to the sofa", "stop"]


def test_a_sender_sees_its_turn_and_where_a_held_robot_will_go(console, page, monkeypatch):
    page.fill("#sentence", "Go to the bed")
    page.tap("#send")
    page.wait_for_selector("#understood h3")
    mine = console.robot.tasks[-1]
    ahead = Entry(id="other", text="Go to the sink", sender="Ben")
    waiting = (ahead, Entry(id=mine.id, text=mine.text))
    held = QueueState(waiting=waiting, held="the robot was stopped: told to stop")
    monkeypatch.setattr(console.robot, "queue", lambda: held)
    mine.state = "queued"
    page.wait_for_selector("#turn :text('behind 1 other')")
    assert "from Ben: Go to the sink" in page.inner_text("#held")


def test_the_map_stays_put_while_a_zone_is_drawn(page):
    page.tap("nav :text('Manage')")
    page.check("#tools :text('No-go zone')")
    before = page.locator("#plan").bounding_box()
    for right, down in ((60, 20), (120, 60)):
        page.touchscreen.tap(before["x"] + right, before["y"] + down)
        assert page.locator("#plan").bounding_box() == before
    page.wait_for_selector("#plan .draft")


def test_stop_stays_on_the_screen(page):
    page.tap("nav :text('Manage')")
    page.locator("#runs").scroll_into_view_if_needed()
    stop = page.locator("#stop").bounding_box()
    assert 0 <= stop["y"] < 50 and stop["x"] + stop["width"] <= 390 and stop["height"] >= 44


def test_it_says_when_it_has_lost_the_robot_and_reconnects(console, page, monkeypatch):
    page.context.set_offline(True)
    page.wait_for_selector("#alarm:text('lost the robot')")
    page.tap("#stop")
    page.wait_for_selector("#alarm:text('has not confirmed')")
    page.context.set_offline(False)
    page.wait_for_selector("#alarm", state="hidden")
    monkeypatch.setattr(console.robot, "connected", False)
    page.wait_for_selector("#alarm:text('not answering')")


def test_a_fault_is_told_plainly_and_its_cause_is_under_manage(console, page, monkeypatch):
    monkeypatch.setattr(console.robot, "problems", ("Nav2 is not running: nothing serves it",))
    assert "Nav2" not in page.wait_for_selector("#alarm:text('cannot drive')").inner_text()
    page.tap("nav :text('Manage')")
    assert "nothing serves it" in page.inner_text("#problems")


def test_what_is_dictated_is_offered_and_not_sent(console, page):
    page.add_init_script("""window.SpeechRecognition = class {
        start() { this.onresult({ results: [[{ transcript: "go to the bed" }]] }); this.onend(); }
    }""")
    page.reload()
    page.tap("#dictate")
    assert page.input_value("#sentence") == "go to the bed" and console.robot.calls == []


def test_the_token_leaves_the_address_and_a_wrong_one_shows_nothing(console, browser):
    with opened(browser, console.address, token="wrong") as page:
        page.wait_for_selector("#alarm:text('link is wrong')")
        assert not page.is_visible("main")
        page.fill("#token", f"{console.address}/#token={TOKEN}")
        page.press("#token", "Enter")
        page.wait_for_selector("#standing:text('Ready')")
        page.goto(f"{console.address}/#token=wrong-again")  # a bad link signs nobody out
        eventually(lambda: page.evaluate("location.hash") == "")
        page.reload()
        page.wait_for_selector("#standing:text('Ready')")
        assert page.context.cookies() == []


def test_another_site_in_the_same_browser_can_do_nothing(console, page):
    """The same server by another name is another site."""
    other, elsewhere = page.context.new_page(), console.address.replace("127.0.0.1", "localhost")
    other.route("**/other", lambda route: route.fulfill(content_type="text/html", body="<p>"))
    other.goto(f"{elsewhere}/other")
    was_read = other.evaluate(
        """async ([address, token]) => {
            const post = { method: "POST", body: '{"text": "Go to the sofa."}' };
            const headers = {
                Authorization: `Bearer ${token}`, "Content-Type": "application/json",
            };
            const tries = [{ credentials: "include", mode: "no-cors" }, { headers }];
            const sent = tries.map((more) => fetch(`${address}/api/errands`, { ...post, ...more }));
            const frame = Object.assign(document.createElement("iframe"), { src: address });
            await new Promise((loaded) => { frame.onload = loaded; document.body.append(frame); });
            return (await Promise.allSettled(sent)).map((one) => one.value?.ok ?? false);
        }""",
        [console.address, TOKEN],
    )
    assert was_read == [False, False] and console.robot.calls == []
    assert other.frames[1].locator("#stop").count() == 0
