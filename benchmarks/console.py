"""The console beside a simulated robot, on a place of 1,000 things. It needs Chromium.

    python benchmarks/console.py [--pages 20] [--stops 10] [--things 1000] [--idle-s 30]

A stop is timed from the press of the button in Chromium until the simulator's `navigate_to_pose`
server says that the goal is being cancelled. The other pages are tabs of the same browser, so
their drawing is on this computer too. The exit status is 1 if a target is missed.
"""

import argparse
import base64
import contextlib
import itertools
import os
import re
import secrets
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
import psutil
from action_msgs.msg import GoalStatus, GoalStatusArray
from large_floor import write_floor
from large_place import write_place
from playwright.sync_api import sync_playwright

from agent_node.place.store import Store
from sightline.place import Picture
from sightline.ros.commander import Commander
from sightline_cli.console.access import TOKEN_VARIABLE
from sightline_sim.processes import LOOPBACK

STOP_S, IDLE_CORES, OPEN_S = 0.3, 0.05, 1.0
SIDE_M, PATIENCE_S = 45.0, 120.0
ERRANDS = ("Go to the copier.", "Go to the sofa.")
PRESS_STOP = "() => { const now = Date.now(); document.getElementById('stop').click(); return now }"
SINCE_OPENED = "() => new Promise(done => requestAnimationFrame(() => done(performance.now())))"


def until(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        if time.monotonic() > deadline:
            sys.exit("the console or its robot did not answer in time")
        time.sleep(0.02)
    return found


def with_pictures(place):
    noise = np.random.default_rng(0).integers(0, 255, (24, 24, 3), np.uint8)
    jpeg = base64.b64encode(cv2.imencode(".jpg", cv2.resize(noise, (128, 128)))[1]).decode()
    crops = tuple(Picture(thing=one.id, jpeg=jpeg, quality=1.0) for one in place.things)
    return place.model_copy(update={"crops": crops})


@contextlib.contextmanager
def console(folder, things):
    """Its process, its link and its robot's ROS domain."""
    scene, place, log = folder / "floor", folder / "place", folder / "log"
    write_floor(scene, SIDE_M, SIDE_M, seed=1, turned=False)
    write_place(scene, place, things)
    Store(place).update(with_pictures)
    token = secrets.token_urlsafe(24)
    options = [f"--scene={scene}", f"--place={place}", f"--runs={folder / 'runs'}", "--port=0"]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [sys.executable, "-m", "sightline_cli", "console", *options],
            env={**os.environ, TOKEN_VARIABLE: token},
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            said = until(lambda: re.search(r"ID=(\d+).*is at (\S+)\n", log.read_text(), re.DOTALL))
            yield psutil.Process(process.pid), f"{said[2]}/#token={token}", int(said[1])
        finally:
            process.terminate()


def cores(process, seconds):
    """With its workers, and without the robot's nodes."""
    own = [process, *(one for one in process.children() if "--ros-args" not in one.cmdline())]

    def spent():
        return sum(sum(one.cpu_times()[:2]) for one in own)

    before = spent()
    time.sleep(seconds)
    return (spent() - before) / seconds


def opened(context, link):
    page = context.new_page()
    page.goto(link, wait_until="commit")
    page.wait_for_selector("#plan .name", state="attached")
    return page


def opening_times(browser, link):
    """With an empty cache, until the map is drawn with its things."""
    times = []
    for _ in range(5):
        with browser.new_context(viewport={"width": 390, "height": 844}) as context:
            times.append(opened(context, link).evaluate(SINCE_OPENED) / 1000)
    return times


def stop_times(page, robot, count):
    heard = []

    def note(goals):
        if goals.status_list:
            newest = max(goals.status_list, key=lambda goal: stamp_of(goal.goal_info.stamp))
            heard.append((time.time(), newest.status))

    def stamp_of(stamp):
        return stamp.sec, stamp.nanosec

    def is_driving():
        step = robot.feedback()
        is_going = step and step.action in ("approach", "explore")
        return is_going and heard and heard[-1][1] == GoalStatus.STATUS_EXECUTING

    def cancelled_at():
        ends = (GoalStatus.STATUS_CANCELING, GoalStatus.STATUS_CANCELED)
        return next((at for at, status in heard if status in ends and at > pressed), None)

    robot.node.create_subscription(GoalStatusArray, "navigate_to_pose/_action/status", note, 10)
    times = []
    for text in itertools.islice(itertools.cycle(ERRANDS), count):
        page.fill("#sentence", text)
        page.click("#send")
        page.wait_for_selector("#running")
        until(is_driving)
        time.sleep(1.0)
        until(is_driving)
        pressed = page.evaluate(PRESS_STOP) / 1000
        times.append(until(cancelled_at) - pressed)
        page.wait_for_selector("#running", state="hidden")
    return times


def spread(times):
    return f"median {statistics.median(times):.3f} s, longest {max(times):.3f} s of {len(times)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--pages", type=int, default=20)
    parser.add_argument("--stops", type=int, default=10)
    parser.add_argument("--things", type=int, default=1000)
    parser.add_argument("--idle-s", type=float, default=30.0)
    args = parser.parse_args()
    os.environ.update(LOOPBACK)
    print(f"The load average was {os.getloadavg()[0]:.1f} beforehand, on {os.cpu_count()} cores")
    with (
        tempfile.TemporaryDirectory() as scratch,
        console(Path(scratch), args.things) as (process, link, domain),
        Commander(domain=domain) as robot,
        sync_playwright() as playwright,
    ):
        idle = cores(process, args.idle_s)
        print(f"Idle, with no page open: {idle:.3f} cores")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        task = robot.start("Explore the building.")
        opens = opening_times(browser, link)
        task.cancel()
        print(f"A page opens beside a mission, on {args.things} things: {spread(opens)}")
        context = browser.new_context(viewport={"width": 390, "height": 844})
        pages = [opened(context, link) for _ in range(args.pages)]
        print(f"Idle, with {len(pages)} pages open: {cores(process, args.idle_s):.3f} cores")
        stops = stop_times(pages[-1], robot, args.stops)
        print(f"Stop reaches the base, with {len(pages)} pages open: {spread(stops)}")
        print(f"The load average is now {os.getloadavg()[0]:.1f}")
    return idle >= IDLE_CORES or max(opens) > OPEN_S or max(stops) > STOP_S


if __name__ == "__main__":
    sys.exit(int(main()))
