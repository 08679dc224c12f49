import time
from itertools import count
from pathlib import Path

import pytest

from agent_node.hosting import Host, Missions
from agent_node.mission import Mission
from agent_node.place.keeper import Keeper
from agent_node.supervisor import Supervisor
from sightline.events import Control, Halt, Parsed, Tick
from sightline.geometry import Pose
from sightline.grammar import parse
from sightline.records import Found, ModelReply, ParseRequest, ParseResult
from sightline.runtime.following import Command
from sightline.settings.load import load_settings

CHAIR, BED, SOFA = "Go to the chair.", "Go to the bed.", "Go to the sofa."
PLACE = Path(__file__).parents[2] / "bags" / "example_place_3"


class Office(Host, Missions):
    def __init__(self, keeper=None, pose=Pose(0.0, 0.0, 0.0)):  # noqa: B008
        self.time, self.pose, self.names = 0.0, pose, count()
        self.outputs, self.receipts = [], {}
        self.node = Supervisor(load_settings((), {"graph.queue_limit": 3}), self, self, keeper)
        self.node.set_problems(())

    def now(self):
        return self.time

    def obey(self, output):
        self.outputs.append(output)

    report = obey

    def prepare(self, mission, text):
        return [Tick(0.0, self.pose)]

    def acknowledge(self, receipt):
        self.receipts[receipt.ticket] = receipt

    def new_name(self):
        return f"mission-{next(self.names)}"

    def open(self, name):
        return Mission(self.node._settings)

    def queue(self, *texts, **options):
        """Each one's text is its ticket."""
        for text in texts:
            self.node.take(Command(ticket=text, instruction=text, queue=True, **options))
        return self.receipts[texts[-1]]

    def time_runs_out(self):
        while self.node.running:
            self.time += 50.0
            self.node.deliver(Tick(0.0, self.pose))

    def settled(self, text):
        self.queue(text)
        deadline = time.monotonic() + 30
        while self.receipts[text].state == "reading" and time.monotonic() < deadline:
            time.sleep(0.01)
            self.node.serve_queue()
        return self.receipts[text]

    @property
    def shown(self):
        self.node.serve_queue()
        queue = self.node.queue
        return queue.running and queue.running.text, [one.text for one in queue.waiting]


@pytest.fixture
def office():
    made = Office()
    made.queue(CHAIR, BED, SOFA, sender="Ana")
    return made


def test_errands_take_their_turns_and_show_who_sent_them(office):
    assert office.shown == (CHAIR, [BED, SOFA])
    assert [one.sender for one in office.node.queue.waiting] == ["Ana", "Ana"]
    assert office.receipts[BED].state == "queued"
    office.time_runs_out()
    assert office.shown == (BED, [SOFA])
    assert office.receipts[BED].mission == office.node.status.mission


def test_withdrawing_one_that_waits_disturbs_no_other(office):
    office.node.withdraw(BED)
    assert office.receipts[BED].as_status().outcome == "cancelled"
    assert (office.shown, office.node.queue.held) == ((CHAIR, [SOFA]), "")


CUT_SHORT = {
    "the service": lambda office: office.node.control("cancel"),
    "a word": lambda office: office.queue("whoa whoa"),
    "a cry": lambda office: office.queue("Don't hit the child!"),
    "its sender": lambda office: office.node.withdraw(CHAIR),
    "a failure": lambda office: office.node.deliver(Control(0.0, "fail", "a fault")),
    "the topic": lambda office: office.node.start("Turn around."),
    "wait": lambda office: office.queue("Wait!"),
    "a second": lambda office: office.queue("wait a second"),
    "stop, and": lambda office: office.queue("Please, stop and turn around."),
}


@pytest.mark.parametrize("how", CUT_SHORT)
def test_an_errand_that_is_cut_short_holds_the_queue_until_a_resume(office, how):
    CUT_SHORT[how](office)
    assert office.shown[0] != CHAIR
    office.time_runs_out()
    office.node.deliver(Tick(0.0, office.pose))
    office.time += 100.0  # for any reading to lapse
    office.node.deliver(Tick(0.0, office.pose))
    office.queue("Go to the desk.")
    assert office.shown == (None, [BED, SOFA, "Go to the desk."]) and office.node.queue.held
    assert office.queue("resume").state == "resumed"
    assert office.shown[0] == BED


@pytest.mark.parametrize(
    "text", ["Stop at the sofa.", "Go to the desk, and stop.", "Wait 5 seconds, then turn left."]
)
def test_an_errand_that_only_has_such_a_word_waits_its_turn(office, text):
    assert office.queue(text).state == "queued" and office.shown[0] == CHAIR


def test_a_stop_between_two_errands_holds_the_next(office):
    office.time_runs_out()
    office.node.control("cancel")
    assert office.shown == (None, [BED, SOFA])


def test_lifting_a_pause_does_not_lift_a_stop(office):
    for verb in ("cancel", "pause", "resume"):
        office.node.control(verb)
    assert office.shown[0] is None
    office.node.control("resume")
    assert office.shown[0] == BED


def test_a_hold_ends_with_the_last_errand_that_it_held(office):
    office.node.control("cancel")
    office.node.withdraw(BED)
    office.node.withdraw(SOFA)
    assert office.queue("Go to the desk.").state == "started"


def test_a_leased_errand_sets_off_only_as_its_sender_is_heard_from():
    office = Office()
    office.queue(CHAIR, BED, leased=True)
    office.time_runs_out()
    office.node.serve_queue(heard_from=CHAIR)
    assert office.shown == (None, [BED])
    office.node.serve_queue(heard_from=BED)
    assert office.shown == (BED, [])


def test_a_full_queue_refuses_an_errand_and_still_takes_a_stop(office):
    assert office.queue("Go to the desk.").state == "queued"
    assert office.queue("Go to the door.").full
    assert office.queue("stop").state == "stopped"


def test_a_shutdown_tells_every_sender(office):
    office.node.shut_down()
    assert office.shown == (None, []) and office.receipts[SOFA].dropped


@pytest.mark.parametrize("text", ["Not that one.", "Go and check."])
def test_words_about_the_last_errand_cannot_wait_behind_others(office, text):
    office.node.control("cancel")
    assert office.queue(text).state == "refused"


def test_what_the_model_has_read_is_not_read_again_at_its_turn():
    office, foreign = Office(), "Geh bitte zum Bett dort."
    office.queue(CHAIR, foreign)
    (asked,) = (one for one in office.outputs if isinstance(one, ParseRequest))
    result = ParseResult(request_id=asked.id, instruction=parse(BED))
    office.node.deliver(Parsed(0.0, ModelReply(request_id=asked.id, model="m"), result))
    assert office.shown == (CHAIR, [foreign])
    office.time_runs_out()
    assert office.shown == (foreign, []) and office.node.status.understood == BED
    assert sum(isinstance(one, ParseRequest) for one in office.outputs) == 1


@pytest.fixture
def at_home(tmp_path):
    (tmp_path / "place.sqlite").write_bytes((PLACE / "place.sqlite").read_bytes())
    keeper = Keeper(str(tmp_path), pytest.fail, clock=time.time)
    office = Office(keeper, keeper.place.errand.end)
    office.node.control("pause")
    office.node.deliver(Tick(0.0, office.pose))
    yield office, max(keeper.place.things, key=lambda thing: thing.belief)
    keeper.close()


def test_a_question_that_memory_can_answer_does_not_wait(at_home):
    office, thing = at_home
    office.queue(CHAIR)
    office.outputs.clear()
    receipt = office.settled(f"Where is a {thing.noun}?")
    assert receipt.state == "answered" and isinstance(receipt.result.answer, Found)
    assert receipt.result.reply and receipt.result.age_s is not None
    assert office.shown == (None, [CHAIR])
    assert not [one for one in office.outputs if isinstance(one, Halt)]


def test_memory_answers_a_robot_that_is_beyond_the_remembered_floor(at_home):
    office, thing = at_home
    office.node.deliver(Tick(0.0, Pose(40.0, 40.0, 0.0)))
    assert office.settled(f"Where is a {thing.noun}?").state == "answered"


@pytest.mark.parametrize("text", ["Where is the piano?", "What can you see?", "Is there a bed?"])
def test_a_question_that_needs_a_look_waits(at_home, text):
    assert at_home[0].settled(text).state == "queued"
