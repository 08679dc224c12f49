"""The robot's "which one?", through the Commander and `send`, on the simulated robot."""

import math
import os
import pty
import subprocess
import sys

import pytest
from support.live import CHAIR, PLANT, room_graph, until
from support.sim_worlds import block

from sightline.errors import InputError
from sightline.ros.commander import Commander
from sightline.runtime import nodes
from sightline_sim.processes import LOOPBACK


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    more = block("chair", 0.0, 2.4), block("potted plant", 0.0, -2.4)
    with room_graph(tmp_path_factory.mktemp("asking"), more=more) as live:
        live.start(*(spec for spec in nodes.ROBOT_NODES if spec not in live.processes.running))
        live.wait_until_ready()
        yield live


@pytest.fixture
def robot(live, monkeypatch):
    domain = live.client.node.context.get_domain_id()
    for name, value in {**LOOPBACK, "ROS_DOMAIN_ID": str(domain)}.items():
        monkeypatch.setenv(name, value)
    with Commander(domain=domain) as robot:
        yield robot


def number_of(question, spot):
    apart = [math.dist(option.position[:2], spot) for option in question.options]
    return 1 + apart.index(min(apart))


def test_the_commander_is_asked_and_answers(live, robot):
    task = robot.start("Go to the chair.", queue=True, may_ask=True)
    until(live, lambda: task.state in ("asking", "ended"))
    question = task.question()
    assert all(option.jpeg for option in question.options)
    with pytest.raises(InputError):
        task.answer(3)
    assert not task.answer(1, "an older question")
    assert task.answer(number_of(question, CHAIR), question.id)
    until(live, task.is_complete)
    assert task.result().success and math.dist(task.result().legs[0].position[:2], CHAIR) < 0.5
    assert not task.answer(1)


def test_send_asks_at_a_terminal(live, robot):
    keyboard, terminal = pty.openpty()
    words = ["setsid", "--ctty", "--wait", sys.executable, "-m", "sightline_cli", "send"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
    process = subprocess.Popen([*words, "Go to the potted plant."], **streams)
    os.set_blocking(keyboard, False)
    with open(keyboard, "r+b", buffering=0) as screen:
        shown = bytearray()

        def shows(text):
            shown.extend(screen.read() or b"")
            return text in shown

        try:
            until(live, lambda: shows(b"Enter") and robot.status().question)
            assert shown.count(b".jpg") == 2
            screen.write(b"what?\n%d\n" % number_of(robot.status().question, PLANT))
            until(live, lambda: shows(b"Run folder") and process.poll() is not None)
        finally:
            process.kill()
            os.close(terminal)
    assert process.wait() == 0 and math.dist(robot.status().legs[0].position[:2], PLANT) < 0.5
