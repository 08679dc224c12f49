"""Where a robot of a given size fits, and where its base can stop."""

import numpy as np

from agent_node.mapping.derived import distance_to
from agent_node.mapping.grid import CELL
from sightline.geometry import Array
from sightline.settings.mission import RobotSettings

_CHALLENGE_BASE_ROOM_M = 0.3  # its local planner keeps at least this much
# It stops 0.75 m from any obstacle. Noise thickens what the map holds, so that shows less room.
_CHALLENGE_BASE_STANDOFF_M = 0.7
_CELL_SLACK_M = 0.4 * CELL
_LEVEL_M, _FALLING_M = 0.2 * CELL, 0.7 * CELL  # of clearance, from one cell to the next


def room_needed(robot: RobotSettings) -> float:
    """From the robot's centre to an obstacle: its radius, or more if its base keeps more."""
    return max(robot.radius_m, _CHALLENGE_BASE_ROOM_M if robot.kind == "panorama" else 0.0)


def standoff_for(robot: RobotSettings) -> float:
    """The least room round a point that the base will stop at."""
    return _CHALLENGE_BASE_STANDOFF_M if robot.kind == "panorama" else 0.0


def turns_on_the_spot(robot: RobotSettings) -> bool:
    return robot.kind != "panorama"


def least_clearance(robot: RobotSettings) -> float:
    """From the robot's centre to an obstacle cell's centre, which may lie inside the obstacle."""
    return room_needed(robot) + _CELL_SLACK_M


def room_in(occupied: Array) -> Array:
    """The most clearance that a robot can have in each cell.

    The middle of a gap may lie on the edge between two cells, half a cell further from its sides
    than their centres are.
    """
    clearance = distance_to(occupied)
    astride = np.zeros(occupied.shape, bool)
    for values, found in ((clearance, astride), (clearance.T, astride.T)):
        rise = np.diff(values, axis=0)
        middle = (rise[:-2] > _FALLING_M) & (abs(rise[1:-1]) < _LEVEL_M) & (rise[2:] < -_FALLING_M)
        found[1:-2] |= middle
        found[2:-1] |= middle
    return np.asarray(clearance + np.float32(CELL / 2) * astride)
