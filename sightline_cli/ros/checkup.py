"""Listens to a live robot for a few seconds, and says what stands in Sightline's way."""

import time
from collections.abc import Iterator

from rosgraph_msgs.msg import Clock

from grounding_node.checks.camera_checks import Finding, check_camera
from grounding_node.ros.sensors import follow_transforms
from sightline.errors import InputError
from sightline.ros.operator import Client
from sightline.settings import Settings
from sightline.spatial.sensor_events import frame_of
from sightline.spatial.transforms import TransformBuffer, TransformError
from sightline_cli.ros.base_checks import check_nav2, check_way_points
from sightline_cli.ros.topic_checks import Watched, needed_topics

DISCOVERY_S = 2.0


def check_robot(client: Client, settings: Settings, listen_s: float) -> Iterator[Finding]:
    topics, names = needed_topics(settings), settings.graph
    clock, started = Watched("", "/clock", Clock), time.monotonic()
    try:
        for watched in (*topics.values(), clock):
            watched.subscribe(client.node)
        transforms = follow_transforms(client.node, settings)
    except Exception as error:  # rclpy has several kinds, with no base of their own
        raise InputError(f"cannot subscribe: {' '.join(str(error).split())}") from None

    def heard(watched: Watched) -> bool:
        discovered = time.monotonic() - started > DISCOVERY_S
        absent = discovered and not client.node.count_publishers(watched.topic)
        return bool(watched.heard_enough or (watched.without and absent))

    client.wait(lambda: all(map(heard, topics.values())) and transforms.frames, listen_s)
    yield from (watched.judge(client.node, names.stale_s) for watched in topics.values())
    yield _check_pose(transforms, settings, clock)
    if settings.robot.kind == "panorama":
        yield from check_way_points(client, names)
        return
    shot = [topics[f"camera.{name}_topic"].newest for name in ("color", "depth", "info")]
    if all(shot):
        depth_info = topics["camera.depth_info_topic"].newest
        color, depth, info = shot
        yield from check_camera(
            settings.camera, color, depth, info, depth_info, transforms, names.base_frame
        )
    if (scans := topics.get("graph.scan_topic")) and (scan := scans.newest):
        try:
            transforms.span(names.base_frame, frame_of(scan))
        except TransformError as error:
            yield Finding("scanner's frame", False, str(error), "publish the scanner's mount")
    yield from check_nav2(client, names)


def _check_pose(transforms: TransformBuffer, settings: Settings, clock: Watched) -> Finding:
    names = settings.graph
    try:
        stamp = transforms.span(names.map_frame, names.base_frame)[1]
    except TransformError as error:
        fix = (
            "start localisation or SLAM and give it an initial pose; "
            "check graph.map_frame, graph.base_frame and graph.tf_topic"
        )
        return Finding("pose", False, str(error), fix)
    detail = f"{names.base_frame} is known in {names.map_frame}"
    if abs(time.time() - stamp) <= names.stale_s:
        return Finding("pose", True, detail)
    simulated = clock.newest and clock.newest.clock.sec + clock.newest.clock.nanosec * 1e-9
    if simulated is not None and abs(simulated - stamp) <= names.stale_s:
        return Finding("pose", True, f"{detail}, on /clock", "launch with use_sim_time:=true")
    detail = f"the newest is stamped {time.time() - stamp:.1f} s before this machine's clock"
    return Finding("pose", False, detail, "check localisation, and synchronise the clocks (chrony)")
