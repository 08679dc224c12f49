"""Listens to a live robot for a few seconds, and says what stands in Sightline's way."""

from collections.abc import Callable, Iterator

from rclpy.utilities import get_rmw_implementation_identifier

from grounding_node.checks.body_checks import check_body_in_scan, check_body_in_view
from grounding_node.checks.camera_checks import Finding, check_camera, check_pictures
from grounding_node.checks.robot_checks import (
    check_frames,
    check_map,
    check_pose,
    check_scanner,
    check_stamps,
)
from sightline.ros.operator import Client
from sightline.settings import Settings
from sightline.spatial.sensor_events import frame_of
from sightline.views import View
from sightline_cli.ros.base_checks import check_nav2, check_way_points
from sightline_cli.ros.other_camera import with_other_camera
from sightline_cli.ros.rehearsal import Rehearsal

_PICTURES = ("camera.color_topic", "camera.depth_topic", "camera.panorama_topic")


def check_robot(
    client: Client,
    settings: Settings,
    listen_s: float,
    on_views: Callable[[list[View]], object],
) -> Iterator[Finding]:
    names, domain = settings.graph, client.node.context.get_domain_id()
    yield Finding("middleware", True, f"{get_rmw_implementation_identifier()}, in domain {domain}")
    rehearsal = Rehearsal(client, settings)
    rehearsal.listen(listen_s)
    findings = _check_streams(client, rehearsal, settings)
    yield from findings
    if settings.robot.kind == "rgbd":
        findings += (camera := _check_camera(rehearsal, settings))
        yield from camera
    if all(finding.ok for finding in findings):
        yield rehearsal.take_views()
        if rehearsal.views:
            yield check_pictures(rehearsal.views)
            yield from check_body_in_view(rehearsal.views[0], settings.robot)
        on_views(rehearsal.views)
    if settings.robot.kind == "panorama":
        yield from check_way_points(client, names)
        return
    yield from _check_surroundings(rehearsal, settings)
    yield from check_nav2(client, settings)


def _check_streams(client: Client, rehearsal: Rehearsal, settings: Settings) -> list[Finding]:
    topics, names = rehearsal.topics, settings.graph
    findings = [watched.judge(client.node, names.stale_s) for watched in topics.values()]
    if settings.robot.kind == "rgbd":
        findings = with_other_camera(client, topics, findings, settings.camera)
    pose = check_pose(rehearsal.feed.transforms, names, rehearsal.clocks)
    findings.append(pose)
    for name, watched in topics.items():
        if pose.ok and name in _PICTURES and watched.stamps:
            findings += check_stamps(watched.topic, watched.stamps, rehearsal.now(), names.stale_s)
    return findings


def _check_camera(rehearsal: Rehearsal, settings: Settings) -> list[Finding]:
    roles = ("color", "depth", "info", "depth_info")
    color, depth, info, depth_info = (rehearsal.topics[f"camera.{r}_topic"].newest for r in roles)
    if not (color and depth and info):
        return []
    transforms, base = rehearsal.feed.transforms, settings.graph.base_frame
    return check_camera(settings.camera, color, depth, info, depth_info, transforms, base)


def _check_surroundings(rehearsal: Rehearsal, settings: Settings) -> Iterator[Finding]:
    transforms, names = rehearsal.feed.transforms, settings.graph
    newest = {name: one.newest for name, one in rehearsal.topics.items() if one.arrivals}
    frames = [names.base_frame, *map(frame_of, newest.values())]
    yield from check_frames(transforms, names.map_frame, frames)
    if scan := newest.get("graph.scan_topic"):
        yield (scanner := check_scanner(scan, transforms, names))
        if scanner.ok:
            mount = transforms.lookup(names.base_frame, frame_of(scan))
            yield from check_body_in_scan(scan, mount, settings.robot)
        posed = check_pose(transforms, names, rehearsal.clocks).ok
        if scanner.ok and posed and not rehearsal.swept:
            detail = "no scan has a pose at its stamp, so only depth would find obstacles"
            yield Finding("stamps", False, detail, "have its driver stamp by the robot's clock")
    if grid := newest.get("graph.map_topic"):
        yield check_map(grid, transforms, names)
