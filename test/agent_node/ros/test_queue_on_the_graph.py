"""The queue, through the Commander and `send`. The nodes are real; Nav2 holds each goal."""

import pytest
from support.live import FakeNav2, command, outcome_of, room_graph, until

from sightline.bags.run_folder import read_run
from sightline.errors import InputError
from sightline.ros.commander import Commander
from sightline.runtime import nodes
from sightline_sim.processes import LOOPBACK

CHAIR, QUICK = "Go to the chair.", "Wait 1 second, then wait 1 second."


@pytest.fixture(scope="module")
def live(tmp_path_factory):
    with room_graph(tmp_path_factory.mktemp("queue"), "cmd_vel") as live:
        live.nav2 = FakeNav2(live.client.node)
        live.start(*(spec for spec in nodes.ROBOT_NODES if spec not in live.processes.running))
        live.wait_until_ready()
        yield live


@pytest.fixture
def robot(live, monkeypatch):
    for name, value in LOOPBACK.items():
        monkeypatch.setenv(name, value)
    with Commander(domain=live.client.node.context.get_domain_id()) as robot:
        yield robot


def test_a_stop_holds_the_queue_and_a_resume_sends_the_next(live, robot):
    first, second, third = (robot.start(t, queue=True, sender="Ana") for t in (CHAIR, QUICK, CHAIR))
    until(live, lambda: live.nav2.held and len(robot.queue().waiting) == 2)
    assert [task.state for task in (first, second, third)] == ["running", "queued", "queued"]
    assert (robot.queue().running.id, robot.queue().waiting[0].sender) == (first.id, "Ana")
    assert robot.stop()
    until(live, lambda: robot.queue().held and first.state == "ended")
    assert robot.withdraw(third.id) and third.result(0).outcome == "cancelled"
    assert not robot.withdraw(third.id) and second.state == "queued"
    assert robot.resume()
    until(live, second.is_complete)
    assert second.result().success and robot.status().mission == second.mission
    with pytest.raises(InputError):
        robot.start(CHAIR, sender="x" * 61)


def test_send_waits_its_turn_and_a_killed_one_never_sets_off(live, robot):
    first = robot.start(CHAIR)
    doomed = command(live.client, "send", "--queue", "--sender", "Bo", "Turn around.")
    until(live, lambda: robot.queue().waiting)
    patient = command(live.client, "send", "--queue", QUICK)
    until(live, lambda: len(robot.queue().waiting) == 2)
    assert robot.queue().waiting[0].sender == "Bo"
    doomed.kill()
    doomed.communicate()
    assert first.cancel() and robot.resume()
    code, output = outcome_of(live.client, patient)
    assert code == 0 and "Number 2" in output
    runs = first.result().run_folder.parent.iterdir()
    assert "Turn around." not in [read_run(run).instruction for run in runs]
