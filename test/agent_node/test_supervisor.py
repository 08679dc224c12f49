from pathlib import Path

import pytest

from agent_node.hosting import HaltAny
from agent_node.recording.recorded_mission import RunFolders
from agent_node.recording.state_files import StateFiles
from agent_node.supervisor import Supervisor
from sightline.appearance import Like
from sightline.bags.recording import read_events
from sightline.bags.run_folder import read_run
from sightline.events import Capture, Halt, Health, Parsed, Tick
from sightline.geometry import Pose
from sightline.grammar import parse
from sightline.records import Counted, ModelReply, ParseRequest, ParseResult
from sightline.settings.load import load_settings

CHAIR, BED = "Go to the chair.", "Go to the bed."
FOREIGN = "Geh zum Bett."
HERE = Tick(0.0, Pose(0.0, 0.0, 0.0))


class Host:
    def __init__(self, runs, first_folder="", state_files=None):
        self.time, self.outputs, self.statuses, self.complaints = 100.0, [], [], []
        self.obey, self.report = self.outputs.append, self.statuses.append
        self.receipts = []
        self.acknowledge = self.receipts.append
        settings = load_settings((), {"runs_dir": str(runs)})
        self.folders = RunFolders(settings, self.complaints.append, first_folder)
        self.supervisor = Supervisor(settings, self, self.folders, state_files=state_files)
        self.supervisor.set_problems(())

    def now(self):
        return self.time

    def prepare(self, mission, text):
        return [HERE]

    def close(self):
        self.supervisor.shut_down()
        self.folders.wait()

    def sent(self, kind):
        return [output for output in self.outputs if isinstance(output, kind)]

    def model_reads(self, sentence):
        """Answer the newest request with that sentence, or with a refusal."""
        asked = self.sent(ParseRequest)[-1].id
        reading = {"instruction": parse(sentence)} if sentence else {"error": "it is a riddle"}
        reply = ModelReply(request_id=asked, model="m", input_tokens=70)
        self.supervisor.deliver(Parsed(0.0, reply, ParseResult(request_id=asked, **reading)))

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
    first = Path(host.folders.newest)
    assert first == tmp_path / host.supervisor.status.mission
    host.supervisor.start(BED)
    assert host.endings() == [(CHAIR, "cancelled", "a new instruction replaced it")]
    assert (host.supervisor.status.instruction, host.supervisor.running) == (BED, True)
    host.close()
    assert read_run(first).instruction == CHAIR
    assert read_run(Path(host.folders.newest)).instruction == BED


def test_a_chosen_folder_is_only_for_the_first_mission(tmp_path):
    host = Host(tmp_path / "runs", str(tmp_path / "mine"))
    host.supervisor.start(CHAIR)
    host.supervisor.start(BED)
    host.close()
    assert read_run(tmp_path / "mine").instruction == CHAIR
    assert [read_run(run).instruction for run in (tmp_path / "runs").iterdir()] == [BED]


def test_the_operator_is_told_what_came_of_a_command(host):
    assert host.supervisor.control("cancel") == (False, "no mission is running")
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
    recorded = read_events(Path(host.folders.newest))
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


def test_a_question_of_another_kind_is_refused_with_no_folder_and_replaces_nothing(host, tmp_path):
    host.supervisor.take_question("What colour is the door?")
    host.supervisor.take_question(CHAIR)
    host.supervisor.take_question("Why is the sky blue?")
    assert (host.supervisor.running, host.supervisor.status.instruction) == (True, CHAIR)
    assert [outcome for _, outcome, _ in host.endings()] == ["failed"]
    assert host.receipts[-1].state == "refused"


@pytest.mark.parametrize("before", [[], [CHAIR], [FOREIGN], [CHAIR, FOREIGN]])
@pytest.mark.parametrize("paused", [False, True])
def test_stop_cancels_whatever_there_is_with_no_call_and_keeps_a_pause(host, before, paused):
    for text in before:
        host.supervisor.start(text)
    if paused:
        host.supervisor.control("pause")
    calls = len(host.sent(ParseRequest))
    host.supervisor.start("Stop.")
    assert host.receipts[-1].state == "stopped" and len(host.sent(ParseRequest)) == calls
    if calls:
        host.model_reads(BED)  # too late
    assert not (host.supervisor.running or host.supervisor.reading)
    assert host.endings() == [(text, "cancelled", "told to stop") for text in before[:1]]
    assert (host.supervisor.status.state == "paused") == paused


@pytest.mark.parametrize("before", [[], [CHAIR]])
def test_a_pause_holds_through_new_instructions_until_resume(host, before):
    for text in before:
        host.supervisor.start(text)
    assert host.supervisor.control("pause")[0]
    assert host.statuses[-1].state == "paused"
    host.outputs.clear()
    host.supervisor.start(BED)
    host.supervisor.deliver(HERE)
    assert (host.statuses[-1].instruction, host.statuses[-1].state) == (BED, "paused")
    assert not host.outputs
    host.supervisor.control("resume")
    assert host.sent(Capture) and host.statuses[-1].state == "running"


def test_resume_lets_an_idle_robot_go(host):
    host.supervisor.control("pause")
    assert host.supervisor.control("resume") == (True, "the robot is idle")
    host.supervisor.start(CHAIR)
    assert [status.state for status in host.statuses] == ["paused", "idle", "running"]


@pytest.mark.parametrize("how", ["at once", "by the model", "by its silence"])
def test_a_refused_sentence_leaves_the_mission_and_its_status_alone(host, how):
    host.supervisor.start(CHAIR)
    told = list(host.statuses)
    host.supervisor.start(CHAIR * 2000 if how == "at once" else FOREIGN)
    if how == "by the model":
        host.model_reads(None)
    for _ in range(130 * (how == "by its silence")):
        host.time += 1.0
        host.supervisor.control("pause")
    assert host.receipts[-1].state == "refused" and host.receipts[-1].reason
    assert {status.mission for status in host.statuses} == {told[0].mission}
    assert host.supervisor.running and not host.endings()


def test_a_mission_is_replaced_once_the_model_has_read_the_new_sentence(host):
    host.supervisor.start(CHAIR)
    host.supervisor.start(FOREIGN)
    assert host.supervisor.status.instruction == CHAIR and not host.endings()
    host.model_reads(BED)
    status = host.supervisor.status
    assert (status.instruction, status.understood) == (FOREIGN, BED)
    assert [receipt.state for receipt in host.receipts] == ["started", "reading", "started"]
    host.close()
    run = read_run(Path(host.folders.newest))
    assert (len(host.sent(ParseRequest)), run.model_calls, run.input_tokens) == (1, 1, 70)
    assert any(isinstance(event, Parsed) for event in read_events(Path(host.folders.newest)))


@pytest.mark.parametrize("before", [[], [CHAIR]])
def test_stop_in_another_language_stops_too(host, before):
    for text in [*before, "Rühr dich nicht mehr."]:
        host.supervisor.start(text)
    host.model_reads("Stop.")
    assert [ending[1:] for ending in host.endings()] == [("cancelled", "told to stop")]


def test_nothing_starts_after_a_shutdown(host):
    host.supervisor.start(CHAIR)
    host.supervisor.shut_down()
    host.supervisor.start(BED)
    assert host.endings() == [(CHAIR, "cancelled", "the mission node was shut down")]
    assert not host.supervisor.running


def test_a_sender_withdraws_only_its_own_sentence(host):
    supervisor = host.supervisor
    supervisor.start(CHAIR, "first")
    supervisor.start(CHAIR, "second")
    supervisor.start(FOREIGN, "third")
    for ticket in ("first", "", "third"):
        supervisor.withdraw(ticket)
    assert supervisor.running and not supervisor.reading
    supervisor.withdraw("second")
    assert host.endings()[-1] == (CHAIR, "cancelled", "asked by its sender")
    assert [(one.ticket, one.state) for one in host.receipts[1:]] == [
        ("second", "started"),
        ("third", "reading"),
        ("third", "refused"),
    ]


def test_an_idle_robot_can_be_told_to_understand_before_it_starts(host):
    host.supervisor.start(FOREIGN, "mine", read_first=True)
    host.model_reads(None)
    assert (host.receipts[-1].state, host.statuses) == ("refused", [])


@pytest.mark.parametrize("how", ["cancel", "pause", "E-stop", "hold on", "Pause.", "Stay put."])
def test_a_stop_is_for_the_base_even_with_no_mission(host, how):
    (host.supervisor.control if how.isalpha() else host.supervisor.start)(how)
    assert host.sent(HaltAny)


def test_pause_and_resume_as_sentences_act_as_the_services_do(host):
    for text in (CHAIR, "pause", "Resume, please."):
        host.supervisor.start(text)
    assert [status.state for status in host.statuses] == ["running", "paused", "running"]
    assert [(one.state, one.reason) for one in host.receipts[1:]] == [
        ("paused", "the mission is paused"),
        ("resumed", "the mission is running"),
    ]


def test_a_models_reading_cannot_free_a_held_robot(host):
    host.supervisor.control("pause")
    host.supervisor.start("Mach doch endlich weiter.")
    host.model_reads("Resume.")
    assert host.supervisor.paused and host.receipts[-1].state == "refused"


@pytest.mark.parametrize("give", ["start", "take_question"])
@pytest.mark.parametrize(
    "text",
    ["Go to the sofa. No, stop!", "Why won't you stop?", CHAIR * 200 + " I said stop"],
    ids=len,
)
def test_an_unreadable_sentence_that_may_mean_stop_cancels_before_any_answer(host, give, text):
    host.supervisor.start(CHAIR)
    getattr(host.supervisor, give)(text)
    assert host.sent(HaltAny) and not host.supervisor.running
    if host.supervisor.reading:
        host.model_reads(None)
    assert host.receipts[-1].state == "refused"
    assert host.receipts[-1].reason.endswith("so the robot was stopped")


def test_stop_not_that_one_stops_though_there_is_nothing_to_rule_out(host):
    host.supervisor.start(CHAIR)
    host.supervisor.start("Stop! Not that one!")
    assert not host.supervisor.running


def test_the_robot_stands_while_the_model_reads_any_new_sentence(host):
    host.supervisor.start(CHAIR)
    host.supervisor.start(FOREIGN)
    assert host.supervisor.status.state == "waiting"
    host.model_reads(None)
    assert (host.supervisor.status.state, host.supervisor.status.instruction) == ("running", CHAIR)


def test_a_stop_on_the_question_topic_is_never_ignored_as_a_repeat(host):
    for _ in range(2):
        host.supervisor.start(CHAIR)
        host.supervisor.take_question("Stop.")
        assert not host.supervisor.running


def test_a_guess_for_the_challenge_is_in_the_run_folder_as_a_guess(host):
    host.supervisor.take_question("How many chairs are there?")
    host.close()
    run = read_run(Path(host.folders.newest))
    assert (run.answer, run.guess, run.success) == (None, Counted(count=0), False)


def test_a_hold_that_cannot_be_stored_still_holds_and_is_complained_of(tmp_path):
    (tmp_path / "file").touch()
    complaints = []
    host = Host(
        tmp_path, state_files=StateFiles(tmp_path / "file" / "state_files", complaints.append)
    )
    host.supervisor.control("pause")
    assert host.supervisor.paused and "set ROS_HOME" in complaints[0]


def test_a_photo_that_the_model_cannot_match_is_refused_and_replaces_nothing(host):
    host.supervisor.start(CHAIR)
    host.supervisor.start("Go to the bed in the photo.", like=Like(noun="bed", crop="", models=""))
    assert host.receipts[-1].state == "refused" and "no embedding" in host.receipts[-1].reason
    assert host.supervisor.running and host.supervisor.status.instruction == CHAIR


@pytest.mark.parametrize("before", [[], [CHAIR]])
def test_a_pause_with_a_keep_out_holds_the_robot_and_leaves_no_mission_to_enter_it(host, before):
    for text in [*before, "Pause, avoid the zebra"]:
        host.supervisor.start(text)
    assert host.supervisor.paused and not (host.supervisor.running or host.sent(ParseRequest))
    assert host.receipts[-1].state == "refused" and "keep-out" in host.receipts[-1].reason


def test_a_correction_replaces_a_plain_errand(host):
    for text in (CHAIR, "actually no, the bed"):
        host.supervisor.start(text)
    assert host.supervisor.running and host.supervisor.status.understood == BED


@pytest.mark.parametrize("more", ["avoiding the rug", "then the sofa"])
def test_a_correction_that_would_drop_the_rest_of_a_mission_stops_it(host, more):
    for text in (f"Go to the chair, {more}", "actually no, the bed"):
        host.supervisor.start(text)
    assert not host.supervisor.running and host.sent(HaltAny)
    assert host.receipts[-1].state == "refused" and "whole instruction" in host.receipts[-1].reason
