"""Moves what a mission has placed by its own pose, when localisation corrects that pose.

What was given in the map frame stays: the stored place, names, no-go zones and the robot's own map.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from agent_node.belief.leg import LegState
from agent_node.mapping.correction import PictureId, PoseCorrection
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.bearings import Bearing
from agent_node.planning.keep_outs import KeepOut
from agent_node.reference_resolution.moves import Course
from sightline.place import Arrival
from sightline.records import Detection, Grounding, LegReport, Sighting
from sightline.spatial.rigid import Rigid

Placed = TypeVar("Placed", LegReport, Arrival)


def carry_leg(state: LegState, correction: PoseCorrection) -> None:
    state.trail[:] = correction.spots(state.trail)
    state.course = state.course and carried_course(state.course, correction)
    state.way = state.way and carried_box(state.way, correction)
    state.closer = state.closer and carried_box(state.closer, correction)
    state.totals = [total._replace(origin=correction.spot(total.origin)) for total in state.totals]
    state.went_on_from = state.went_on_from and correction.pose(state.went_on_from)


def carried_course(course: Course, correction: PoseCorrection) -> Course:
    return replace(
        course,
        start=correction.pose(course.start),
        leg=correction.pose(course.leg),
        previous=course.previous and correction.pose(course.previous),
    )


def carried_box(box: Detection, correction: PoseCorrection) -> Detection:
    return correction.near(box.origin).detection(box)


def carried_bearing(ray: Bearing, correction: PoseCorrection) -> Bearing:
    view = ray.frame.view
    move = correction.of_picture((view.look, view.image_index))
    return Bearing(move.detection(ray.box), DepthFrame(move.view(view)))


def carried_lead(lead: Sighting, correction: PoseCorrection) -> Sighting:
    box = lead.detection and carried_box(lead.detection, correction)
    return lead.model_copy(update={"detection": box})


def carried_result(result: Placed, correction: PoseCorrection) -> Placed:
    if (at := result.position) is None:
        return result
    return result.model_copy(update={"position": correction.near(at[:2]).point3(at)})


def carried_zone(zone: KeepOut, correction: PoseCorrection) -> KeepOut:
    """Call before its things have moved. A room's zone is drawn again at the next step."""
    if zone.things:
        return zone.moved(correction.of_picture(zone.things[0].best.picture))
    middle = zone.core.centroid
    return zone if zone.redrawn else zone.moved(correction.near((middle.x, middle.y)))


def brought_up_to_date(
    answer: Grounding, frames: Sequence[DepthFrame], owed: Mapping[PictureId, Rigid]
) -> tuple[Grounding, Sequence[DepthFrame]]:
    """For pictures that were with the model during a correction. `owed` has the move of each."""
    views = [frame.view for frame in frames]
    moves = {view.image_index: owed.get((view.look, view.image_index)) for view in views}
    if not any(moves.values()):
        return answer, frames

    def moved(part: object) -> object:
        if isinstance(part, Detection) and (move := moves.get(part.image_index)):
            return move.detection(part)
        if isinstance(part, Sighting):
            return part.model_copy(update={"detection": moved(part.detection)})
        return tuple(map(moved, part)) if isinstance(part, tuple) else part

    answer = answer.model_copy(update={name: moved(part) for name, part in answer})
    return answer, [DepthFrame((moves[v.image_index] or Rigid()).view(v)) for v in views]
