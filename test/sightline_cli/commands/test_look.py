import json
import math
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import Image
from support.depth_scenes import off_footprint, shoot, wall_at
from support.foreign_bags import cut, header, new, text, tf, write_bag, write_ros1
from support.model_server import ModelServer, answers, refuses_key, says

from sightline.bags.cdr import compress_depth
from sightline_cli.main import main

BIN = (3.0, 3.4, 0.3, 0.7, 0, 0.6)
VIEW, BOX = shoot([BIN], [wall_at(5)])
BOX = [int(edge) for edge in BOX]
PICTURE = np.full((240, 320, 3), (200, 120, 40), np.uint8)
REPLY = {"here": "", "candidates": [{"name": "bin", "image_index": 0, "box_2d": BOX}]}
PIXELS = ["--set", "model.box_order=xyxy", "--set", "model.box_scale=pixels"]
EXAMPLE = Path(__file__).parents[3] / "bags" / "example"


@pytest.fixture
def look(capsys, tmp_path, monkeypatch):
    """Runs the command, and gives its status, its pictures and what it put on stderr."""
    monkeypatch.chdir(tmp_path)

    def run(source, *options, phrase="the bin", reply=None, as_json=True):
        with ModelServer(reply or says(REPLY)) as server:
            model = ["--base-url", server.base_url, "--model", "m", *PIXELS]
            status = main(["look", str(source), phrase, *model, *options, *["--json"] * as_json])
        told, run.requests = capsys.readouterr(), server.requests
        return (
            status,
            json.loads(told.out)["pictures"] if as_json and told.out else told.out,
            told.err,
        )

    cv2.imwrite("room.jpg", PICTURE)
    cv2.imwrite("depth.png", VIEW.depth_mm)
    return run


def test_a_photo_gets_its_boxes_drawn_and_printed(look):
    phrase = "the bin near the red door"
    status, told, _ = look("room.jpg", "--out", "o.png", phrase=phrase, as_json=False)
    assert (
        status == 0 and "no depth" in told and "]  bin\n" in told and "not seen: red door" in told
    )
    assert tuple(cv2.imread("o.png")[BOX[3] - 1, BOX[0] + 5]) == (0, 159, 230)


@pytest.mark.parametrize(
    "phrase", ["bins, door", "Find the bin by the door", "Go to the bin, then stop at the door."]
)
def test_every_noun_is_asked_about(look, phrase):
    look("room.jpg", phrase=phrase)
    asked = json.dumps(look.requests[0]["messages"][1:]).replace("\\", "")
    assert '"name": "bin"' in asked and '"name": "door"' in asked


@pytest.mark.parametrize("lens", [["--fov", "90"], ["--intrinsics", "160,160,159.5,119.5"]])
@pytest.mark.parametrize("depth", ["depth.png", "depth.npy"])
def test_with_depth_a_photos_boxes_are_placed_from_the_camera(look, lens, depth):
    np.save("depth.npy", VIEW.depth_mm[::2, ::2] / 1000)
    _, (picture,), _ = look("room.jpg", "--depth", depth, *lens)
    position = picture["boxes"][0]["position"]
    assert picture["frame"] == "camera" and off_footprint(position, BIN) < 0.05
    assert position[2] == pytest.approx(0.3 - 0.85, abs=0.08)


@pytest.mark.parametrize(
    ("name", "mode"),
    [("a.png", "RGBA"), ("a.png", "I;16"), ("a.gif", "P"), ("a.webp", "L"), ("A.JPG", "CMYK")],
)
def test_photos_of_any_kind_open(look, name, mode):
    grey = np.repeat([[60, 255]], 160, axis=1).repeat(240, axis=0).astype(np.uint8)
    photo = Image.fromarray(grey * np.uint16(257) if mode == "I;16" else grey).convert(mode)
    if mode == "RGBA":  # what is clear shows as white, whatever colour lies under it
        photo.paste((0, 0, 0, 0), (160, 0, 320, 240))
    photo.save(name)
    assert look(name, "--out", "o.png")[0] == 0
    assert cv2.imread("o.png")[220, [20, 300], 1].tolist() == pytest.approx([60, 255], abs=4)


def test_a_large_phone_photo_is_turned_upright_and_shrunk(look):
    photo, exif = Image.new("RGB", (4000, 3000)), Image.Exif()
    photo.paste("white", (0, 0, 2000, 3000))
    exif[0x0112] = 6  # its left is the top
    photo.save("phone.jpg", exif=exif)
    _, (picture,), _ = look("phone.jpg", "--out", "o.png")
    assert picture["size"] == [768, 1024]
    assert cv2.imread("o.png")[[400, 700], 700, 0].tolist() == pytest.approx([255, 0], abs=4)


def image(stamp, pixels, encoding, frame="optical"):
    data = np.frombuffer(pixels.tobytes(), np.uint8)
    height, width = pixels.shape[:2]
    fields = (height, width, encoding, 0, len(data) // height, data)
    return new("sensor_msgs/Image", header(stamp, frame), *fields)


def packed(stamp, form, data):
    data = np.frombuffer(data, np.uint8)
    return new("sensor_msgs/CompressedImage", header(stamp, "optical"), form, data)


def calibration():
    k = np.array([160, 0, 159.5, 0, 160, 119.5, 0, 0, 1])
    lens = ("plumb_bob", np.zeros(5), k, np.eye(3).ravel(), np.zeros(12), 0, 0)
    whole = new("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
    return new("sensor_msgs/CameraInfo", header(1, "optical"), 240, 320, *lens, whole)


def mount(turn=(-0.5, 0.5, -0.5, 0.5)):
    message = tf((0, "base_link", "optical", 0.0, 0.0, 0))
    change = message.transforms[0].transform
    change.translation.z, change.rotation = 0.85, new("geometry_msgs/Quaternion", *turn)
    return message


def records(without="", compressed=False):
    """The robot stands at (10, 0), facing +y. An infrared stream comes first, as a decoy."""
    found = [("/tf_static", mount()), ("/cam/color/camera_info", calibration())]
    for stamp in (1.0, 2.0, 3.0):
        found += [("/cam/infra1/image", image(stamp, VIEW.depth_mm * 0, "16UC1"))]
        if compressed:
            jpeg, png = cv2.imencode(".jpg", PICTURE)[1], compress_depth(VIEW.depth_mm)
            found += [
                ("/cam/color/image/compressed", packed(stamp, "jpeg", jpeg)),
                ("/cam/depth/image/compressedDepth", packed(stamp, "16UC1; compressedDepth", png)),
            ]
        else:
            found += [("/cam/color/image", image(stamp, PICTURE, "bgr8"))]
            found += [("/cam/depth/image", image(stamp + 0.01, VIEW.depth_mm, "16UC1"))]
        found += [("/tf", tf((stamp, "map", "base_link", 10.0, 0.0, math.pi / 2)))]
    return [(topic, one) for topic, one in found if not (without and topic.endswith(without))]


IN_MAP = (9.3, 9.7, 3.0, 3.4)


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_bags_camera_is_found_and_its_boxes_placed_in_the_map(look, storage, compressed):
    found = records(compressed=compressed)
    ros1 = storage == "ros1"
    bag = write_ros1(Path("a.bag"), found) if ros1 else write_bag(Path("a"), found, storage)
    status, pictures, notes = look(bag, "--out", "o.png")
    assert status == 0 and len(pictures) == 3 and "depth: /cam/depth/image" in notes
    for picture in pictures:
        position = picture["boxes"][0]["position"]
        assert picture["frame"] == "map" and off_footprint(position, IN_MAP) < 0.05
        assert position[2] == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize(
    ("without", "options", "frame", "note"),
    [
        ("/tf", [], "base_link", ""),
        ("/tf_static", [], "camera", ""),
        ("camera_info", [], None, "give --fov"),
        ("camera_info", ["--fov", "90"], "map", ""),
        ("depth/image", [], None, "depth: none"),
        ("", ["--set", "max_skew_s=0"], None, "max_skew_s"),
    ],
)
def test_a_bag_gives_what_it_can(look, without, options, frame, note):
    bag = write_bag(Path("a"), records(without))
    status, (picture,), notes = look(bag, "--frames", "1", *options)
    assert status == 0 and picture["frame"] == frame and note in notes
    position = picture["boxes"][0]["position"]
    footprint = IN_MAP if frame == "map" else BIN
    assert off_footprint(position, footprint) < 0.05 if frame else position is None


def test_images_that_name_a_body_frame_are_placed_alike(look):
    bag = write_bag(Path("a"), [("/tf_static", mount((0.0, 0.0, 0.0, 1.0))), *records()[1:]])
    assert off_footprint(look(bag)[1][0]["boxes"][0]["position"], IN_MAP) < 0.05


@pytest.mark.parametrize("without", ["", "depth/image"])
def test_a_camera_that_hangs_upside_down_is_looked_through_upright(look, without):
    marked = PICTURE.copy()
    marked[:60] = 255
    hung = {"/cam/color/image": (marked, "bgr8"), "/cam/depth/image": (VIEW.depth_mm, "16UC1")}
    found = [("/tf_static", mount((0.5, 0.5, 0.5, 0.5)))]
    for topic, message in records(without)[1:]:
        if topic in hung:
            pixels, encoding = hung[topic]
            message = image(message.header.stamp.sec, pixels[::-1, ::-1], encoding)
        found.append((topic, message))
    _, (picture,), _ = look(write_bag(Path("a"), found), "--frames", "1", "--out", "o.png")
    assert cv2.imread("o.png")[[45, 200], 300, 2].tolist() == pytest.approx([255, 40], abs=6)
    assert without or off_footprint(picture["boxes"][0]["position"], IN_MAP) < 0.05


def test_frames_and_topics_can_be_chosen(look):
    rear = [
        ("/rear/image", image(stamp, PICTURE[:100, :100], "bgr8", "rear")) for stamp in range(9)
    ]
    bag = write_bag(Path("a"), records() + rear)
    _, pictures, _ = look(bag, "--color-topic", "rear/image", "--at", "1", "--at", "3.1")
    assert [(one["label"], one["size"]) for one in pictures] == [
        ("1.0 s", [100, 100]),
        ("3.0 s", [100, 100]),
    ]


def test_a_bag_that_was_cut_off_gives_what_survives(look):
    bag = write_bag(Path("a"), records(), "sqlite3")
    cut(next(bag.glob("*.db3")), 0.8)
    status, pictures, notes = look(bag)
    assert status == 0 and pictures and "incomplete" in notes


def test_a_run_folder_gives_the_missions_views(look):
    status, pictures, _ = look(EXAMPLE, "--frames", "2")
    assert status == 0 and [one["frame"] for one in pictures] == ["map", "map"]
    assert all(one["boxes"][0]["position"] for one in pictures)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.jpg"], "no such photo or bag"),
        (["notes.txt"], "neither a bag nor"),
        (["half.jpg"], "cannot be read"),
        (["notes.bag"], "cannot be read as a ROS 1 bag"),
        (["."], "no .mcap or .db3"),
        (["chatter"], "no colour images"),
        (["camera", "--depth-topic", "/d"], "its image topics are: /cam/infra1/image, "),
        (["camera", "--at", "99"], "span 4.0 s"),
        (["camera", "--depth", "depth.png"], "--depth-topic"),
        (["room.jpg", "--at", "1"], "for a bag"),
        (["room.jpg", "--out", "room.jpg"], "is an input"),
        (["room.jpg", "--out", "o.txt"], ".png"),
        (["room.jpg", "--out", "gone/o.png"], "no folder"),
        (["room.jpg", "--depth", "depth.png"], "--fov"),
        (["room.jpg", "--depth", "room.jpg", "--fov", "90"], "no distances"),
        (["room.jpg", "--depth", "tall.png", "--fov", "90"], "aligned"),
        (
            ["room.jpg", "--depth", "depth.png", "--fov", "90", "--set", "depth_unit=m"],
            "no reading",
        ),
        (["room.jpg", "--fov", "nan"], "1 to 170"),
        (["room.jpg", "--intrinsics", "1,2"], "fx,fy,cx,cy"),
    ],
)
def test_bad_input_is_named_before_the_model_is_asked(look, arguments, cause):
    for name in ("notes.txt", "notes.bag"):
        Path(name).write_text("a note")
    Path("half.jpg").write_bytes(Path("room.jpg").read_bytes()[:900])
    cv2.imwrite("tall.png", VIEW.depth_mm.T)
    write_bag(Path("chatter"), [("/chatter", text("hello"))])
    write_bag(Path("camera"), records())
    status, _, notes = look(*arguments)
    assert status == 2 and cause in notes.splitlines()[-1] and not look.requests


def test_a_weak_box_is_printed_with_its_score_and_not_drawn(look):
    weak = says({"here": "", "candidates": [REPLY["candidates"][0] | {"score": 0.3}]})
    options = ["--out", "o.png", "--min-score", "0.4"]
    assert "bin 30%" in look("room.jpg", *options, reply=weak, as_json=False)[1]
    assert np.ptp(cv2.imread("o.png")[40:], axis=(0, 1)).max() < 5


def test_an_empty_phrase_is_refused(look):
    assert look("room.jpg", phrase=" , ")[::2] == (
        2,
        "sightline: the phrase names nothing to look for\n",
    )


def test_one_bad_answer_does_not_lose_the_others(look):
    replies = iter([REPLY])
    reply = answers(lambda _: next(replies, "A lovely room."))
    options = ["--frames", "2", "--out", "o.png", "--set", "model.max_attempts=1"]
    status, pictures, notes = look(write_bag(Path("a"), records()), *options, reply=reply)
    assert status == 1 and "1 of 2" in notes and Path("o.png").exists()
    assert pictures[0]["boxes"] and pictures[1]["error"]


def test_a_refused_key_ends_it_at_once(look):
    assert look(write_bag(Path("a"), records()), reply=refuses_key)[0] == 1
    assert len(look.requests) == 1


@pytest.mark.parametrize(
    ("level", "why", "calls"), [(254, "blown out", 0), (2, "dark", 0), (128, "no detail", 1)]
)
def test_a_photo_that_shows_nothing_is_no_answer(look, level, why, calls):
    cv2.imwrite("blank.png", np.full_like(PICTURE, level))
    status, told, said = look("blank.png", reply=says({"candidates": []}), as_json=False)
    assert (status, len(look.requests)) == (1, calls)
    assert why in told and why in said and "not seen" not in told
