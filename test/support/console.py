"""A console on loopback: over a stand-in for the robot, or as a process over the simulated one."""

import asyncio
import contextlib
import os
import re
import signal
import subprocess
import sys
import threading
import time
import uuid
from types import SimpleNamespace

import httpx2

from sightline.geometry import Pose
from sightline.records import Status
from sightline.runtime.liveness import Heartbeat
from sightline.runtime.queue_state import QueueState
from sightline_cli.console.access import TOKEN_VARIABLE, Access
from sightline_cli.console.app import application
from sightline_cli.console.archive import Folders
from sightline_cli.console.desk import Desk
from sightline_cli.console.lookout import RobotLookout
from sightline_cli.console.server import HttpServer, bound
from sightline_sim.processes import LOOPBACK

TOKEN = "only-for-these-tests-0123456789"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
PATIENCE_S = 90.0  # only a failing test waits this long


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def client(address, headers=BEARER):
    return httpx2.Client(base_url=address, headers=headers, timeout=PATIENCE_S, trust_env=False)


class ScriptedTask:
    """It runs until a test tells it otherwise."""

    def __init__(self, text, sender):
        self.id = self.mission = uuid.uuid4().hex
        self.text, self.sender = text, sender
        self.tell(state="running")

    def tell(self, **fields):
        self._status = Status(mission=self.mission, instruction=self.text, **fields)
        self.state = self._status.state

    def status(self):
        return self._status


class ScriptedRobot:
    """Stands in for the Commander, and notes what it is asked to do."""

    def __init__(self):
        self.tasks, self.calls, self.connected, self.problems = [], [], True, ()

    def start(self, text, sender, **_):
        self.calls.append(text)
        self.tasks.append(ScriptedTask(text, sender))
        return self.tasks[-1]

    def stop(self):
        self.calls.append("stop")
        for task in self.tasks:
            if task.state != "ended":
                task.tell(state="ended", outcome="cancelled")
        return self.connected

    def pause(self):
        self.calls.append("pause")
        return True

    def is_connected(self):
        return self.connected

    def queue(self):
        return QueueState()

    def status(self):
        return self.tasks[-1].status() if self.tasks else None

    def feedback(self):
        return None


@contextlib.contextmanager
def scripted_console(folders=None, url=""):
    """The real server, in a thread."""
    robot, lookout = ScriptedRobot(), RobotLookout(folders or Folders())
    desk, ready, ending = Desk(robot, lookout), threading.Event(), threading.Event()
    lookout.take(Pose(0.0, 0.0, 0.0))

    def beat():
        lookout.take(Heartbeat(process=1, problems=robot.problems))
        return ending.is_set()

    beat()
    with bound("127.0.0.1", 0) as listener:
        port = listener.getsockname()[1]
        server = HttpServer(application(desk, Access(TOKEN, port=port, url=url)), ready.set, beat)
        thread = threading.Thread(target=lambda: asyncio.run(server.serve([listener])))
        thread.start()
        try:
            assert ready.wait(PATIENCE_S)
            with client(address := f"http://127.0.0.1:{port}") as api:
                yield SimpleNamespace(address=address, port=port, api=api, robot=robot, desk=desk)
        finally:
            ending.set()
            thread.join()


@contextlib.contextmanager
def console_process(folder, domain, *options):
    """`sightline console`, with its output in `log`. It must end well on Ctrl-C."""
    log = folder / "console.log"
    own = {TOKEN_VARIABLE: TOKEN, "ROS_DOMAIN_ID": str(domain), "ROS_HOME": str(folder / "ros")}
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", "sightline_cli", "console", "--port=0", *map(str, options)],
            env={**os.environ, **LOOPBACK, **own},
            stdout=output,
            stderr=output,
        )

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r"is at (\S+)\n", log.read_text())

    try:
        with client(at := eventually(address)[1]) as api:
            yield SimpleNamespace(address=at, api=api, log=log, pid=process.pid)
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_S) == 0 and "Traceback" not in log.read_text(), log.read_text()
    finally:
        process.kill()
        process.wait()


@contextlib.contextmanager
def opened(browser, address, width=390, token=TOKEN):
    """The page. A script's error, a dialog or a request to anywhere else fails the test."""
    is_phone = width < 900
    size = {"width": width, "height": 844 if is_phone else 860}
    context = browser.new_context(viewport=size, is_mobile=is_phone, has_touch=is_phone)
    context.set_default_timeout(1000 * PATIENCE_S)
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    own = (address, "blob:", "data:")
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    try:
        page.goto(f"{address}/#token={token}")
        yield page
    finally:
        context.close()
    assert not faults
