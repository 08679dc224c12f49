"""A mission's records as the messages of `sightline_msgs`."""

import array
import math
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from sensor_msgs.msg import CompressedImage
from sightline_msgs.action import FollowInstruction
from sightline_msgs.msg import Answer, KeepOut, Leg
from sightline_msgs.msg import Photo as PhotoMessage

from sightline.records import Counted, Finding, LegReport, Photo, Status, Step, Told, YesOrNo
from sightline.runtime.receipt import Receipt

Result = FollowInstruction.Result

_ERROR_CODES = {
    "completed": Result.NONE,
    "gave_up": Result.GAVE_UP,
    "timed_out": Result.TIMED_OUT,
    "cancelled": Result.CANCELLED,
    "failed": Result.FAILED,
}


def feedback_message(status: Status, step: Step | None) -> Any:
    feedback = FollowInstruction.Feedback(
        mission=status.mission, state=status.state, state_reason=status.reason
    )
    if step and status.legs:
        feedback.leg, feedback.step = step.leg, step.number
        feedback.action, feedback.reason = step.action, step.reason
        feedback.leg_text = status.legs[step.leg - 1].text
    return feedback


def result_message(status: Status, frame: str, receipt: Receipt, require_done: bool) -> Any:
    outcome = status.outcome or "failed"
    code = _ERROR_CODES[outcome]
    if receipt.state == "refused" and not receipt.dropped:
        code = Result.NOT_UNDERSTOOD
    elif require_done and not (code or status.success):
        code = Result.NOT_DONE
    return Result(
        error_code=code,
        error_msg=status.account if code else "",
        success=status.success,
        mission=status.mission,
        outcome=outcome,
        reason=status.reason,
        all_done=status.all_done,
        legs=[_leg(leg) for leg in status.legs],
        keep_outs=[
            KeepOut(**keep_out.model_dump(exclude={"no_go"})) for keep_out in status.keep_outs
        ],
        answer=_answer(status.answer),
        frame_id=frame,
        run_folder=receipt.run_dir,
        reply=status.reply,
        age_s=_or_nan(status.age_s),
        photos=[_photo(photo) for photo in status.photos],
    )


def _leg(leg: LegReport) -> Any:
    x, y, z = leg.position or (0.0, 0.0, 0.0)
    return Leg(
        **leg.model_dump(include={"kind", "text", "state", "reason"}),
        has_position=leg.position is not None,
        position=Point(x=x, y=y, z=z),
        confidence=_or_nan(leg.confidence),
    )


def _photo(photo: Photo) -> Any:
    x, y, z = photo.position or (0.0, 0.0, 0.0)
    return PhotoMessage(
        **photo.model_dump(include={"of", "leg", "file"}),
        has_position=photo.position is not None,
        position=Point(x=x, y=y, z=z),
        age_s=_or_nan(photo.age_s),
        image=CompressedImage(format="jpeg", data=array.array("B", photo.data)),
    )


def _or_nan(value: float | None) -> float:
    return math.nan if value is None else value


def _answer(answer: Finding | None) -> Any:
    if answer is None:
        return Answer()
    if isinstance(answer, Counted):
        return Answer(kind=Answer.COUNT, count=answer.count)
    if isinstance(answer, YesOrNo):
        return Answer(kind=Answer.YES_OR_NO, yes=answer.yes)
    if isinstance(answer, Told):
        return Answer(kind=Answer.TEXT, text=answer.text)
    box = answer.object
    turn = Quaternion(z=math.sin(box.heading / 2), w=math.cos(box.heading / 2))
    pose = Pose(position=Point(**dict(zip("xyz", box.centre, strict=True))), orientation=turn)
    return Answer(
        kind=Answer.OBJECT, pose=pose, size=Vector3(**dict(zip("xyz", box.size, strict=True)))
    )
