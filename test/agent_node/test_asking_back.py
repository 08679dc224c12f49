""" "Which one?", on the simulated robot."""

import math
from contextlib import ExitStack

import pytest
from support.sim_worlds import block, room, write_world

from agent_node.place.keeper import Keeper
from agent_node.place.store import Store
from sightline.bags.recording import Recording
from sightline.events import Chosen, Goto
from sightline.records import Status
from sightline.runtime.following import Command
from sightline.settings.load import load_settings
from sightline_cli.replay.engine import replay_recording
from sightline_sim.robots import build
from sightline_sim.running.inprocess import TICK_S, _Loop, run_mission
from sightline_sim.running.model_link import ModelLink

CHAIR = "Go to the chair."
SPOTS = (2.0, 0.6), (-2.4, 0.0), (0.0, -2.5)
VALUES = {"sim.noise": "none", "camera.picture_format": "png", "mission.ask_wait_s": 8}


def world(chairs=2):
    blocks = (block("chair", *spot, (0.5, 0.5, 0.9)) for spot in SPOTS[:chairs])
    return room(*blocks, block("sofa", 1.5, 2.2), half=3.0)


def is_at(position, spot):
    return math.dist(position[:2], spot) < 0.5


class User:
    def __init__(self, spot):
        self.spot, self.asked = spot, []

    def __call__(self, question):
        self.asked.append(question)
        numbered = enumerate(question.options, start=1)
        return next((n for n, option in numbered if is_at(option.position, self.spot)), None)


@pytest.fixture
def drive(tmp_path):
    settings = load_settings((), VALUES | {"graph.place_dir": str(tmp_path / "place")})

    def drive(text, user, chairs=2, out=None):
        scene = write_world(tmp_path / f"room-{chairs}", world(chairs))
        return run_mission(scene, text, settings, out, user=user).info

    return drive


@pytest.mark.parametrize("spot", SPOTS[:2])
def test_it_goes_to_the_one_that_is_chosen_and_the_bag_replays(drive, tmp_path, spot):
    info = drive(CHAIR, user := User(spot), out=tmp_path / "run")
    assert info.success and is_at(info.legs[0].position, spot)
    (question,) = user.asked
    assert all(option.data.startswith(b"\xff\xd8") for option in question.options)
    assert len({option.of for option in question.options}) == 2
    recording = Recording(tmp_path / "run")
    assert sum(isinstance(event, Chosen) for event in recording.events(depth=False)) == 1
    replay = replay_recording(recording, recording.settings)
    assert (replay.difference, replay.outcome) == (None, "completed")


def test_the_place_remembers_the_answer_until_it_is_told_otherwise(drive, tmp_path):
    drive(CHAIR, User(SPOTS[1]))
    store = Store(tmp_path / "place")
    days_old = [one.model_copy(update={"at": one.at - 5e5}) for one in store.read().ruled_out]
    store.update(lambda place: place.model_copy(update={"ruled_out": tuple(days_old)}))
    info = drive(CHAIR, user := User(SPOTS[0]))
    assert info.success and is_at(info.legs[0].position, SPOTS[1]) and not user.asked
    assert is_at(drive("Not that one.", user).legs[0].position, SPOTS[0])
    assert not any(one.instead for one in store.read().ruled_out)


def test_a_rival_that_was_only_glimpsed_is_asked_about_before_any_drive(drive, tmp_path):
    drive("Go to a chair.", None)
    store = Store(tmp_path / "place")
    glimpsed = {"belief": 0.65, "presence": 0.65, "seen": 1.0, "checked": False}
    things = tuple(
        one.model_copy(update=glimpsed) if is_at(one.position, SPOTS[1]) else one
        for one in store.read().things
    )
    store.update(lambda place: place.model_copy(update={"things": things}))
    info = drive(CHAIR, user := User(SPOTS[1]))
    assert len(user.asked) == 1 and is_at(info.legs[0].position, SPOTS[1])
    assert info.path_m < math.hypot(*SPOTS[1])


def test_not_that_one_undoes_a_slip_of_the_finger(drive):
    drive(CHAIR, User(SPOTS[1]))
    assert is_at(drive("Not that one.", None).legs[0].position, SPOTS[0])


def test_neither_leads_to_the_third(drive):
    info = drive(CHAIR, user := User((9.0, 9.0)), chairs=3)
    shown = [option.position for option in user.asked[0].options]
    (third,) = (spot for spot in SPOTS if not any(is_at(one, spot) for one in shown))
    assert is_at(info.legs[0].position, third)


@pytest.mark.parametrize("text", ["Go to a chair.", "Go to the chair closest to the sofa."])
def test_words_that_settle_it_draw_no_question(drive, text):
    assert drive(text, user := User(SPOTS[0])).success and not user.asked


class Robot(_Loop):
    """It has been asked for the chair, and has just asked which."""

    def __init__(self, stack, may_ask=True):
        settings, self.outputs = load_settings((), VALUES), []
        self.body, stand_in = build(world(), settings)
        link = ModelLink(stack, stand_in, settings)
        super().__init__(self.body, link, None, self.outputs.append, Keeper("", pytest.fail))
        self.node = self._supervisor
        self.node.set_problems(())
        self.node.take(Command(ticket="mine", instruction=CHAIR, may_ask=may_ask))
        self.run_until(lambda: self.node.status.question)

    def run_until(self, done, seconds=300):
        for _ in range(round(seconds / TICK_S)):
            if done() or self._ended:
                return
            self._sense()
            self._move()

    @property
    def questions(self):
        return {one.question.id for one in self.outputs if isinstance(one, Status) and one.question}


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


def test_it_stands_while_it_asks_and_with_no_reply_goes_on_unsure(stack):
    robot = Robot(stack)
    assert robot.node.status.state == "asking"
    robot.run_until(lambda: False, 1)
    stood, sent = robot.body.body.pose, len(robot.outputs)
    robot.node.answer("somebody else's", robot.node.status.question.id, 1)
    robot.node.answer("mine", "an older question", 1)
    robot.run_until(lambda: False, 6)
    assert robot.node.status.state == "asking" and robot.body.body.pose == stood
    assert not [one for one in robot.outputs[sent:] if isinstance(one, Goto)]
    robot.run_until(lambda: False)
    assert len(robot.questions) == 1 and "rival" in robot.node.status.legs[0].doubts


def test_a_pause_takes_the_question_back_and_it_is_asked_again(stack):
    robot = Robot(stack)
    first = robot.node.status.question.id
    robot.node.control("pause")
    assert (robot.node.status.state, robot.node.status.question) == ("paused", None)
    robot.node.answer("mine", first, 1)
    robot.node.control("resume")
    robot.run_until(lambda: robot.node.status.question)
    assert robot.node.status.question.id != first
    robot.node.control("cancel")
    assert (robot.node.status.outcome, robot.node.status.question) == ("cancelled", None)


def test_it_never_asks_a_sender_that_cannot_answer(stack):
    robot = Robot(stack, may_ask=False)
    assert robot.node.status.outcome and not robot.questions
