"""Takes a photo for people, and asks the model any question about it."""

from collections.abc import Sequence

import numpy as np

from agent_node.execution.look import take_pictures
from agent_node.execution.model_queries import Asker
from agent_node.execution.robot_interface import Activity, RobotInterface
from agent_node.execution.turn import turn
from agent_node.mapping.depth_frame import DepthFrame
from agent_node.objects.photos import photo_of
from agent_node.planning.fit import turns_on_the_spot
from agent_node.planning.framing import points_in
from agent_node.policy.actions import Look
from agent_node.policy.photograph import Photograph, Snapshot
from sightline.geometry import Array, wrap
from sightline.pixel_boxes import PixelBox
from sightline.records import PhotoQuery
from sightline.views import View

_AIMED_RAD = 0.08
_SETTLE_S = 0.3  # so that the picture is not blurred
_HIDDEN_M = 0.3  # in front of the thing's nearest point


def take_photo(robot: RobotInterface, asker: Asker, action: Photograph) -> Activity[Snapshot]:
    frames = yield from _frames(robot, action.heading)
    views, shown, box = [frame.view for frame in frames], 1.0, None
    if action.things:
        points = points_in(action.things[0].survivor)
        shown, box = _share_shown(frames[0], points), _box_round(views[0], points)
    judgement = None
    if action.question:
        pictures = tuple(view.image_index for view in views)
        query = PhotoQuery(question=action.question, about=action.of, pictures=pictures, box=box)
        judgement = yield from asker.to_judge(query)
    robot.new_look()
    photos = tuple(photo_of(view, action.of, action.position) for view in views)
    return Snapshot(photos, robot.pose.xy, shown, judgement)


def _frames(robot: RobotInterface, heading: float | None) -> Activity[Sequence[DepthFrame]]:
    """Of a panorama, the one view that is nearest to the heading."""
    assert robot.camera is not None
    yield from robot.wait(_SETTLE_S)
    robot.new_look()
    if heading is None:
        yield from take_pictures(robot, Look.all_round(""))
        return robot.frames
    angle = wrap(heading - robot.camera.offset - robot.pose.yaw)
    if abs(angle) > _AIMED_RAD and turns_on_the_spot(robot.settings.robot):
        yield from turn(robot, angle)
    yield from robot.picture()
    return [min(robot.frames, key=lambda frame: abs(wrap(frame.view.heading - heading)))]


def _share_shown(frame: DepthFrame, points: Array) -> float:
    """A point with no depth counts, as glass gives none."""
    depths = frame.view.to_pixels(points)[:, 2]
    hidden = frame.room_behind(points) < depths.min() - depths - _HIDDEN_M
    return float(1 - hidden.mean())


def _box_round(view: View, points: Array) -> PixelBox:
    pixels = np.clip(view.to_pixels(points)[:, :2], 0, view.camera[:2]).round()
    return (*pixels.min(axis=0).tolist(), *pixels.max(axis=0).tolist())
