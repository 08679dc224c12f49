"""Whether the robot's base will take way points."""

from importlib.util import find_spec
from typing import Any

from action_msgs.srv import CancelGoal
from lifecycle_msgs.msg import State
from lifecycle_msgs.srv import GetState
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python

from grounding_node.checks.camera_checks import Finding
from grounding_node.checks.nav2_checks import check_parameters
from sightline.ros.operator import Client
from sightline.settings import Settings
from sightline.settings.graph import GraphSettings

ANSWER_S = 3.0
_SERVERS = ("bt_navigator", "planner_server", "controller_server")


def check_way_points(client: Client, names: GraphSettings) -> list[Finding]:
    topic = names.way_point_topic
    if client.node.count_subscribers(topic):
        terrain = names.terrain_topic
        detail = f"it listens to {topic}"
        if not client.node.count_publishers(terrain):
            detail += f". Nothing publishes {terrain}, so its stops are guessed from the lidar"
        return [Finding("base", True, detail)]
    return [Finding("base", False, f"nothing listens to {topic}", "start the challenge's system")]


def check_nav2(client: Client, settings: Settings) -> list[Finding]:
    """It sends no goal, and cancels none."""
    names = settings.graph
    if find_spec("nav2_msgs") is None:
        return [Finding("Nav2", False, "nav2_msgs is not installed here", "install it, from apt")]
    action = client.node.create_client(CancelGoal, f"{names.navigate_action}/_action/cancel_goal")
    if not client.wait(action.service_is_ready, ANSWER_S):
        fix = "start Nav2, or check the namespace and graph.navigate_action"
        return [Finding("Nav2", False, f"nothing serves {names.navigate_action}", fix)]
    servers = _Servers(client, "".join(names.navigate_action.rpartition("/")[:2]))
    return [_check_states(servers, names), *check_parameters(servers.parameter, settings)]


def _check_states(servers: "_Servers", names: GraphSettings) -> Finding:
    replies = {name: servers.ask(GetState, f"{name}/get_state") for name in _SERVERS}
    states = {name: reply.current_state for name, reply in replies.items() if reply}
    for name, state in states.items():
        if state.id != State.PRIMARY_STATE_ACTIVE:
            fix = "give it an initial pose, and launch Nav2 with autostart:=true"
            return Finding("Nav2", False, f"{name} is {state.label}", fix)
    if "bt_navigator" not in states:
        detail = f"{names.navigate_action} is served, but no bt_navigator says if it is active"
        return Finding("Nav2", True, detail)
    return Finding("Nav2", True, "bt_navigator is active")


class _Servers:
    """Nav2's nodes, which are named from the folder of its action."""

    def __init__(self, client: Client, folder: str) -> None:
        self._client, self._folder = client, folder
        self._listed = {name for name, _ in client.node.get_service_names_and_types()}
        self._services: dict[str, Any] = {}

    def parameter(self, node: str, name: str) -> Any:
        reply = self.ask(GetParameters, f"{node}/get_parameters", names=[name])
        return parameter_value_to_python(reply.values[0]) if reply and reply.values else None

    def ask(self, kind: Any, name: str, **fields: object) -> Any:
        """The reply, or None if there is no such service, or it does not answer."""
        client, name = self._client, self._client.node.resolve_service_name(self._folder + name)
        if name not in self._listed:
            return None
        if name not in self._services:
            self._services[name] = client.node.create_client(kind, name)
        if not client.wait(self._services[name].service_is_ready, ANSWER_S):
            self._listed.remove(name)  # only its clients are left
            return None
        future = self._services[name].call_async(kind.Request(**fields))
        return future.result() if client.wait(future.done, ANSWER_S) else None
