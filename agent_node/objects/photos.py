"""Makes a view into a photo for people, small enough to travel in a status."""

import base64

import cv2

from sightline.errors import SightlineError
from sightline.findings import Photo
from sightline.formats.images import decode_image
from sightline.geometry import Point3
from sightline.views import View

_SIDE_PX, _JPEG_QUALITY = 1280, 85  # the bag has the picture as the camera gave it


def photo_of(view: View, of: str, position: Point3 | None = None) -> Photo:
    if (picture := decode_image(view.picture)) is None:
        raise SightlineError("the camera's picture is damaged")
    if (scale := _SIDE_PX / max(picture.shape)) < 1:
        picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpeg", picture, (cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY))[1]
    text = base64.b64encode(jpeg.tobytes()).decode()
    return Photo(of=of, position=position, taken_from=view.base, jpeg=text)
