import math

import numpy as np
import pytest
import yaml
from support.foreign_bags import cdr, estimate, odometry, pose, text, tf, write_bag, write_mcap

from scorer.io.trajectory import read_bag_path
from sightline.bags.bag_reader import Bag
from sightline.errors import InputError

QUARTER = math.pi / 2


def drive(topic="/odom", first=100, make=odometry, **options):
    """Eleven poses a second apart, from x = 0 to x = 5."""
    return [(topic, make(first + n, n / 2, 0.0, **options)) for n in range(11)]


@pytest.fixture
def read(tmp_path):
    def read(records, **options):
        return read_bag_path(Bag(write_mcap(tmp_path / "a.mcap", records)), **options)

    return read


def end(path):
    return pytest.approx(path.points[-1, :2].tolist(), abs=1e-9)


def test_old_and_new_metadata_give_the_same_path(tmp_path):
    paths = []
    for version, storage, qos in ((5, "sqlite3", "- history: 3\n"), (9, "mcap", [{"depth": 1}])):
        folder = write_bag(tmp_path / str(version), drive(frame="map")[:3], storage, version=9)
        metadata = yaml.safe_load((folder / "metadata.yaml").read_text())
        information = metadata["rosbag2_bagfile_information"]
        information["version"] = version
        information["topics_with_message_count"][0]["topic_metadata"]["offered_qos_profiles"] = qos
        (folder / "metadata.yaml").write_text(yaml.safe_dump(metadata))
        paths.append(read_bag_path(Bag(folder)))
    assert [path.points[:, 0].tolist() for path in paths] == [[0, 0.5, 1]] * 2
    assert not any(path.incomplete for path in paths)


def test_time_comes_from_the_headers_and_not_from_the_log(tmp_path):
    path = read_bag_path(Bag(write_bag(tmp_path / "bag", drive())))
    assert (path.duration, path.length) == (10, 5)
    assert "no map frame, so odom is taken" in path.notes[1]


def test_transforms_on_another_clock_are_refused_with_both_ranges(read):
    moves = [("/tf", tf((stamp, "map", "odom", 1, 0, 0))) for stamp in (900, 910)]
    with pytest.raises(
        InputError, match=r"100\.0 to 110\.0 s.*900\.0 to 910\.0 s.*different clocks"
    ):
        read(drive() + moves)


def test_ground_truth_on_another_clock_is_a_choice_shown_with_both_ranges(read):
    records = drive() + drive("/ground_truth", 900, pose)
    with pytest.raises(
        InputError, match=r"--topic.*/ground_truth .*900\.0 to 910.*/odom .*100\.0 to"
    ):
        read(records)
    assert read(records, topic="ground_truth").stamps[0] == 900


def test_odometry_is_moved_by_the_transform_at_each_stamp(read):
    moves = [("/tf", tf((t, "map", "odom", 10, t - 100, QUARTER))) for t in (100, 110)]
    path = read([*drive(), *moves, ("/chat", text("hello"))])
    np.testing.assert_allclose(path.points[[0, 4, 10], :2], [(10, 0), (10, 6), (10, 15)], atol=1e-9)
    np.testing.assert_allclose(path.quaternions[0], (0, 0, 0.5**0.5, 0.5**0.5))
    assert path.notes == ("The path is /odom, brought from odom into map.",)


def test_a_transform_that_starts_late_is_held_and_noted(read):
    path = read([*drive(), ("/tf", tf((107, "map", "odom", 1, 0, 0)))])
    assert path.points[0, 0] == 1 and "no transform" in path.notes[1]


def test_each_robot_of_a_fleet_has_its_own_tree(read):
    records = []
    for name, y in (("a", 1), ("b", 2)):
        records += [
            *drive(f"/{name}/odom"),
            (f"/{name}/tf_static", tf((0, "map", "odom", 0, y, 0))),
        ]
    with pytest.raises(InputError, match=r"--topic.*/a/odom.*/b/odom"):
        read(records)
    assert end(read(records, topic="/a/odom")) == [5, 1]
    assert end(read(records, topic="/b/odom")) == [5, 2]
    with pytest.raises(InputError, match=r"/c/odom holds no poses.*/a/odom"):
        read(records, topic="/c/odom")


def test_prefixed_frames_and_a_frame_of_choice(read):
    links = tf((0, "r1/map", "r1/odom", 0, 1, 0), (0, "site", "r1/map", 0, 10, 0))
    records = [*drive("/r1/odom", frame="r1/odom"), ("/tf_static", links)]
    assert end(read(records)) == [5, 1]
    assert end(read(records, frame="site")) == [5, 11]


def test_a_map_that_odometry_cannot_reach_is_an_error(read):
    with pytest.raises(InputError, match="no transform joins odom to map"):
        read([*drive(), ("/tf_static", tf((0, "map", "dock", 0, 1, 0)))])


def test_goals_are_not_the_robot_and_dense_odometry_beats_the_localiser(read):
    records = [*drive(), ("/goal_pose", pose(0, 9, 9)), ("/amcl_pose", estimate(100, 7, 7))]
    assert end(read(records)) == [7, 7]  # with no transform, only the localiser is in the map
    assert end(read([*records, ("/tf_static", tf((0, "map", "odom", 0, 1, 0)))])) == [5, 1]


@pytest.mark.parametrize("topic", ["/sightline/pose", "/r1/sightline/pose", "/state_estimation"])
def test_a_known_topic_needs_no_choice(read, topic):
    assert end(read([*drive("/wheels"), (topic, pose(1, 2, 3))])) == [2, 3]


def test_transforms_alone_will_do_in_any_order(read):
    records = []
    for n in range(11):
        links = [(n, "odom", "base_link", n / 2, 0, 0), (n, "base_link", "wheel", 9, 9, 0)]
        records += [("/tf", tf(*links[:: (-1) ** n])), ("/tf", tf((n, "map", "odom", 0, 1, 0)))]
    assert read(records).points[:, :2].tolist() == [[n / 2, 1] for n in range(11)]


def test_late_and_lost_poses(read):
    stamps_and_xs = ((1, 1), (3, 3), (2, 2), (4, math.nan))
    path = read([("/pose", pose(stamp, x, 0.0)) for stamp, x in stamps_and_xs])
    assert path.points[:, 0].tolist() == [1, 2, 3] and "not finite" in path.notes[1]


def test_a_clock_that_restarts_keeps_the_recorded_order(read):
    records = [("/odom", odometry(stamp, x, 0.0)) for x, stamp in enumerate((50, 51, 0, 1))]
    path = read(records)
    assert path.points[:, 0].tolist() == [0, 1, 2, 3] and path.duration == 2
    with pytest.raises(InputError, match="clock restarts"):
        read(records + [("/tf", tf((stamp, "map", "odom", 0, 0, 0))) for stamp in (50, 0)])


def test_big_endian_and_damaged_messages(tmp_path):
    def encode(message):
        data = cdr(message, little_endian=False)
        return data[:30] if message.header.stamp.sec == 105 else data

    path = read_bag_path(Bag(write_mcap(tmp_path / "a.mcap", drive(), encode=encode)))
    assert len(path.points) == 10 and end(path) == [5, 0] and path.incomplete


def test_a_bag_with_no_poses_lists_what_it_has(read):
    with pytest.raises(InputError, match=r"a\.mcap: no topic holds .*/chat"):
        read([("/chat", text("hello"))])
