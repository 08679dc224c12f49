"""The action and the commander, from this process, against nodes in processes of their own."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import patch

import pytest
import rclpy
from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient
from sightline_msgs.action import FollowInstruction
from sightline_msgs.msg import Answer
from support.live import CHAIR, PATIENCE_S, outcome_of, room_graph, until

from sightline.bags.run_folder import read_run
from sightline.errors import SightlineError
from sightline.formats.images import decode_image
from sightline.ros.commander import Commander, RefusedError
from sightline.runtime import nodes
from sightline_sim.processes import LOOPBACK

EXAMPLES = Path(__file__).parents[3] / "examples"
LONG = "Wait for 5 minutes."
Result = FollowInstruction.Result


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with room_graph(tmp_path_factory.mktemp("programs"), warn_ahead_mb=1e12) as live:
        live.action = ActionClient(live.client.node, FollowInstruction, nodes.FOLLOW_INSTRUCTION)
        live.domain = live.client.node.context.get_domain_id()
        yield live


@pytest.fixture
def live(shared):
    if nodes.MISSION not in shared.processes.running:
        shared.start(nodes.MISSION)
    shared.wait_until_ready()
    until(shared, shared.action.server_is_ready)
    return shared


@pytest.fixture
def robot(live):
    with patch.dict(os.environ, LOOPBACK), Commander(domain=live.domain) as commander:
        yield commander


def done(live, future):
    until(live, future.done)
    return future.result()


def send(live, text, on_feedback=None, **fields):
    goal = FollowInstruction.Goal(instruction=text, **fields)
    return done(live, live.action.send_goal_async(goal, on_feedback))


def ending(live, handle):
    ended = done(live, handle.get_result_async())
    return ended.status, ended.result


def test_a_goal_gives_feedback_and_a_result_whose_run_folder_is_whole(live):
    heard = []
    status, result = ending(live, send(live, "Go to the chair.", heard.append))
    assert (status, result.outcome) == (GoalStatus.STATUS_SUCCEEDED, "completed")
    (leg,) = result.legs
    assert leg.state == "done" and leg.has_position and result.all_done
    assert (leg.position.x, leg.position.y) == pytest.approx(CHAIR, abs=0.4)
    assert read_run(Path(result.run_folder)).instruction == "Go to the chair."
    steps = [message.feedback for message in heard if message.feedback.step]
    assert {(one.mission, one.leg, one.leg_text) for one in steps} == {
        (result.mission, 1, leg.text)
    }
    assert any(one.action == "approach" and "driving up to it" in one.reason for one in steps)


def test_a_question_has_its_answer_and_an_unseen_keep_out_is_not_done(live):
    answer = ending(live, send(live, "Is there a chair?"))[1].answer
    assert (answer.kind, answer.yes) == (Answer.YES_OR_NO, True)
    text = "Go to the chair, avoiding the piano."
    status, result = ending(live, send(live, text))
    assert (status, result.error_code) == (GoalStatus.STATUS_ABORTED, Result.NOT_DONE)
    assert [one.state for one in result.keep_outs] == ["unseen"]
    assert result.error_msg.startswith("not done (") and not result.success
    status, result = ending(live, send(live, text, require_done=False))
    assert (status, result.error_code, result.success) == (GoalStatus.STATUS_SUCCEEDED, 0, False)


def refusal(live, text):
    handle = send(live, text)
    status, result = ending(live, handle)
    return handle.accepted, status, result.error_code, bool(result.error_msg)


def test_a_refusal_is_an_abort_and_pre_emption_and_cancel_are_as_in_nav2(live):
    not_understood = (True, GoalStatus.STATUS_ABORTED, Result.NOT_UNDERSTOOD, True)
    first = send(live, LONG)
    for text in ("Blorp the wug sideways", "Fetch me a beer.", ""):
        assert refusal(live, text) == not_understood
    second = send(live, LONG)
    status, result = ending(live, first)
    assert (status, result.reason) == (GoalStatus.STATUS_ABORTED, "a new instruction replaced it")
    assert not done(live, first.cancel_goal_async()).goals_canceling
    assert done(live, second.cancel_goal_async()).goals_canceling
    status, result = ending(live, second)
    assert (status, result.error_code) == (GoalStatus.STATUS_CANCELED, Result.CANCELLED)
    assert refusal(live, "Blorp the wug sideways") == not_understood  # by an idle robot too


def test_stop_succeeds_and_aborts_what_was_running(live):
    running = send(live, LONG)
    assert ending(live, send(live, "Stop."))[0] == GoalStatus.STATUS_SUCCEEDED
    assert ending(live, running)[0] == GoalStatus.STATUS_ABORTED


def test_a_commander_follows_and_cancels_only_its_own_mission(live, robot):
    assert not rclpy.ok()
    mine = robot.start(LONG)
    theirs = send(live, LONG)
    assert mine.result(PATIENCE_S).reason == "a new instruction replaced it"
    assert mine.cancel()
    again = robot.start(LONG)
    assert ending(live, theirs)[1].reason == "a new instruction replaced it"
    with pytest.raises(RefusedError, match="it only drives"):
        robot.start("Fetch me a beer.")
    with pytest.raises(TimeoutError):
        again.result(0.1)
    until(live, again.feedback)
    assert again.feedback().mission == again.mission != mine.mission
    assert robot.pause()
    until(live, lambda: again.status().state == "paused")
    assert robot.resume() and again.cancel()
    result = again.result()
    assert (result.outcome, read_run(result.run_folder).reason) == ("cancelled", result.reason)
    assert robot.run("Stop.").run_folder is None


def test_closing_a_commander_cancels_its_mission(robot):
    task = robot.start(LONG)
    robot.close()
    assert task.result().outcome == "cancelled"


def test_the_mission_of_an_action_client_that_has_gone_is_cancelled(live):
    send(live, LONG)
    until(live, lambda: live.operator.mission_node.last.driving)
    live.action.destroy()
    try:
        until(live, lambda: not live.operator.mission_node.last.driving)
    finally:
        live.action = ActionClient(live.client.node, FollowInstruction, nodes.FOLLOW_INSTRUCTION)
    assert "cancelled: its sender has gone" in live.processes.log(nodes.MISSION)


def test_a_low_disk_is_warned_of_and_holds_nothing_up(live):
    until(live, lambda: live.operator.mission_node.last.warnings)
    beat = live.operator.mission_node.last
    assert "MB free, and recording stops" in beat.warnings[0] and not beat.problems


@pytest.mark.parametrize(
    ("command", "said"),
    [
        (["errands.py"], "Go back to where you started. completed"),
        (["action_client.py", "Go to the chair."], "done: Go to the chair"),
    ],
)
def test_the_examples(live, command, said):
    process = subprocess.Popen(
        [sys.executable, EXAMPLES / command[0], *command[1:]],
        env={**os.environ, **LOOPBACK, "ROS_DOMAIN_ID": str(live.domain)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    status, output = outcome_of(live.client, process)
    assert status == 0 and said in output, output


def test_a_goal_is_aborted_when_the_node_shuts_down(live):
    result = send(live, LONG).get_result_async()
    live.client.wait(lambda: False, 0.5)
    live.processes.stop(nodes.MISSION)
    assert done(live, result).result.reason == "the mission node was shut down"


def test_a_commander_is_told_when_the_node_dies(live, robot):
    task = robot.start(LONG)
    live.processes.stop(nodes.MISSION, how=signal.SIGKILL)
    live.start(nodes.MISSION)
    with pytest.raises(SightlineError, match="make sure that the robot has stopped"):
        task.result(PATIENCE_S)


def test_a_photo_reaches_the_action_the_commander_and_the_run_folder(live, robot):
    _, result = ending(live, send(live, "Take a photo of the chair."))
    (photo,) = result.photos
    assert result.success and result.reply and photo.has_position
    assert bytes(photo.image.data) == (Path(result.run_folder) / photo.file).read_bytes()
    result = robot.run("Take a photo.")
    assert result.photos[0].data == (result.run_folder / result.photos[0].file).read_bytes()
    assert decode_image(result.photos[0].data).shape == (480, 640, 3)


def test_a_question_that_the_model_cannot_judge_is_refused_and_replaces_nothing(robot):
    task = robot.start(LONG)
    with pytest.raises(RefusedError):
        robot.start("Is the chair broken?")
    assert not task.is_complete()


def test_an_answer_from_memory_has_its_age_and_the_places_picture(live, robot):
    assert robot.run("Go to the chair.").success
    _, result = ending(live, send(live, "Where is the chair?"))
    assert result.success and result.answer.kind == Answer.OBJECT and result.age_s >= 0
    assert decode_image(bytes(result.photos[0].image.data)) is not None
    told = robot.run("Where did I leave my chair?")
    assert told.reply and told.path_m < 0.1 and told.model_calls == 0
    assert told.photos[0].data == (told.run_folder / told.photos[0].file).read_bytes()
    checked = robot.run("Go and check.")
    assert checked.success and checked.age_s is None and checked.model_calls > 0
    task = robot.start(LONG)
    with pytest.raises(RefusedError):
        robot.start("Go and check.")
    assert not task.is_complete()
