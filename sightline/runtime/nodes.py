"""The nodes of the graph, described once for the launch files and for `sightline run`.

Only the standard library is imported: `ros2 launch` may not run on the nodes' Python.
"""

import socket
from typing import NamedTuple

from sightline import STAND_IN

PACKAGE = "sightline"

# Names that exist only on a live graph, relative to its namespace. `topics` has the recorded ones.
INSTRUCTION = "sightline/instruction"
COMMAND = "sightline/command"
FOLLOW_INSTRUCTION = "sightline/follow_instruction"
LEASE = "sightline/lease"
RECEIPT = "sightline/receipt"
QUEUE = "sightline/queue"
CANCEL = "sightline/cancel"
PAUSE = "sightline/pause"
RESUME = "sightline/resume"
MARKERS = "sightline/markers"
ANNOTATED = "sightline/annotated"
KEEPOUT_MASK = "sightline/keepout_mask"
KEEPOUT_INFO = "sightline/keepout_info"
COLLISIONS = "sightline/sim/collisions"
TRUE_POSE = "sightline/sim/true_pose"
FAULT = "sightline/sim/fault"
DIAGNOSTICS = "/diagnostics"


class NodeSpec(NamedTuple):
    name: str  # of the node, and of its executable
    module: str
    needs_clock: bool = False  # following /clock costs CPU, so only these nodes do

    @property
    def heartbeat(self) -> str:
        return f"sightline/heartbeat/{self.name}"


CAMERA = NodeSpec("camera_node", "grounding_node.ros.camera_node")
GROUNDING = NodeSpec("grounding_node", "grounding_node.ros.grounding_node")
MISSION = NodeSpec("mission_node", "agent_node.ros.mission_node", needs_clock=True)
WATCHDOG = NodeSpec("watchdog_node", "agent_node.ros.watchdog_node")
SIMULATOR = NodeSpec("simulator_node", "sightline_sim.ros.simulator_node")
GAZEBO = NodeSpec("gazebo_node", "sightline_sim.ros.gazebo_node")

ROBOT_NODES = (CAMERA, GROUNDING, MISSION, WATCHDOG)
ONBOARD_NODES = (CAMERA, MISSION, WATCHDOG)  # where a workstation runs the grounding node
ROBOTS = "robots"  # that node's parameter: the namespaces that it serves

WIFI_PROFILE = "fastdds_wifi.xml"
DDS_PROFILE_VARIABLES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")

SIMULATED_STALE_S = 5.0  # a simulator shares its machine with the nodes, and may be held up


def simulation_settings(stand_in: bool) -> dict[str, str]:
    """What the nodes must be told in a simulation. The simulator serves the stand-in at its URL."""
    values = {"graph.stale_s": str(SIMULATED_STALE_S)}
    if not stand_in:
        return values | {"sim.stand_in": "false"}
    with socket.create_server(("127.0.0.1", 0)) as free:
        url = f"http://127.0.0.1:{free.getsockname()[1]}/v1"
    return values | {"model.base_url": url, "model.name": STAND_IN, "camera.picture_format": "png"}
