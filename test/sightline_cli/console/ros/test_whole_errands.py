"""`sightline console --scene`, through its API, the MCP SDK's client and a browser.

The tests share one simulated robot, and its place.
"""

import asyncio
import math
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from support.console import BEARER, PATIENCE_S, TOKEN, console_process, eventually, opened
from support.sim_worlds import block, room, write_world

from sightline.bags.recording import read_events
from sightline.formats.images import decode_image
from sightline_sim.processes import LOOPBACK, private_domain

SOFA, CHAIRS, PLANTS = (1.8, 1.8), [(2.0, 0.0), (0.0, 2.0)], [(-2.0, 0.0), (0.0, -2.0)]


@pytest.fixture(scope="module")
def console(tmp_path_factory):
    folder = tmp_path_factory.mktemp("console")
    things = [block("chair", *at) for at in CHAIRS] + [block("potted plant", *at) for at in PLANTS]
    scene = write_world(folder / "room", room(block("sofa", *SOFA), *things, half=2.6))
    folders = ("--place", folder / "place", "--runs", folder / "runs")
    with private_domain() as taken:  # so the simulator must find another, and say which
        options = ("--scene", scene, "--fast", "--noise=none", *folders)
        with console_process(folder, taken, *options) as console:
            console.folder = folder
            console.domain = re.search(r"ROS_DOMAIN_ID=(\d+)", console.log.read_text())[1]
            yield console
    assert not [path for path in folder.rglob("*.*") if TOKEN.encode() in path.read_bytes()]
    for run in (folder / "runs").iterdir():  # a bag is compressed
        assert TOKEN not in repr(list(read_events(run, depth=False)))


def post(console, path, **body):
    reply = console.api.post(f"/api/{path}", json=body)
    assert reply.status_code == 200, reply.text
    return reply.json()


def status(console):
    return console.api.get("/api/status").json()


def followed(console, errand):
    return console.api.get(f"/api/errands/{errand['id']}", params={"wait_s": 60}).json()


def is_at(errand, spot):
    return math.dist(errand["legs"][-1]["position"][:2], spot) < 0.5


def test_an_errand_ends_with_a_photo_and_the_place_then_knows_the_thing(console):
    errand = followed(console, post(console, "errands", text="Go to the sofa.", sender="Ana"))
    assert (errand["state"], errand["success"], errand["sender"]) == ("ended", True, "Ana")
    assert is_at(errand, SOFA) and errand["answer"] is None
    assert decode_image(console.api.get(errand["photos"][0]["picture"]).content) is not None
    eventually(lambda: '"noun":"sofa"' in console.api.get("/api/place").text)
    assert post(console, "place/ask", text="Where is the sofa?")["known"]

    refused = console.api.post("/api/errands", json={"text": "Pick up the sofa."})
    assert (refused.status_code, refused.json()["code"]) == (422, "not_understood")
    assert console.api.get("/api/errands/none").status_code == 404


def test_errands_wait_their_turn_and_a_stop_holds_them(console):
    running = post(console, "errands", text="Wait here for 500 seconds.")
    eventually(lambda: status(console)["doing"] == "Waiting here")
    post(console, "pause")  # or else the fast clock could end it
    first, second = (post(console, "errands", text="Turn left.", sender=who) for who in "AB")
    assert [one["sender"] for one in status(console)["waiting"]] == ["A", "B"]
    assert console.api.delete(f"/api/errands/{first['id']}").json()["outcome"] == "cancelled"
    assert console.api.delete(f"/api/errands/{first['id']}").status_code == 409
    assert followed(console, post(console, "errands", text="Where is the sofa?"))["success"]

    post(console, "stop")
    assert followed(console, running)["outcome"] == "cancelled"
    post(console, "resume")  # it lifts only the pause
    held = eventually(lambda: (now := status(console))["state"] == "idle" and now["held"] and now)
    assert [one["id"] for one in held["waiting"]] == [second["id"]]
    post(console, "resume")
    assert followed(console, second)["success"]


def test_send_reaches_the_same_robot_and_its_errand_is_shown(console):
    post(console, "pause")  # so that it is seen while it waits
    words = ["send", "--queue", "--sender=Ben", "Turn right."]
    with subprocess.Popen(
        [sys.executable, "-m", "sightline_cli", *words],
        env={**os.environ, **LOOPBACK, "ROS_DOMAIN_ID": console.domain},
    ) as send:
        (errand,) = eventually(lambda: status(console)["waiting"])
        post(console, "resume")
        assert send.wait(PATIENCE_S) == 0
    assert errand["sender"] == "Ben" and followed(console, errand)["success"]


async def as_an_agent(address):
    async with (
        httpx2.AsyncClient(headers=BEARER, timeout=PATIENCE_S, trust_env=False) as http,
        Client(streamable_http_client(f"{address}/mcp", http_client=http)) as agent,
    ):

        async def call(name, **arguments):
            result = await agent.call_tool(name, arguments)
            assert not result.is_error, result.content
            return result.structured_content or result.content[0]

        tools = (await agent.list_tools()).tools
        taken = {name for tool in tools for name in tool.input_schema["properties"]}
        assert taken == {
            "text",
            "sender",
            "may_ask",
            "id",
            "wait_s",
            "choice",
            "question",
            "picture",
        }

        errand = await call("start_errand", text="Go to the potted plant.")
        asking = await call("follow_errand", id=errand["id"], wait_s=60)
        assert asking["state"] == "asking"
        for option in asking["question"]["options"]:
            assert (await call("get_picture", picture=option["picture"])).mime_type == "image/jpeg"
        late = await agent.call_tool(
            "answer_question", {"id": errand["id"], "choice": 1, "question": "an older one"}
        )
        assert late.is_error and "no longer open" in late.content[0].text
        await call("answer_question", id=errand["id"], choice=2)
        ended = await call("follow_errand", id=errand["id"], wait_s=60)
        assert ended["success"] and is_at(ended, asking["question"]["options"][1]["position"][:2])

        assert (await call("ask_place", question="Is there a sofa?"))["answer"] == {"yes": True}
        assert (await call("get_picture")).data
        assert (await agent.call_tool("get_picture", {"picture": "/openapi.json"})).is_error
        assert "stopping" in (await call("stop"))["message"]
        assert (await call("get_status"))["state"] == "idle"


def test_an_agent_starts_an_errand_answers_its_question_and_asks_the_place(console):
    with ThreadPoolExecutor(1) as own_thread:  # the browser's driver has this thread's event loop
        own_thread.submit(asyncio.run, as_an_agent(console.address)).result()


def shows_a_picture(page, selector):
    image = page.locator(selector).first
    eventually(lambda: image.evaluate("image => image.naturalWidth"))


def test_on_a_phone_it_asks_which_one_and_takes_not_that_one(console, browser):
    with opened(browser, console.address) as page:
        page.fill("#sender", "Cleo")
        page.fill("#sentence", "Go to the chair")
        page.tap("#send")
        for number in (1, 2):
            shows_a_picture(page, f"#question button:nth-child({number}) img")
        page.locator("#question .options button").first.tap()
        page.wait_for_selector("#result :text('From Cleo')")
        shows_a_picture(page, "#result img")
        first = status(console)["ended"][0]
        assert first["success"] and page.evaluate("document.body.scrollWidth") == 390

        page.tap("button:text('Not that one')")
        page.wait_for_selector("#result h3:text('Not that one')")
        second = status(console)["ended"][0]
    assert {(is_at(first, at), is_at(second, at)) for at in CHAIRS} == {(1, 0), (0, 1)}


def test_on_a_desktop_it_goes_to_a_thing_changes_the_place_and_opens_a_run(console, browser):
    with opened(browser, console.address, width=1360) as page:
        page.click("nav :text('Things')")
        page.fill("#search", "couches")
        shows_a_picture(page, "#things img")
        page.click("#things button")
        page.click("button:text('Go there')")
        page.wait_for_selector("#result h3:has-text('sofa that was tapped')")
        assert is_at(status(console)["ended"][0], SOFA)

        page.click("nav :text('Manage')")
        page.click("#tool-here")
        page.wait_for_selector("#tool-marked:has-text('It is marked')")
        page.fill("#tool-name", "the dock")
        page.press("#tool-name", "Enter")
        page.wait_for_selector("#names :text('dock')")
        page.check("#tools :text('No-go zone')")
        plan = page.locator("#plan").bounding_box()
        for share in (0.3, 0.4):
            spot = {"x": plan["width"] * share, "y": plan["height"] * (1 - share)}
            page.click("#plan", position=spot)
        page.fill("#tool-name", "the wet floor")
        page.press("#tool-name", "Enter")
        page.wait_for_selector("#plan .barred")
        names = console.api.get("/api/place").json()["names"]
        assert sorted((one["no_go"], len(one["outline"])) for one in names) == [(0, 0), (1, 4)]

        page.click("#runs li:has-text('potted plant') button")
        page.frame_locator("#atlas iframe").locator("figure svg").first.wait_for()
        assert page.is_visible("#stop")
