"""Paths as other tools write them: other axes and units, ROS 1, and bags with only a Path."""

import gzip

import numpy as np
import pytest
from support.foreign_bags import cdr, header, new, odometry, pose, text, tf, write_mcap, write_ros1
from support.scoring import RIGHT, TO_SOFA, write_set

from scorer.reporting.table import table_text
from scorer.runs import Given, score_run, score_runs
from sightline.errors import InputError

DRIVEN = [pose(100 + n, x, y) for n, (x, y) in enumerate(RIGHT)]
SHIFTED = [
    ("tf", tf((100, "map", "odom", 9.0, 0.0, 0.0))),
    *(("odom", odometry(100, x - 9.0, y)) for x, y in RIGHT),
]


@pytest.fixture
def score(tmp_path):
    scene = write_set(tmp_path / "set")
    return lambda path, **more: score_run(path, Given(scene, TO_SOFA, **more))


@pytest.fixture
def saved(tmp_path):
    def saved(rows, name="path.txt", title=""):
        np.savetxt(tmp_path / name, rows, delimiter="," if title else " ", header=title)
        return tmp_path / name

    return saved


def path(poses):
    return new("nav_msgs/Path", header(0, "map"), poses)


@pytest.mark.parametrize(
    ("rows", "note"),
    [
        ([(n, 0.03 * n, 0, n, 0, 0, 0, 1) for n in range(4)], "a camera's axes"),
        ([(1, 0, 0, x, 0, 1, 0, 0, 0, 0, 1, y) for x, y in RIGHT], "only 0.0 m in y"),
        (np.multiply(RIGHT, 100), "may not be in metres"),
        (np.add(RIGHT, 5000), "another frame"),
    ],
)
def test_a_path_in_other_axes_or_units_gets_a_note(score, saved, rows, note):
    run = score(saved(rows))
    assert note in run.notes[0] and note in table_text([run])


def test_kitti_and_euroc_are_read_and_a_sound_path_gets_no_note(score, saved):
    kitti = saved([(1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, 0) for x, y in RIGHT])
    title = "timestamp [ns], p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], v_RS_R_x [m s^-1]"
    euroc = saved([(n * 1e9, x, y, 0, 7) for n, (x, y) in enumerate(RIGHT)], "data.csv", title)
    for run in (score(kitti), score(euroc)):
        assert run.trajectory.points[:, :2].tolist() == [*map(list, RIGHT)] and not run.notes
    assert run.trajectory.duration == 3


@pytest.mark.parametrize(
    "messages",
    [
        [[], [pose(100, 50, 50)], DRIVEN[:2], DRIVEN],  # it grows, and is corrected
        [DRIVEN[:2], DRIVEN[1:3], DRIVEN[2:]],  # a sliding window
        [[pose(0, x, y) for x, y in RIGHT[:n]] for n in (2, 4)],  # no stamps
    ],
)
def test_a_bag_whose_only_poses_are_a_path(score, tmp_path, messages):
    records = [("/plan", path(DRIVEN[:1])), *(("/vins/path", path(some)) for some in messages)]
    run = score(write_mcap(tmp_path / "a.mcap", records))
    assert run.trajectory.points[:, :2].tolist() == [*map(list, RIGHT)]
    assert run.score == 6 and "nav_msgs/Path" in run.notes[1]


def test_a_damaged_path_is_left_out_and_replaces_no_sound_one(score, tmp_path):
    def encode(message):
        return cdr(message)[: 30 if len(message.poses) == 1 else None]

    records = [("/vins/path", path(DRIVEN)), ("/vins/path", path(DRIVEN[:1]))]
    run = score(write_mcap(tmp_path / "a.mcap", records, encode=encode))
    assert run.score == 6 and run.trajectory.incomplete


def test_a_plan_is_scored_only_when_asked_for(score, tmp_path):
    bag = write_mcap(tmp_path / "a.mcap", [("/plan", path(DRIVEN))])
    with pytest.raises(InputError, match=r"named like goals or plans.*/plan \(in map"):
        score(bag)
    assert score(bag, topic="plan").score == 6


def test_a_frame_of_tf_can_be_named(score, tmp_path):
    links = [("/tf", tf((n, "map", "camera", x, y, 0.0))) for n, (x, y) in enumerate(RIGHT)]
    bag = write_mcap(tmp_path / "a.mcap", links)
    with pytest.raises(InputError, match="moving frame: /tf:camera"):
        score(bag)
    assert score(bag, topic="/tf:camera").score == 6
    captured = [("/vicon", message.transforms[0]) for _, message in links]
    assert score(write_mcap(tmp_path / "b.mcap", captured)).score == 6


@pytest.mark.parametrize("records", [SHIFTED, [("/path", path(DRIVEN))]])
def test_a_ros_1_bag_is_found_and_scored(tmp_path, records):
    (tmp_path / "runs").mkdir()
    write_ros1(tmp_path / "runs" / "a.bag", records)
    (run,), problems = score_runs([tmp_path / "runs"], Given(write_set(tmp_path / "s"), TO_SOFA))
    np.testing.assert_allclose(run.trajectory.points[:, :2], RIGHT)
    assert run.score == 6 and not problems


def test_every_refusal_names_the_true_cause(score, tmp_path):
    whole = write_ros1(tmp_path / "whole.bag", SHIFTED).read_bytes()
    cases = {
        "cut.bag": (whole[:4500], "ROS 1 bag: .*reindex"),
        "renamed.dat": (whole, "a ROS 1 bag: give it the ending"),
        "path.csv.gz": (gzip.compress(b"x,y\n0,0\n"), "gzip"),
        "far.csv": (b"x,y\n0,0\n1e12,0\n", "pose 2 is over"),
        "talk.bag": (
            write_ros1(tmp_path / "t.bag", [("/chatter", text("hi"))]).read_bytes(),
            r"the topics are: /chatter \(std_msgs/msg/String\)",
        ),
    }
    for name, (data, cause) in cases.items():
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match=cause):
            score(tmp_path / name)
