"""What is believed for one leg, and no longer."""

from dataclasses import dataclass, field

from agent_node.belief.budget import Spent
from agent_node.objects.all_in_view import AllInView
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.moves import Course
from sightline.geometry import Point, Pose
from sightline.records import Detection


@dataclass(eq=False)
class LegState:
    trail: list[Point]  # where the robot has driven
    course: Course | None = None  # none after a jump in localisation, until the robot sets out
    spent_before: Spent | None = None  # by the mission, at the leg's first decision
    binding: Option | None = None  # what the leg is taken to mean for now
    way: Detection | None = None  # the way on that the model last boxed
    closer: Detection | None = None  # the spot that it last wanted a nearer look at
    totals: list[AllInView] = field(default_factory=list)
    went_on_from: Pose | None = None  # where the robot arrived, if it has left before the verdict
    next_leg: "LegState | None" = None  # what it began then
