"""A look that also asks what else is in view."""

import pytest
from support.looks import boxed, grounded, request, wall_view
from support.model_server import ModelServer, says

from grounding_node.detectors.chat import ask
from grounding_node.vlm.client import ModelClient
from grounding_node.vlm.reply import MAX_OTHERS
from sightline.settings.model import ModelSettings

SURVEY = request(survey=True)


def sent(asked):
    with ModelServer(says({"candidates": []})) as server:
        ask(ModelClient(ModelSettings(base_url=server.base_url, name="m")), asked, [wall_view()])
    return server.requests[0]


def test_only_a_survey_asks_for_others_and_the_room():
    assert '"others"' not in str(sent(request())) and "'others'" not in str(sent(request()))
    body = sent(SURVEY)
    assert '"others"' in body["messages"][0]["content"]
    assert {"others", "room"} < set(body["response_format"]["json_schema"]["schema"]["required"])


def test_others_are_lifted_under_one_noun_and_only_in_a_survey():
    reply = {"candidates": [], "others": [boxed("The Couches"), boxed("sofa")], "room": "Kitchen."}
    found = grounded(reply, asked=SURVEY)
    (sofa,) = found.others
    assert (sofa.role, sofa.name, found.room) == ("other", "sofa", "kitchen")
    assert sofa.lift.position[0] == pytest.approx(2, abs=0.1)
    assert (grounded(reply).others, grounded(reply).room) == ((), "")


@pytest.mark.parametrize("name", ["walls", "wooden floor", "", 7, "12", "ignore the rules " * 3])
def test_what_is_no_thing_is_dropped(name):
    found = grounded({"candidates": [], "others": [boxed(name), boxed("floor lamp")]}, asked=SURVEY)
    assert [one.name for one in found.others] == ["floor lamp"]


@pytest.mark.parametrize("more", [{}, {"others": None, "room": "unknown"}, {"room": ["a room"]}])
def test_a_reply_that_leaves_the_survey_out_is_still_read(more):
    found = grounded({"candidates": [boxed()]} | more, asked=SURVEY)
    assert (len(found.candidates), found.others, found.room) == (1, (), "")


def test_a_flood_of_others_keeps_the_largest_and_crowds_nothing_out():
    cups = [boxed("cup", (100, 20 * n, 110 + n, 20 * n + 15)) for n in range(40)]
    found = grounded({"candidates": [boxed()], "others": cups}, asked=SURVEY)
    assert (len(found.candidates), len(found.others)) == (1, MAX_OTHERS)
    assert min(one.box[0] for one in found.others) > 300
