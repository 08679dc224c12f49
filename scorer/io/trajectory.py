"""The driven path in anybody's bag: find the pose topic, and bring it into the map frame."""

import re

import numpy as np

from scorer.io.poses import ODOMETRY, PATH, TF, PoseSeries, PoseSource, read_paths, read_tracks
from sightline import topics
from sightline.bags.bag_reader import Bag
from sightline.errors import InputError
from sightline.formats.trajectory import Trajectory
from sightline.geometry import MAX_COORDINATE_M, Array
from sightline.spatial.transforms import CLOCK_RESET_S, TransformBuffer, TransformError

OWN_POSE = (topics.POSE, "/state_estimation")  # Sightline's, then the challenge robot's
NOT_THE_ROBOT = re.compile(r"goal|way_?point|initial_?pose|target|lookahead|carrot|dock|staging")
PLANNED = re.compile(
    r"(?i)plan(?!e|ar|t)|route|goal|way_?point|desired|reference|predict|smooth|^/sightline/"
)
LOCALISERS = ("amcl_pose", "pose")  # AMCL's and SLAM Toolbox's: the same path, but sparse
BASE_FRAMES = ("base_link", "base_footprint")
HELD_NOTE_S = 2.0
CHUNK = 4096

Tracks = dict[PoseSource, PoseSeries]


def read_bag_path(bag: Bag, topic: str | None = None, frame: str | None = None) -> Trajectory:
    """Times are the headers' stamps. `frame` is the scene's frame, if that is not `map`."""
    tracks = read_tracks(bag)
    try:
        key = _choose(bag, tracks, topic)
        notes = [f"The path is {key.topic}."]
        if bag.topics[key.topic] == PATH:
            notes.append("That is a nav_msgs/Path, which was taken to be driven, and not planned.")
        track = _in_order(_sound(tracks[key], notes))
        buffer, restarted = _transforms(bag, tracks, key.topic)
        goal = _map_frame(buffer, key.frame, frame, notes)
        if goal != key.frame:
            _check_clocks(buffer, goal, key, track, restarted, notes)
            _move(buffer, goal, key.frame, track)
            notes[0] = f"The path is {key.topic}, brought from {key.frame} into {goal}."
    except (ValueError, TransformError) as error:
        damage = "".join(f" ({problem})" for problem in bag.problems[-1:])
        raise InputError(f"{bag.path}: {error}{damage}") from None
    notes += [f"The bag is incomplete: {problem}." for problem in bag.problems]
    points, turns = track.values[:, :3], track.values[:, 3:]
    stamps = track.stamps if track.stamps.any() else None
    return Trajectory(points, stamps, turns, tuple(notes), incomplete=bool(bag.problems))


def _choose(bag: Bag, tracks: Tracks, topic: str | None) -> PoseSource:
    """Paths are read, and added to `tracks`, only if nothing else will do: they can be huge."""
    poses = [key for key in tracks if bag.topics[key.topic] != TF]
    links = [key for key in tracks if key not in poses and not key.topic.endswith("_static")]
    name, _, child = ("/" + (topic or "").lstrip("/")).partition(":")
    bases = [key for key in links if key.child.rpartition("/")[2] in BASE_FRAMES]
    if topic is None:
        choices = _likeliest(bag, tracks, poses) or bases
    elif child:
        choices = [key for key in links if (key.topic, key.child) == (name, child.lstrip("/"))]
    else:
        choices = [key for key in poses + bases if key.topic == name]
    if not choices:
        tracks |= (paths := read_paths(bag))
        driven = [key for key in paths if not PLANNED.search(key.topic)]
        choices = driven if topic is None else [key for key in paths if key.topic == name]
        if not choices:
            raise ValueError(_why_none(bag, tracks, topic, [*poses, *bases, *paths], links))
    if len({key.topic for key in choices}) > 1:
        raise ValueError(f"choose the robot's poses with --topic. {_listing(choices, tracks)}")
    if len(choices) > 1:
        frames = ", ".join(f"{key.child or 'a pose'} in {key.frame!r}" for key in choices)
        raise ValueError(f"{choices[0].topic} mixes frames: {frames}")
    return choices[0]


def _why_none(
    bag: Bag, tracks: Tracks, topic: str | None, some: list[PoseSource], links: list[PoseSource]
) -> str:
    frames = ", ".join(sorted({f"{key.topic}:{key.child}" for key in links})[:20])
    moving = f" --topic also takes a moving frame: {frames}" if frames else ""
    if topic is not None:
        return f"{topic} holds no poses. {_listing(some, tracks)}.{moving}"
    if some:
        cause = "the only poses are named like goals or plans; to score one, give it with --topic."
        return f"{cause} {_listing(some, tracks)}.{moving}"
    names = ", ".join(f"{name} ({bag.topics[name]})" for name in sorted(bag.topics)[:20]) or "none"
    return f"no topic holds the robot's poses; the topics are: {names}.{moving}"


def _likeliest(bag: Bag, tracks: Tracks, poses: list[PoseSource]) -> list[PoseSource]:
    for name in OWN_POSE:
        if own := [key for key in poses if key.topic.endswith(name)]:
            return own
    poses = [key for key in poses if not NOT_THE_ROBOT.search(key.topic.rpartition("/")[2])]
    odometry = [key for key in poses if bag.topics[key.topic] == ODOMETRY]
    localised = [key for key in poses if key.topic.rpartition("/")[2] in LOCALISERS]
    if len(odometry) != 1 or len(localised) != 1 or len(poses) != 2:
        return poses
    if not odometry[0].topic.startswith(localised[0].topic.rpartition("/")[0] + "/"):
        return poses  # two robots
    try:
        _transforms(bag, tracks, odometry[0].topic)[0].span(localised[0].frame, odometry[0].frame)
    except TransformError:
        return localised
    return odometry


def _listing(keys: list[PoseSource], tracks: Tracks) -> str:
    described = [
        f"{key.topic} (in {key.frame}, {_range(tracks[key].stamps)})" for key in sorted(keys)
    ]
    return f"The choices are: {'; '.join(described) or 'none'}"


def _range(stamps: Array) -> str:
    return f"{stamps.min():.1f} to {stamps.max():.1f} s"


def _sound(track: PoseSeries, notes: list[str]) -> PoseSeries:
    """Without the poses of a tracker that was lost. An unset orientation is no turn."""
    if not -MAX_COORDINATE_M <= track.values.min() <= track.values.max() <= MAX_COORDINATE_M:
        good = (np.abs(track.values) <= MAX_COORDINATE_M).all(axis=1)
        if not good.any():
            raise ValueError("none of the poses is finite")
        notes.append(f"{np.sum(~good)} poses were not finite, and were left out.")
        track = PoseSeries(track.stamps[good], track.values[good])
    turns = track.values[:, 3:]
    turns[np.einsum("ij,ij->i", turns, turns) < 1e-12, 3] = 1.0
    return track


def _restarts(stamps: Array) -> bool:
    return bool((np.diff(stamps) < -CLOCK_RESET_S).any())


def _in_order(track: PoseSeries) -> PoseSeries:
    """By stamp, unless the clock restarted: then only the recorded order says what came first."""
    if _restarts(track.stamps) or (np.diff(track.stamps) >= 0).all():
        return track
    order = np.argsort(track.stamps, kind="stable")
    return PoseSeries(track.stamps[order], track.values[order])


def _transforms(bag: Bag, tracks: Tracks, pose_topic: str) -> tuple[TransformBuffer, bool]:
    """The tree of the pose's own robot, and whether its clock restarted."""
    buffer, restarted = TransformBuffer(), False
    links = [key for key in tracks if bag.topics[key.topic] == TF]
    for key in sorted(links, key=lambda key: key.topic.count("/")):  # the nearest namespace wins
        if not pose_topic.startswith(key.topic.rpartition("/")[0] + "/"):
            continue
        stamps, values = tracks[key]
        if key.topic.endswith("_static"):
            newest = values[-1].tolist()
            buffer.add(key.frame, key.child, 0.0, newest[:3], newest[3:], static=True)
        else:
            buffer.load(key.frame, key.child, stamps, values)
            restarted = restarted or _restarts(stamps)
    return buffer, restarted


def _map_frame(buffer: TransformBuffer, own: str, asked: str | None, notes: list[str]) -> str:
    if asked is not None:
        return asked.lstrip("/")
    if own.rpartition("/")[2] in ("map", ""):
        return own
    maps = [frame for frame in buffer.frames if frame.rpartition("/")[2] == "map"]
    if not maps:
        notes.append(f"The bag has no map frame, so {own} is taken as the scene's frame.")
        return own
    if len(maps) == 1:
        return maps[0]
    nearest = own.rpartition("/")[0] + "/map"
    if nearest in maps and "map" not in maps:
        return nearest
    raise ValueError(f"choose the scene's frame with --frame. The choices are: {', '.join(maps)}")


def _check_clocks(
    buffer: TransformBuffer,
    goal: str,
    key: PoseSource,
    track: PoseSeries,
    restarted: bool,
    notes: list[str],
) -> None:
    first, last = buffer.span(goal, key.frame)
    if np.isinf(last):
        return
    if restarted:
        raise ValueError("the clock restarts within the bag, so transforms cannot be matched")
    if first > track.stamps.max() + HELD_NOTE_S or last < track.stamps.min() - HELD_NOTE_S:
        raise ValueError(
            f"{key.topic} is stamped {_range(track.stamps)}, and the transform from {key.frame} to "
            f"{goal} {_range(np.array([first, last]))}: they are on different clocks"
        )
    held = max(first - track.stamps.min(), 0) + max(track.stamps.max() - last, 0)
    if held > HELD_NOTE_S:
        notes.append(f"For {held:.0f} s there was no transform to {goal}; the nearest was used.")


def _move(buffer: TransformBuffer, goal: str, frame: str, track: PoseSeries) -> None:
    """In place, and a piece at a time, so that a long bag needs no more memory."""
    for start in range(0, len(track.values), CHUNK):
        part = slice(start, start + CHUNK)
        track.values[part] = buffer.move(track.values[part], goal, frame, track.stamps[part])
