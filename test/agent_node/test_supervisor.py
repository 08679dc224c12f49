from pathlib import Path

import pytest

from agent_node.supervisor import Supervisor
from sightline.bags.recording import read_events
from sightline.bags.run_folder import read_run
from sightline.events import Capture, Halt, Health, Tick
from sightline.geometry import Pose
from sightline.settings.load import load_settings

CHAIR, BED = "Go to the chair.", "Go to the bed."
HERE = Tick(0.0, Pose(0.0, 0.0, 0.0))


class Host:
    def __init__(self, runs, first_folder=""):
        self.time, self.outputs, self.statuses, self.complaints = 100.0, [], [], []
        self.obey, self.report = self.outputs.append, self.statuses.append
        self.complain = self.complaints.append
        self.supervisor = Supervisor(load_settings((), {"runs_dir": str(runs)}), self, first_folder)
        self.supervisor.set_problems(())

    def now(self):
        return self.time

    def prepare(self, mission, text):
        return [HERE]

    def close(self):
        self.supervisor.shut_down()
        self.supervisor.wait_for_folders()

    def endings(self):
        return [(one.instruction, one.outcome, one.reason) for one in self.statuses if one.outcome]


@pytest.fixture
def host(tmp_path):
    made = Host(tmp_path)
    yield made
    made.close()
    assert made.complaints == []


def test_a_new_instruction_replaces_the_old_and_each_has_its_folder(host, tmp_path):
    host.supervisor.start(CHAIR)
    first = Path(host.supervisor.folder)
    assert first == tmp_path / host.supervisor.status.mission
    host.supervisor.start(BED)
    assert host.endings() == [(CHAIR, "cancelled", "a new instruction replaced it")]
    assert (host.supervisor.status.instruction, host.supervisor.running) == (BED, True)
    host.close()
    assert read_run(first).instruction == CHAIR
    assert read_run(Path(host.supervisor.folder)).instruction == BED


def test_a_chosen_folder_is_only_for_the_first_mission(tmp_path):
    host = Host(tmp_path / "runs", str(tmp_path / "mine"))
    host.supervisor.start(CHAIR)
    host.supervisor.start(BED)
    host.close()
    assert read_run(tmp_path / "mine").instruction == CHAIR
    assert [read_run(run).instruction for run in (tmp_path / "runs").iterdir()] == [BED]


def test_the_operator_is_told_what_came_of_a_command(host):
    assert host.supervisor.control("pause") == (False, "no mission is running")
    host.supervisor.start(CHAIR)
    replies = [host.supervisor.control(verb) for verb in ("pause", "resume", "cancel", "resume")]
    assert replies == [
        (True, "the mission is paused"),
        (True, "the mission is running"),
        (True, "the mission is cancelled"),
        (False, "no mission is running"),
    ]


def test_a_problem_from_before_the_start_holds_the_robot_until_it_is_gone(host):
    host.supervisor.set_problems(("the camera is stale",))
    host.supervisor.start(CHAIR)
    host.supervisor.set_problems(("the camera is stale",))
    host.supervisor.deliver(HERE)
    assert host.supervisor.status.state == "waiting"
    assert not [output for output in host.outputs if not isinstance(output, Halt)]
    host.time = 101.0
    host.supervisor.set_problems(())
    host.supervisor.deliver(HERE)
    assert [output for output in host.outputs if isinstance(output, Capture)]
    host.close()
    recorded = read_events(Path(host.supervisor.folder))
    assert [event for event in recorded if isinstance(event, Health)] == [
        Health(100.0, ("the camera is stale",)),
        Health(101.0, ()),
    ]


def test_a_repeated_question_starts_one_mission_even_after_it_has_ended(host):
    host.supervisor.take_question(CHAIR)
    host.supervisor.take_question(CHAIR)
    host.supervisor.control("cancel")
    host.supervisor.take_question(CHAIR)
    assert len({status.mission for status in host.statuses}) == 1
    assert not host.supervisor.running


def test_a_question_of_another_kind_ends_the_mission_and_is_refused_with_no_folder(host, tmp_path):
    host.supervisor.take_question(CHAIR)
    host.supervisor.take_question("How many beds are there?")
    replaced, refused = host.endings()
    assert replaced == (CHAIR, "cancelled", "a new question replaced it")
    assert refused[1] == "failed" and refused[2].startswith("not supported")
    assert (host.supervisor.folder, len(list(tmp_path.iterdir()))) == ("", 1)


def test_nothing_starts_after_a_shutdown(host):
    host.supervisor.start(CHAIR)
    host.supervisor.shut_down()
    host.supervisor.start(BED)
    assert host.endings() == [(CHAIR, "cancelled", "the mission node was shut down")]
    assert not host.supervisor.running
