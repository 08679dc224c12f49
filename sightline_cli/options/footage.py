"""What the commands that read footage share: their options, and opening the detector."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Annotated

import typer

from grounding_node.detectors import Detector, open_detector
from grounding_node.image_sources.camera_topics import TopicNames
from grounding_node.image_sources.still import Optics
from sightline.errors import InputError
from sightline.settings.model import ModelSettings

ColorTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="A bag's colour.")]
DepthTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="A bag's depth.")]
InfoTopic = Annotated[str | None, typer.Option(metavar="TOPIC", help="The colour's CameraInfo.")]
Fov = Annotated[float | None, typer.Option(metavar="DEGREES", help="The horizontal field of view.")]
Intrinsics = Annotated[str | None, typer.Option(metavar="FX,FY,CX,CY", help="The lens, in pixels.")]


@dataclass(frozen=True)
class CameraOptions:
    color_topic: ColorTopic = None
    depth_topic: DepthTopic = None
    info_topic: InfoTopic = None
    fov: Fov = None
    intrinsics: Intrinsics = None

    @property
    def topics(self) -> TopicNames:
        return TopicNames(self.color_topic, self.depth_topic, self.info_topic)

    @property
    def optics(self) -> Optics:
        return Optics(self.fov, self.intrinsics)


@contextmanager
def usable_detector(model: ModelSettings) -> Iterator[Detector]:
    with closing(open_detector(model)) as detector:
        if detector.problem:
            other = ". Or try --model-profile local." if model.backend == "chat" else ""
            raise InputError(detector.problem + other)
        yield detector
