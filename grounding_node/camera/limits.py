"""The limit on a picture's size, checked before any memory is spent on it."""

from grounding_node.camera.faults import CameraFault

MAX_SIDE_PX = 16_384
MAX_PIXELS = 50_000_000


def check_size(width: int, height: int) -> None:
    if width <= 0 or height <= 0:
        raise CameraFault(f"the camera sent an empty image, {width}x{height}", "check its driver")
    if max(width, height) > MAX_SIDE_PX or width * height > MAX_PIXELS:
        raise CameraFault(
            f"a {width}x{height} image is over the limit of {MAX_PIXELS // 10**6} megapixels and "
            f"{MAX_SIDE_PX} pixels a side",
            "lower the camera's resolution",
        )
