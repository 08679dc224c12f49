"""The unchanged nodes against a real `gz sim` server."""

import contextlib
import json
import math

import pytest
from support.gazebo import need_gazebo, processes_naming, wait_for, write_scene

from scorer.runs import score_run
from sightline import topics
from sightline.bags.run_folder import read_run
from sightline.events import Answer, Capture, Captured
from sightline.records import GroundingRequest, Wanted
from sightline.runtime import nodes
from sightline.settings.load import load_settings
from sightline_cli.commands.demo import SAMPLE_SET
from sightline_cli.main import main
from sightline_sim.running.on_gazebo import with_patience
from sightline_sim.running.on_ros import on_the_graph

pytestmark = pytest.mark.slow

ROOM = [
    ("sofa", 2.2, 2.3, 1.6, 0.8, 0.8),
    ("table", 3.0, 0.4, 0.7, 0.7, 0.7),
    ("stool", 3.0, -1.4, 0.4, 0.4, 0.5),
    ("bookcase", 5.7, -2.0, 0.4, 1.2, 1.9),
    ("trash can", 5.6, -0.9, 0.35, 0.35, 0.5),
    ("trash can", -1.5, -2.5, 0.35, 0.35, 0.5),
    ("lamp", -1.4, 2.4, 0.3, 0.3, 1.6),
]
# Each with the ids that it means. The straight way to the bookcase lies through the keep-out.
QUESTIONS = {
    "passage": (
        "Go to the sofa, then take the path between the table and the stool, "
        "and stop at the trash can closest to the bookcase.",
        [("goto", [0]), ("pass_between", [1, 2]), ("goto", [4])],
    ),
    "keep-out": (
        "Go to the lamp, then go to the stool, and stop at the bookcase, "
        "avoiding the path between the table and the stool.",
        [("goto", [6]), ("goto", [2]), ("goto", [3]), ("avoid_between", [1, 2])],
    ),
}


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Every node's parameter file, and Gazebo's world, lie in here."""
    need_gazebo()
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    monkeypatch.setenv("TMPDIR", str(folder))
    yield folder
    wait_for(lambda: not processes_naming(folder))


@pytest.mark.ros
@pytest.mark.timeout(900)
@pytest.mark.parametrize("name", QUESTIONS)
def test_three_legs_earn_full_marks_from_the_bag_and_touch_nothing(name, tmp_path, scratch):
    text, meant = QUESTIONS[name]
    scene, out = write_scene(tmp_path / "room", ROOM), tmp_path / "run"
    questions = [{"scene": "room", "questions": {"instruction_following": [text]}}]
    (tmp_path / "questions.json").write_text(json.dumps(questions))
    referents = {"q1": [{"kind": kind, "ids": ids} for kind, ids in meant]}
    (scene / "referents.json").write_text(json.dumps(referents))

    options = ["--graph", "ros", "--sim", "gazebo", "--noise", "none", "--out", str(out)]
    assert main(["run", str(scene), text, *options]) == 0
    info = read_run(out)
    assert (info.sim, info.outcome, info.collisions) == ("gazebo", "completed", 0)
    (out / "trajectory.ply").unlink()
    scored = score_run(out / "bag")
    assert (scored.task.strict_by, scored.score_strict) == ("referents", 6)
    assert main(["replay", str(out)]) == 0


@pytest.mark.ros
@pytest.mark.timeout(900)
def test_the_stand_in_finds_a_thing_in_gazebos_pictures_of_furniture(tmp_path, scratch):
    options = ["--graph", "ros", "--sim", "gazebo", "--noise", "none", "--out", f"{tmp_path}/run"]
    assert main(["run", str(SAMPLE_SET / "flat"), "Go to the vase.", *options]) == 0
    info = read_run(tmp_path / "run")
    assert (info.legs[0].state, info.collisions) == ("done", 0)
    assert info.legs[0].position == pytest.approx((2.28, 1.58, 0.73), abs=0.15)


class Looker:
    """Plays the mission node's part: asks for a picture, and for the crates in it."""

    def __init__(self, live):
        from geometry_msgs.msg import Twist
        from nav_msgs.msg import Odometry

        from sightline.ros.link import Sender, listen

        self._live, self._heard, self._twist, node = live, [], Twist(), live.client.node
        self.odometry = []
        self._sender = Sender(node, (topics.CAPTURE, topics.REQUEST))
        self._cmd_vel = node.create_publisher(Twist, "cmd_vel", 1)
        node.create_subscription(Odometry, "odom", self.odometry.append, 1)
        listen(node, (*topics.VIEW_PARTS, topics.ANSWER), self._heard.append)

    def turn(self, rate):
        def turning():
            return self.odometry and abs(self.odometry[-1].twist.twist.angular.z - rate) < 0.02

        self._twist.angular.z = rate
        self._repeat(lambda: self._cmd_vel.publish(self._twist), turning)

    def lifts(self, look):
        stamp = self.odometry[-1].header.stamp
        capture = Capture(look, 0, stamp.sec + stamp.nanosec / 1e9)
        self._ask(capture, lambda e: isinstance(e, Captured) and e.views[0].look == look)
        crate = Wanted(name="crate", noun="crate", text="the crate")
        words = {"instruction": "Go to the crate.", "step": 1, "step_text": "go to the crate"}
        request = GroundingRequest(id=look, look=look, pictures=1, candidates=(crate,), **words)
        answer = self._ask(request, lambda e: isinstance(e, Answer) and e.reply.request_id == look)
        return [found.lift.position for found in answer.grounding.candidates if not found.cut]

    def _ask(self, question, answers):
        self._repeat(lambda: self._sender.send(question), lambda: any(map(answers, self._heard)))
        return next(filter(answers, self._heard))

    def _repeat(self, act, done):
        """The other end may not be listening yet."""
        for _ in range(240):
            act()
            if self._live.wait(done, 1.0):
                return
        pytest.fail("no answer came")


@pytest.mark.ros
@pytest.mark.timeout(900)
def test_a_box_lifts_to_its_place_from_three_metres_standing_and_turning(tmp_path, scratch):
    from sightline_sim.ros.live_graph import LiveGraph, private_graph

    # Small enough that every side of one is within a few centimetres of its centre.
    places = [(3 * math.cos(i * math.tau / 7), 3 * math.sin(i * math.tau / 7)) for i in range(7)]
    crates = [("crate", x, y, 0.1, 0.1, 0.6) for x, y in places]
    scene = write_scene(tmp_path / "room", crates, (-5.0, -5.0), (5.0, 5.0))
    settings = with_patience(load_settings((), {"sim.noise": "none", "sim.call_s": 0.1}))
    own = {nodes.CAMERA: {}, nodes.GROUNDING: {}}
    own[nodes.GAZEBO] = {"scene": str(scene), "drive": "cmd_vel"}
    with (
        private_graph() as parts,
        contextlib.closing(LiveGraph(*parts, on_the_graph(settings), own)) as live,
    ):
        live.start(*own)
        looker = Looker(live)
        for number, rate in enumerate((0.0, 1.0, 1.0, 1.0, -1.0, -1.0)):
            looker.turn(rate)
            lifts = looker.lifts(f"look{number}")
            errors = [min(math.dist(lift, (*place, 0.3)) for place in places) for lift in lifts]
            print(f"at {rate} rad/s, off by", *(f"{error:.3f} m" for error in errors))
            assert errors and max(errors) < 0.10


@pytest.mark.parametrize(
    ("options", "cause"),
    [((), "needs --graph ros"), (("--graph", "ros", "--robot", "panorama"), "only the rgbd")],
)
def test_what_gazebo_cannot_do_is_refused_before_it_starts(tmp_path, capsys, options, cause):
    scene, out = write_scene(tmp_path / "room", ROOM), tmp_path / "run"
    arguments = ["run", str(scene), "Go to the sofa.", "--sim", "gazebo", "--out", str(out)]
    assert main([*arguments, *options]) == 2
    assert cause in capsys.readouterr().err and not out.exists()
