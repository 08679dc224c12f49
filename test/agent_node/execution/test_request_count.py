from support import awkward_servers as quirks
from support.missions import Trial
from support.sim_worlds import block, room

from agent_node.execution.request_count import RequestCount
from sightline.events import Parsed, Tick
from sightline.records import ModelReply, ParseRequest, ParseResult
from sightline.settings.model import ModelSettings

ASKED = ParseRequest(id="m/call-1", text="", problem="")


def answer(request_id, attempts):
    reply = ModelReply(request_id=request_id, model="", attempts=attempts)
    return Parsed(0.0, reply, ParseResult(request_id=request_id))


def test_a_mission_counts_what_the_server_received(monkeypatch):
    """The long wait is the mission's and the short one the client's. The look goes in parts."""
    bodies = quirks.put_in_front(monkeypatch, quirks.limited(41, 1), quirks.takes(2))
    status = Trial(room(block("sofa", -2.0, 0.3), half=3.0), "Go to the sofa.").status
    assert status.model_requests == len(bodies) >= status.model_calls + 4
    assert status.cost_usd is None


def test_a_question_is_one_request_until_its_own_reply_says_more():
    count = RequestCount(ModelSettings())
    count.note(Tick(0.0, None), [ASKED])
    count.note(answer("earlier/call-1", 5), [])
    assert count.total == 1
    for _ in range(2):
        count.note(answer(ASKED.id, 3), [])
    assert count.total == 3


def test_the_local_detector_takes_no_requests():
    count = RequestCount(ModelSettings(backend="local"))
    count.note(Tick(0.0, None), [ASKED])
    assert count.total == 0
