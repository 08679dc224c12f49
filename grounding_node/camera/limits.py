"""The limit on a picture's size, checked before any memory is spent on it."""

from grounding_node.camera.faults import CameraFault
from sightline.formats.images import LIMIT, is_too_large


def check_size(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise CameraFault(f"the camera sent an empty image, {width}x{height}", "check its driver")
    if is_too_large(width, height):
        raise CameraFault(
            f"a {width}x{height} image is over {LIMIT}", "lower the camera's resolution"
        )
