"""What a place has to say to one sentence."""

from sightline.geometry import Point, Pose
from sightline.records import Finding, KeepOutReport, LegReport, Part, Photo


class Reply(Part):
    text: str
    understood: str = ""  # its legs and keep-outs, in plain English
    known: bool  # every leg is done, every keep-out kept, and any answer beyond doubt
    reason: str
    answer: Finding | None = None  # the best one, even if it is not known
    reply: str = ""  # the answer in words, as a robot would say it
    photos: tuple[Photo, ...] = ()
    legs: tuple[LegReport, ...] = ()
    keep_outs: tuple[KeepOutReport, ...] = ()
    start: Pose
    way_points: tuple[Point, ...] = ()  # from the start, for as far as a way was found
    age_s: float | None = None  # of the oldest sighting that it rests on. An annotation has none.
