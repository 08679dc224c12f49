"""How near a robot of a given size comes to things."""

from dataclasses import dataclass

from agent_node.planning.fit import room_needed
from sightline.settings.mission import RobotSettings

# From the robot's rim to the thing's edge.
_STAND_OFF_M = 0.3
_AT_M = 0.7
_DONE_M = 1.05
_NEAR_ENOUGH_M = 1.4

# From the robot's centre to a goal.
ARRIVED_M = 0.4  # at least, as Nav2 stops up to 0.25 m short however small the robot
_ARRIVED_PAST_RIM_M = 0.2


@dataclass(frozen=True)
class Reach:
    """Metres from the robot's centre."""

    stand_off: float  # where it aims to stop, from a thing's edge
    at: float  # it need drive no nearer
    done: float  # from further off, a leg is at best unsure
    near_enough: float  # where furniture keeps it off; from further, the leg is missed
    arrived: float  # from the end of a route

    @classmethod
    def of(cls, robot: RobotSettings) -> "Reach":
        radius = room_needed(robot)
        return cls(
            stand_off=radius + _STAND_OFF_M,
            at=radius + _AT_M,
            done=radius + _DONE_M,
            near_enough=radius + _NEAR_ENOUGH_M,
            arrived=max(ARRIVED_M, radius + _ARRIVED_PAST_RIM_M),
        )
