"""Finds the camera that a robot does publish, when the settings name another."""

from collections.abc import Mapping
from functools import partial

from sensor_msgs.msg import CameraInfo

from grounding_node.camera.buffers import Held
from grounding_node.camera.images import is_compressed
from grounding_node.checks.camera_checks import Finding
from grounding_node.image_sources.camera_topics import (
    IMAGES,
    INFO,
    Topic,
    TopicNames,
    camera_settings,
    find_camera,
)
from grounding_node.ros.sensors import hold, image_type
from sightline.errors import InputError
from sightline.ros.operator import Client
from sightline.settings.camera import CameraSettings
from sightline_cli.ros.topic_checks import Watched, published

_SAMPLE_S = 4.0
_PICTURES = ("camera.color_topic", "camera.depth_topic")


def with_other_camera(
    client: Client, topics: Mapping[str, Watched], findings: list[Finding], settings: CameraSettings
) -> list[Finding]:
    """The topics' findings, with fixes that together name one camera's streams."""
    failed = {one.name for one in findings if not one.ok and one.name.startswith("camera.")}
    absent = {name for name in failed if not topics[name].arrivals}
    if not absent:
        return findings
    kept = TopicNames(*(None if name in absent else topics[name].topic for name in _PICTURES))
    try:
        found = camera_settings(find_camera(_sample(client), kept))
    except InputError:  # there are no colour images at all
        found = dict.fromkeys(failed, "")
    changes = {
        name: topic
        for name, topic in found.items()
        if topic != topics[name].topic and (topic or settings.depth_info_topic or name in absent)
    }
    whole = all(found.get(name) for name in (*_PICTURES, "camera.info_topic"))
    findings = [
        one._replace(fix=_fix(one.name, changes[one.name], whole))
        if one.name in absent & set(changes) and one.fix.startswith("set ")
        else one
        for one in findings
    ]
    if not (whole and changes):
        return findings
    rectified = "rect" in found["camera.color_topic"]
    if "camera.color_topic" in changes and rectified != settings.color_rectified:
        changes["camera.color_rectified"] = str(rectified).lower()
    flags = " ".join(f"--set {name}={value}" for name, value in changes.items())
    detail = "a camera publishes on other topics; once these pass, put them in a settings file"
    return [*findings, Finding("camera", True, detail, flags)]


def _fix(setting: str, topic: str, whole: bool) -> str:
    if topic:
        return f"set {setting} to {'one of ' * (setting in _PICTURES)}{topic}"
    if whole:
        return f"leave {setting} empty, as the depth has no CameraInfo of its own"
    return f"turn that stream on in the driver, and check {setting} and the namespace"


def _sample(client: Client) -> list[Topic]:
    """One message of each topic of images or calibration: a name alone does not say what it is."""
    node = client.node
    kinds = {name: kind for kind in (*IMAGES, INFO) for name in published(node, kind)}
    # A driver compresses only while someone listens, and may fail to on a topic of depth.
    twins = [name for name in kinds if is_compressed(name) and name.rpartition("/")[0] in kinds]
    firsts: dict[str, Held] = {}
    holds = {
        name: hold(
            node,
            CameraInfo if kind == INFO else image_type(name),
            name,
            partial(firsts.setdefault, name),
            reliable=True,
        )
        for name, kind in kinds.items()
        if name not in twins and is_compressed(name) == kind.endswith("CompressedImage")
    }
    client.wait(lambda: len(firsts) == len(holds), _SAMPLE_S)
    for subscription in holds.values():
        subscription.close()
    return [Topic(name, kinds[name], held.load()) for name, held in sorted(firsts.items())]
