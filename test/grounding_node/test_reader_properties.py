"""Whatever a camera, a server or a file gives, its reader gives a sound result or refuses."""

import contextlib
import io
import json
import math

import cv2
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from support.camera_messages import Message, compressed, image, info, rvl
from support.forms import STEERING, STEERING_FORM
from support.properties import EDITS, altered, attempt, examples, mangled, refused_or
from support.recorded import small_view
from support.tours import write_tour

from grounding_node.camera.images import decode_color, decode_depth
from grounding_node.camera.lens import read_lens
from grounding_node.image_sources.photo import read_depth, read_photo
from grounding_node.image_sources.still import Optics
from grounding_node.image_sources.tour import Tour
from grounding_node.vlm.completion import read_failure, read_success
from grounding_node.vlm.crops import read_verdicts
from grounding_node.vlm.find_json import ReplyError
from grounding_node.vlm.sentence import read_parse
from sightline.records import Crop, ModelReply, ParseRequest
from sightline.settings.camera import CameraSettings
from sightline.views import Pinhole

quick = examples(60)
COLOUR = np.random.default_rng(0).integers(0, 256, (16, 16, 3), np.uint8)
DEPTH = COLOUR[..., 0].astype(np.uint16) // 64 * 900
RVL = "16UC1; compressedDepth rvl"
MESSAGES = [
    Message(format=RVL, data=rvl(DEPTH)),
    Message(format="32FC1; compressedDepth rvl", data=rvl(DEPTH)),
    compressed(DEPTH, "16UC1; compressedDepth png", prefix=bytes(12)),
    compressed(DEPTH, "32FC1; compressedDepth png", prefix=bytes(12)),
    compressed(COLOUR, "bgr8; jpeg compressed bgr8", ".jpg"),
    compressed(COLOUR, "rgb8; tiff compressed rgb8", ".tiff"),
]
ENCODINGS = "rgb8 bgra16 mono8 bayer_rggb8 yuv422 uyvy nv12 nv21 8UC3 16UC1 32FC1 64FC1"
SIZES = st.integers(0, 20) | st.sampled_from([2**16, 2**32 - 1])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("mangled")


def assert_decodes_soundly(message):
    if (depth := refused_or(decode_depth, message)) is not None:
        assert depth.ndim == 2 and np.isfinite(depth).all() and (depth >= 0).all()
    if (colour := refused_or(decode_color, message)) is not None:
        assert (colour.dtype, colour.shape[2:]) == (np.uint8, (3,))


@quick
@given(arrays(np.uint16, array_shapes(min_dims=2, max_dims=2, max_side=12)))
def test_any_depth_comes_back_from_rvl(depth):
    metres = decode_depth(Message(format=RVL, data=rvl(depth)))
    assert np.array_equal(np.rint(metres * 1000), depth)


@quick
@given(st.sampled_from(MESSAGES), EDITS)
def test_compressed_images(message, edits):
    assert_decodes_soundly(Message(format=message.format, data=mangled(message.data, edits)))


@quick
@example("64FC1", 1, 4, 48, [])  # too large for 32 bits
@given(st.sampled_from(ENCODINGS.split()), SIZES, SIZES, SIZES | st.just(48), EDITS)
def test_raw_images(encoding, width, height, step, edits):
    message = image(COLOUR, encoding)
    vars(message).update(width=width, height=height, step=step, data=mangled(message.data, edits))
    assert_decodes_soundly(message)


@quick
@given(
    model=st.sampled_from(["plumb_bob", "rational_polynomial", "equidistant", ""]),
    d=st.lists(st.floats(), max_size=9),
    focal=st.floats(),
    binning=SIZES,
    rectified=st.booleans(),
)
def test_calibrations(model, d, focal, binning, rectified):
    sent = info(focal, distortion_model=model, d=d, binning_x=binning, binning_y=binning)
    if lens := refused_or(read_lens, sent, 640, 480, rectified):
        assert lens.pinhole.fx > 0 and all(map(math.isfinite, (*lens.pinhole, *lens.distortion)))


@quick
@given(st.sampled_from([".png", ".jpg", ".tiff", ".webp", ".bmp"]), EDITS)
def test_photos(folder, suffix, edits):
    data = mangled(cv2.imencode(suffix, COLOUR)[1].tobytes(), edits)
    file = folder / f"photo{suffix}"
    if still := attempt(lambda f: read_photo(f, None, Optics(), CameraSettings()), file, data):
        assert cv2.imdecode(np.frombuffer(still.view.picture, np.uint8), 1) is not None


@quick
@given(st.sampled_from([".png", ".tiff", ".npy"]), EDITS)
def test_depth_files(folder, suffix, edits):
    np.save(array := io.BytesIO(), DEPTH / 1000)
    data = array.getvalue() if suffix == ".npy" else cv2.imencode(suffix, DEPTH)[1].tobytes()
    file = folder / f"depth{suffix}"
    depth = attempt(lambda f: read_depth(f, CameraSettings()), file, mangled(data, edits))
    assert depth is None or (depth.dtype, depth.ndim) == (np.uint16, 2)


@pytest.fixture(scope="module")
def tour(folder):
    view = small_view()
    vars(view).update(picture=cv2.imencode(".png", COLOUR)[1].tobytes(), depth_mm=DEPTH)
    vars(view).update(camera=Pinhole(16, 16, 8.0, 8.0, 7.5, 7.5))
    made = write_tour(folder / "tour", [view, view])
    return made, json.loads((made / "tour.json").read_text()), (made / "poses.txt").read_bytes()


@quick
@given(data=st.data(), edits=EDITS)
def test_tours(tour, data, edits):
    made, about, poses = tour
    (made / "tour.json").write_text(json.dumps(data.draw(st.just(about) | altered(about))))
    (made / "poses.txt").write_bytes(mangled(poses, edits))
    if read := refused_or(Tour, made, CameraSettings(), naming=str(made)):
        assert len(read.times) == 2 and np.isfinite(read.times).all()


KEY = "sk-0123456789abcdef"
BODIES = [
    {
        "model": "m",
        "choices": [{"finish_reason": "stop", "message": {"content": KEY, "refusal": None}}],
        "usage": {"prompt_tokens": 10, "completion_tokens": 2},
    },
    {"choices": [{"message": {"content": [{"type": "text", "text": "{}"}]}}]},
    {"error": {"code": 429, "message": f"{KEY}: try in 2s", "details": [{"retryDelay": "2s"}]}},
]


@quick
@given(
    body=st.sampled_from(BODIES).flatmap(altered),
    status=st.integers(300, 599) | st.sampled_from([400, 429]),
    wait=st.text(max_size=6) | st.sampled_from(["nan", "inf", "-1", "1e999"]),
)
def test_what_a_server_sends_is_read_without_its_key(body, status, wait):
    sent = json.dumps(body).encode()
    failure = read_failure(status, sent, {"retry-after": wait}, KEY)
    assert failure.error and KEY not in f"{failure} {read_success(sent, KEY)}"


@quick
@given(altered({"crops": [{"crop_index": 1, "what": "a chair", "fits": True, "score": 0.5}]}))
def test_verdicts_on_crops(reply):
    crop = Crop(name="chair", noun="chair", image_index=0, box=(0, 0, 4, 4))
    with contextlib.suppress(ReplyError):
        (verdict,) = read_verdicts(json.dumps(reply), [crop])
        assert verdict.name == "chair" and 0 <= (verdict.score or 0) <= 1


@quick
@given(st.text() | altered(STEERING_FORM).map(json.dumps))
def test_a_reading_is_either_read_or_refused(text):
    request = ParseRequest(id="p", text=STEERING, problem="no verb")
    result = read_parse(request, ModelReply(request_id="p", model="m", text=text))
    assert bool(result.error) != bool(result.instruction)
