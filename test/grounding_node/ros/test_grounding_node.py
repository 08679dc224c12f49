import dataclasses
import json

import cv2
import numpy as np
import pytest
from rclpy.node import Node
from support.looks import boxed, request, wall_view
from support.model_server import ModelServer, says

from grounding_node.ros import grounding_node
from sightline import topics
from sightline.errors import InputError
from sightline.events import Captured
from sightline.ros.link import Sender, listen
from sightline.ros.process import every
from sightline.settings.load import load_settings
from sightline_sim.ros.live_graph import private_graph


def answer_when_broken(monkeypatch, function):
    def broken(*_):
        raise ZeroDivisionError("a bug")

    monkeypatch.setattr(grounding_node, function, broken)
    return answer_to(wall_view())


def answer_to(view):
    script = says(json.dumps({"candidates": [boxed()]}))
    with ModelServer(script) as server, private_graph() as (client, _):
        settings = load_settings((), {"model.base_url": server.base_url, "model.name": "scripted"})
        part, answers = grounding_node.GroundingNode(client.node, settings), []
        listen(client.node, [topics.ANSWER], answers.append)
        sender = Sender(client.node, (*topics.VIEW_PARTS, topics.REQUEST))
        sender.send(Captured(0.0, (view,)))
        every(client.node, 0.1, lambda: sender.send(request()))
        try:
            assert client.wait(lambda: answers, 20.0)
        finally:
            part.close()
    return answers[0]


def test_a_bug_in_reading_a_reply_is_answered_as_an_error_and_the_reply_is_kept(monkeypatch):
    answer = answer_when_broken(monkeypatch, "ground")
    assert "ZeroDivisionError('a bug')" in answer.grounding.error
    assert "red chair" in answer.reply.text


def test_a_bug_in_drawing_the_boxes_does_not_cost_the_answer(monkeypatch):
    answer = answer_when_broken(monkeypatch, "annotate")
    assert (answer.grounding.error, len(answer.grounding.candidates)) == ("", 1)


def test_the_model_is_not_asked_about_a_picture_that_shows_nothing():
    white = cv2.imencode(".png", np.full((480, 640, 3), 254, np.uint8))[1].tobytes()
    answer = answer_to(dataclasses.replace(wall_view(), picture=white))
    assert (answer.reply.attempts, answer.grounding.blank) == (0, (0,))
    assert not answer.grounding.candidates


def test_one_detector_serves_each_robot_in_its_own_namespace(monkeypatch):
    opened, open_detector = [], grounding_node.open_detector
    monkeypatch.setattr(
        grounding_node, "open_detector", lambda *a, **k: opened.append(a) or open_detector(*a, **k)
    )
    white = cv2.imencode(".png", np.full((480, 640, 3), 254, np.uint8))[1].tobytes()
    views = {"r1": wall_view(), "fleet/r2": dataclasses.replace(wall_view(), picture=white)}
    answers = {name: [] for name in views}
    script = says(json.dumps({"candidates": [boxed()]}))
    with ModelServer(script) as server, private_graph() as (client, _):
        settings = load_settings((), {"model.base_url": server.base_url, "model.name": "scripted"})
        client.node.declare_parameter("robots", "r1, /fleet/r2/,r1")
        part = grounding_node.GroundingNode(client.node, settings)
        robots = {
            name: Node("robot", namespace=name, context=client.node.context) for name in views
        }
        for node in (*part.other_nodes, *robots.values()):
            client.node.executor.add_node(node)
        for name, node in robots.items():  # their looks and requests have the same ids
            listen(node, [topics.ANSWER], answers[name].append)
            sender = Sender(node, (*topics.VIEW_PARTS, topics.REQUEST))
            sender.send(Captured(0.0, (views[name],)))
            every(node, 0.1, lambda sender=sender: sender.send(request()))
        try:
            assert client.wait(lambda: all(answers.values()), 20.0)
        finally:
            part.close()
    boxes = {name: [len(one.grounding.candidates) for one in own] for name, own in answers.items()}
    assert (boxes, len(opened)) == ({"r1": [1], "fleet/r2": [0]}, 1)


@pytest.mark.parametrize("robots", ["r1,robot 2", ","])
def test_a_bad_list_of_robots_is_refused(robots):
    with private_graph() as (client, _), pytest.raises(InputError, match=r"^robots "):
        client.node.declare_parameter("robots", robots)
        grounding_node.GroundingNode(client.node, load_settings())
