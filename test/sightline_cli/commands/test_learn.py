import dataclasses
import json
import math
import os
import shutil
import signal
import time
from pathlib import Path

import cv2
import numpy as np
import pytest
from support.foreign_bags import cut, odometry, write_bag, write_ros1
from support.model_server import ModelServer, answers, hangs, refuses_key, status
from support.sim_worlds import Drive, block, room, sim_settings
from support.tours import FLAT, bag_records, film, look_round, write_tour

from agent_node.place.packing import floor_of
from agent_node.place.store import Store
from grounding_node.camera.lens import resized
from sightline.formats.images import decode_image
from sightline.geometry import bearing
from sightline.records import Step
from sightline.settings.load import load_settings
from sightline_cli.main import main
from sightline_cli.sources import open_source
from sightline_sim.fake_vlm.stand_in_server import MODEL_NAME, StandInServer
from sightline_sim.running.inprocess import run_mission
from sightline_sim.worlds.loading import load_world

SOFA, PIANO = (2.0, 0.0), (-2.0, 1.0)
SMALL = ["--set", "camera.picture_format=png", "--set", "model.max_attempts=1"]
NOTHING = answers(lambda _: {"candidates": [], "others": []})


@pytest.fixture(scope="module")
def drive():
    things = block("sofa", *SOFA, (0.8, 1.6, 0.8)), block("piano", *PIANO, (0.6, 1.2, 1.0))
    return Drive(room(*things, half=3.0))


@pytest.fixture(scope="module")
def views(drive):
    """Four of the sofa, and then four of the piano."""
    spots = [(0.0, y) for y in (-0.6, -0.2, 0.2, 0.6)]
    views = film(drive, [(x, y, yaw) for yaw in (0.0, math.pi) for x, y in spots])
    return [*map(halved, views)]


def halved(view):
    picture = cv2.imencode(".png", decode_image(view.picture)[::2, ::2])[1].tobytes()
    camera = resized(view.camera, 320, 240)
    return dataclasses.replace(
        view, picture=picture, depth_mm=view.depth_mm[::2, ::2], camera=camera
    )


@pytest.fixture
def learn(capsys, tmp_path, monkeypatch, drive):
    """Runs the command with a scripted model, or the stand-in. Gives its status and its words."""
    monkeypatch.chdir(tmp_path)

    def run(source, *options, script=(), stand_in=drive.stand_in):
        stands_in = StandInServer(stand_in, sim_settings().sim, run.calls.append)
        with ModelServer(*script) if script else stands_in as server:
            model = ["--base-url", server.base_url, "--model", MODEL_NAME]
            code = main(["learn", str(source), "--place", "home", *model, *SMALL, *options])
        run.calls += getattr(server, "requests", [])
        return code, "".join(capsys.readouterr())

    run.calls = []
    return run


def stored():
    return Store(Path("home")).read()


def is_at(noun, xy):
    found = [thing for thing in stored().things if thing.noun == noun]
    return len(found) == 1 and math.dist(found[0].position[:2], xy) < 0.6


@pytest.mark.parametrize("form", ["tour", "sqlite3", "ros1", "odometry"])
def test_footage_gives_things_a_map_and_where_it_ended(learn, views, form):
    records = bag_records(views)
    if form == "odometry":
        moves = [("/odom", odometry(view.stamp, *view.base)) for view in views]
        records = [*moves, *(one for one in records if one[0] != "/tf")]
    if form == "tour":
        source = write_tour(Path("a"), views)
    elif form == "ros1":
        source = write_ros1(Path("a.bag"), records)
    else:
        source = write_bag(Path("a"), records, form.replace("odometry", "mcap"))
    code, said = learn(source)
    assert code == 0 and "Learnt from 8 key frames" in said
    assert is_at("sofa", SOFA) and is_at("piano", PIANO)
    place = stored()
    floor = floor_of(place.floor)
    assert floor.clearance_at(np.array([(1.6, 0.0), (0.0, 0.0)])) == pytest.approx(
        [0, 1.5], abs=0.2
    )
    assert place.errand.end.xy == pytest.approx((0.0, 0.6)) and place.errand.start is None
    assert place.searches and place.things[0].seen_at == pytest.approx(time.time(), abs=60)


def test_more_footage_adds_to_the_place_and_repeats_nothing(learn, views):
    learn(write_tour(Path("a"), views[:4]))
    assert main(["place", "home", "name", "the dock", "--at", "1,0"]) == 0
    assert learn(write_tour(Path("b"), views))[0] == 0
    assert is_at("sofa", SOFA) and is_at("piano", PIANO) and stored().names


@pytest.mark.parametrize(("shift_m", "cause"), [(0.9, "does not fit"), (40, "too little")])
def test_footage_in_another_frame_is_refused_before_the_model_is_asked(
    learn, views, shift_m, cause
):
    learn(write_tour(Path("a"), views), script=[NOTHING])
    before, shift = stored(), np.eye(4)
    shift[:2, 3] = -shift_m, -shift_m
    moved = [dataclasses.replace(v, map_from_camera=shift @ v.map_from_camera) for v in views]
    code, said = learn(write_tour(Path("b"), moved))
    assert (code, len(learn.calls)) == (2, len(views)) and cause in said and stored() == before


def test_the_floor_is_found_where_the_map_began_in_the_air(learn, views):
    lower = np.eye(4)
    lower[2, 3] = -0.85
    moved = [dataclasses.replace(v, map_from_camera=lower @ v.map_from_camera) for v in views]
    assert "floor at z = -0.8" in learn(write_tour(Path("a"), moved))[1]
    sofa = next(thing for thing in stored().things if thing.noun == "sofa")
    assert sofa.position[2] == pytest.approx(0.4, abs=0.15)


@pytest.mark.parametrize(
    ("days", "options", "age_days"), [(5, [], 5), (5, ["--as-new"], 0), (900, [], 0), (-5, [], 0)]
)
def test_a_date_in_the_footage_is_the_age_of_its_things(learn, views, days, options, age_days):
    then = time.time() - days * 86400
    dated = [dataclasses.replace(view, stamp=then + view.stamp) for view in views[:4]]
    learn(write_tour(Path("a"), dated), *options)
    assert (time.time() - stored().things[0].seen_at) / 86400 == pytest.approx(age_days, abs=0.01)


def blurred(view):
    picture = cv2.imencode(".png", cv2.blur(decode_image(view.picture), (21, 1)))[1].tobytes()
    return dataclasses.replace(view, picture=picture)


def test_blur_and_repeats_go_to_no_model(learn, views):
    chosen = [*views[:3], blurred(views[3]), views[2], views[0]]
    tour = [dataclasses.replace(view, stamp=number) for number, view in enumerate(chosen)]
    said = learn(write_tour(Path("a"), tour), script=[NOTHING])[1]
    assert len(learn.calls) == 3 and "1 blurred, 2 repeated" in said


def test_a_fast_bag_is_not_decoded_whole_and_gives_its_sharpest_frames(learn, views):
    """Of each half second, one frame is sharp, two are blurred, and the rest cannot be decoded."""
    frames = []
    for view in views[:4]:
        second = [dataclasses.replace(view, picture=b"junk")] * 16
        second[2], second[8], second[13] = blurred(view), blurred(view), view
        frames += second
    timed = [dataclasses.replace(view, stamp=1 + n / 32) for n, view in enumerate(frames)]
    code, said = learn(write_bag(Path("a"), bag_records(timed)))
    assert (code, len(learn.calls)) == (0, 4) and "could not" not in said and is_at("sofa", SOFA)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_what_was_learnt_and_waits_for_no_model(learn, views, drive, number):
    stand_in = StandInServer(drive.stand_in, sim_settings().sim, lambda _: None)

    def answer(body):
        return stand_in.respond(json.dumps(body).encode())[1]["choices"][0]["message"]["content"]

    def interrupts(handler):
        os.kill(os.getpid(), number)
        hangs(handler)

    with stand_in:
        code, said = learn(
            write_tour(Path("a"), views), script=[answers(answer)] * 4 + [interrupts]
        )
    assert code == 128 + number and "is kept" in said
    assert is_at("sofa", SOFA) and not is_at("piano", PIANO)


def test_a_model_that_fails_midway_leaves_what_was_learnt(learn, views):
    code, said = learn(write_tour(Path("a"), views), script=[NOTHING, NOTHING, status(500)])
    assert code == 1 and "3 model calls in a row failed" in said and len(learn.calls) == 5
    assert stored().floor and stored().searches


def test_a_refused_key_ends_it_at_once(learn, views):
    code, said = learn(write_tour(Path("a"), views), script=[refuses_key])
    assert (code, len(learn.calls)) == (1, 1) and "cannot be used" in said and not stored().floor


@pytest.mark.parametrize(
    ("without", "cause"),
    [
        ("/tf", "it has no poses"),
        ("/tf_static", "it has no poses"),
        ("compressedDepth", "no depth images"),
        ("camera_info", "give --fov"),
    ],
)
def test_a_bag_that_lacks_something_is_refused(learn, views, without, cause):
    records = [one for one in bag_records(views[:2]) if not one[0].endswith(without)]
    code, said = learn(write_bag(Path("a"), records))
    assert code == 2 and cause in said and not learn.calls and not Path("home").exists()


def test_a_bag_that_was_cut_off_gives_what_survives(learn, views):
    cut(next(write_bag(Path("a"), bag_records(views), "sqlite3").glob("*.db3")), 0.8)
    code, said = learn("a", script=[NOTHING])
    assert code == 0 and "incomplete" in said and 0 < len(learn.calls) < len(views)


def replacing(name, old, new):
    return lambda: Path(name).write_text(Path(name).read_text().replace(old, new, 1))


def writing(name, content):
    return lambda: Path(name).write_bytes(content)


def cutting(name):
    return lambda: Path(name).write_bytes(Path(name).read_bytes()[:400])


def picturing(name, shape, kind):
    return lambda: cv2.imwrite(name, np.zeros(shape, kind))


DAMAGE = {
    "has no poses.txt": Path("a/poses.txt").unlink,
    "has no depth": lambda: shutil.rmtree("a/depth"),
    "the first is number 1": Path("a/color/000001.png").unlink,
    "has 3 frames, and poses.txt has 2": writing("a/depth/2.png", b""),
    "are the same frame": writing("a/color/1.jpg", b""),
    "says 9 frames": replacing("a/tour.json", '"frames": 2', '"frames": 9'),
    "tour.json: not valid JSON": writing("a/tour.json", b"{"),
    "an object with `intrinsics`": writing("a/tour.json", b"[]"),
    "intrinsics.fx": replacing("a/tour.json", '"fx"', '"f"'),
    "outside the picture": replacing("a/tour.json", '"cx": 159.5', '"cx": 3195'),
    "tour.json says 321x240": replacing("a/tour.json", "320", "321"),
    "line 2: 'nan' is not a finite": replacing("a/poses.txt", "1.50000", "nan"),
    "line 2: expected time x y z": replacing("a/poses.txt", "1.50000 ", ""),
    "quaternion's length is 0": writing("a/poses.txt", b"0 0 0 1 0 0 0 0\n" * 2),
    "there are no poses": writing("a/poses.txt", b"# none\n"),
    "must not jump": replacing("a/poses.txt", "1.50000 0.00000", "1.50000 9000"),
    "not held upright": writing("a/poses.txt", b"0 0 0 1 0 0 0 1\n" * 2),
    "not a picture": writing("a/color/000001.png", b"text"),
    "cannot be read": cutting("a/color/000001.png"),
    "not a whole PNG": cutting("a/depth/000001.png"),
    "holds no distances": picturing("a/depth/000001.png", (240, 320), np.uint8),
    "it is 64x64": picturing("a/depth/000001.png", (64, 64), np.uint16),
    "no frame can be used: in the depth, no reading": lambda: [
        picturing(f"a/depth/00000{number}.png", (240, 320), np.uint16)() for number in (0, 1)
    ],
    "a place is a folder": writing("home", b""),
    "no such bag or tour": lambda: shutil.rmtree("a"),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_tour_is_refused_before_the_model_is_asked(learn, views, cause):
    write_tour(Path("a"), views[:2])
    DAMAGE[cause]()
    code, said = learn("a", script=[NOTHING])
    assert code == 2 and cause in said and not learn.calls and not Path("home").is_dir()


def test_a_run_folder_is_footage_too(learn):
    example = Path(__file__).parents[3] / "bags" / "example"
    assert learn(example, script=[NOTHING])[0] == 0 and learn.calls
    assert floor_of(stored().floor).known.sum() > 500


def test_a_mission_drives_straight_to_what_a_bag_of_a_furnished_home_showed(learn):
    """The bed is in another room, out of sight from the start."""
    drive, text = Drive(load_world(FLAT)), "Go to the bed."
    way = [(0.0, 1.2, 1.5), *look_round(0.3, 3.8, 8), (0.6, 3.4, 2.8), (0.2, 3.3, 2.4)]
    bag = write_bag(Path("a"), bag_records(film(drive, [*look_round(0.0, 0.0, 6), *way])))
    assert learn(bag, stand_in=drive.stand_in)[0] == 0
    told = []
    settings = load_settings((), {"sim.noise": "none", "graph.place_dir": "home"})
    run = run_mission(FLAT, text, settings, None, told.append)
    assert run.info.success and math.dist(run.info.legs[0].position[:2], (-1.4, 4.3)) < 1.0
    moves = [step.action for step in told if isinstance(step, Step) and step.route]
    assert set(moves) == {"approach"} and run.info.path_m < 1.5 * math.hypot(*run.path[-1])


@pytest.mark.local
@pytest.mark.timeout(900)  # the first use fetches the models
def test_the_local_detector_learns_a_short_tour_with_no_nouns(tmp_path):
    spots = [(x, y) for x in (0.9, 0.4) for y in (-0.8, 0.0, 0.8)]
    views = film(Drive(load_world(FLAT)), [(*xy, bearing(xy, (-1.95, 0.0))) for xy in spots])
    tour = write_tour(tmp_path / "tour", views)
    place = tmp_path / "home"
    assert main(["learn", str(tour), "--place", str(place), "--model-profile", "local"]) == 0
    found = open_source(place).ask("Find the sofa.").answer
    assert math.dist(found.object.centre[:2], (-1.95, 0.0)) < 0.8
