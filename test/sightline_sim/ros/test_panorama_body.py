"""The challenge's robot, under the challenge's topics."""

import math
from pathlib import Path

from std_msgs.msg import String
from support.live import CHAIR, room_graph, until

from sightline import topics
from sightline.ros.link import listen
from sightline.ros.process import every


def test_a_repeating_question_starts_one_mission_and_other_kinds_are_refused(tmp_path):
    with room_graph(tmp_path, kind="panorama") as live:
        node, statuses, question = live.client.node, [], String(data="How many chairs are there?")
        listen(node, [topics.STATUS], statuses.append)
        publisher = node.create_publisher(String, "/challenge_question", 5)
        every(node, 0.2, lambda: publisher.publish(question))
        live.wait_until_ready()
        until(live, lambda: statuses and statuses[-1].outcome)
        assert (statuses[-1].outcome, statuses[-1].reason[:13]) == ("failed", "not supported")
        assert live.poses[-1] == live.poses[0]

        question.data = "Go to the chair."
        until(live, lambda: statuses[-1].outcome and statuses[-1].instruction == question.data)
        assert statuses[-1].outcome == "completed"
        assert not live.wait(lambda: not statuses[-1].outcome, 1.0)
        assert live.settle(30)
        assert math.dist(live.poses[-1].xy, CHAIR) < 1.5
        assert len({status.mission for status in statuses if status.outcome}) == 2
        assert len(list(Path(live.settings.graph.runs_dir).iterdir())) == 1
