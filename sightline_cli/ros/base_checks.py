"""Whether the robot's base will take way points."""

from typing import Any

from action_msgs.srv import CancelGoal
from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters

from grounding_node.checks.camera_checks import Finding
from sightline.ros.operator import Client
from sightline.settings.graph import GraphSettings

ANSWER_S = 3.0
LEAST_SERVER_TIMEOUT_MS = 200


def check_way_points(client: Client, names: GraphSettings) -> list[Finding]:
    topic = names.way_point_topic
    if client.node.count_subscribers(topic):
        return [Finding("base", True, f"it listens to {topic}")]
    return [Finding("base", False, f"nothing listens to {topic}", "start the challenge's system")]


def check_nav2(client: Client, names: GraphSettings) -> list[Finding]:
    """It sends no goal, and cancels none."""
    action = client.node.create_client(CancelGoal, f"{names.navigate_action}/_action/cancel_goal")
    if not client.wait(action.service_is_ready, ANSWER_S):
        fix = "start Nav2, or check the namespace and graph.navigate_action"
        return [Finding("Nav2", False, f"nothing serves {names.navigate_action}", fix)]
    folder = "".join(names.navigate_action.rpartition("/")[:2])
    reply = _ask(client, GetState, f"{folder}bt_navigator/get_state")
    if reply is None:
        detail = f"{names.navigate_action} is served, but no bt_navigator says if it is active"
        return [Finding("Nav2", True, detail)]
    if reply.current_state.id != State.PRIMARY_STATE_ACTIVE:
        fix = "give it an initial pose, and launch Nav2 with autostart:=true"
        return [Finding("Nav2", False, f"bt_navigator is {reply.current_state.label}", fix)]
    return [Finding("Nav2", True, "bt_navigator is active"), *_advice(client, folder)]


def _advice(client: Client, folder: str) -> list[Finding]:
    findings = []
    timeout = _parameter(client, f"{folder}bt_navigator", "default_server_timeout")
    if timeout and timeout.integer_value < LEAST_SERVER_TIMEOUT_MS:
        detail = f"at {timeout.integer_value} ms, a busy CPU makes Nav2 abort goals for no reason"
        fix = "set bt_navigator's default_server_timeout to 1000"
        findings.append(Finding("Nav2's patience", True, detail, fix))
    filters = _parameter(client, f"{folder}global_costmap/global_costmap", "filters")
    if filters and "sightline_keepout" not in filters.string_array_value:
        detail = "Nav2 has no filter for Sightline's mask, so only the way points avoid keep-outs"
        fix = "merge config/nav2_keepout.yaml into Nav2's parameters"
        findings.append(Finding("keep-outs", True, detail, fix))
    return findings


def _parameter(client: Client, node: str, name: str) -> Any:
    reply = _ask(client, GetParameters, f"{node}/get_parameters", names=[name])
    return reply.values[0] if reply and reply.values else None


def _ask(client: Client, kind: Any, name: str, **fields: object) -> Any:
    service = client.node.create_client(kind, name)
    if not client.wait(service.service_is_ready, 1.0):
        return None
    future = service.call_async(kind.Request(**fields))
    return future.result() if client.wait(future.done, ANSWER_S) else None
