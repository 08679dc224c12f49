"""A mock chat model. The stand-in draws its boxes, and a test scripts what it says of a photo."""

import json
from contextlib import contextmanager

from support.model_server import ModelServer, raw, says
from support.sim_worlds import sim_settings

from sightline_sim.fake_vlm.stand_in_server import StandInServer
from sightline_sim.robots import build

CANNOT_TELL = "cannot tell"


@contextmanager
def mock_judge(world, *answers):
    """Each answer is a word, or a behaviour of `ModelServer`. The last one repeats.

    The server has the `settings` that point to it, and the task of each question in `asked`.
    """
    settings = sim_settings()
    with StandInServer(build(world, settings)[1], settings.sim, lambda _: None) as eyes:

        def behave(handler):
            parts = handler.body["messages"][-1]["content"]
            task = json.loads(parts[-1]["text"].rpartition("TASK: ")[2])
            if "question" not in task:
                code, reply = eyes.respond(json.dumps(handler.body).encode())
                return raw(reply, code)(handler)
            server.asked.append(task)
            answer = answers[min(len(server.asked), len(answers)) - 1]
            reply = answer if callable(answer) else says({"seen": "I saw it", "answer": answer})
            return reply(handler)

        with ModelServer(behave) as server:
            server.asked = []
            server.settings = {
                "model.base_url": server.base_url,
                "model.name": "mock",
                "sim.stand_in": False,
                "sim.call_s": 3,
            }
            yield server
