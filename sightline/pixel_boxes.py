"""Boxes in a picture: left, top, right and bottom, in pixels."""

PixelBox = tuple[float, float, float, float]


def area(box: PixelBox) -> float:
    return max(box[2] - box[0], 0.0) * max(box[3] - box[1], 0.0)


def shared_area(a: PixelBox, b: PixelBox) -> float:
    return area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))


def overlap(a: PixelBox, b: PixelBox) -> float:
    """Intersection over union."""
    shared = shared_area(a, b)
    return shared / (area(a) + area(b) - shared) if shared else 0.0
