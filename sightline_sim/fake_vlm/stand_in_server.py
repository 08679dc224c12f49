"""The stand-in model as a chat-completions server on loopback."""

import base64
import contextlib
import json
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import cv2
import numpy as np

from sightline import STAND_IN
from sightline.errors import InputError
from sightline.geometry import Array
from sightline.settings import Settings
from sightline.settings.model import ModelSettings
from sightline.settings.sim import SimSettings
from sightline_sim.fake_vlm.card_reading import answer_cards, is_card, judge_cards
from sightline_sim.fake_vlm.stand_in import CropTask, Json, StandIn, TaskLine
from sightline_sim.worlds import noise

MODEL_NAME = STAND_IN
MOST_PICTURES = 6
_FAULTS = ("cut off", "not JSON", 429, 500)


class StandInServer:
    """Use it in a `with` block. It calls `spend(seconds)` before each reply, on its own thread.

    In one process, `spend` adds the time to the simulated clock. On the graph, it blocks until
    that much simulated time has passed.
    """

    def __init__(
        self,
        stand_in: StandIn,
        settings: SimSettings,
        spend: Callable[[float], object],
        port: int = 0,
    ) -> None:
        self._stand_in, self._spend = stand_in, spend
        self._noise, self._call_s = noise.LEVELS[settings.noise], settings.call_s
        self._random = noise.stream(settings.seed, "faults")
        self._lock = threading.Lock()
        self._server = _Server(self.respond, port)
        self.base_url = f"http://127.0.0.1:{self._server.server_address[1]}/v1"

    def __enter__(self) -> "StandInServer":
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def configure(self, settings: Settings) -> Settings:
        """The settings with the model pointed here. Only its limits on time and count are kept."""
        limits = {"max_attempts", "max_wait_s", "concurrent_calls", "pictures_per_request"}
        kept = settings.model.model_dump(include={"deadline_s", *limits})
        model = ModelSettings(base_url=self.base_url, name=MODEL_NAME, **kept)
        return settings.model_copy(update={"model": model})

    def respond(self, body: bytes) -> tuple[int, Json]:
        """The HTTP status and the JSON body for one request."""
        try:
            task, files = _read_request(body)
            with self._lock:
                answer, boxes = self._answer(task, files)
                answer = _held_to(_schema_in(body), answer)
                bad = self._random.random() < self._noise.bad_replies
                which = self._random.integers(len(_FAULTS))
        except (ValueError, InputError) as error:
            return _error(400, str(error))
        self._spend(self._call_s or self._noise.call_seconds(len(files), boxes))
        text, fault = json.dumps(answer), _FAULTS[which] if bad else None
        if isinstance(fault, int):
            return _error(fault, "the stand-in model drew a bad reply")
        if fault == "cut off":
            return 200, _completion(text[: len(text) // 2], "length")
        if fault == "not JSON":
            return 200, _completion("I can see a room with some furniture in it.", "stop")
        return 200, _completion(text, "stop")

    def _answer(self, task: TaskLine | CropTask, files: list[bytes]) -> tuple[Json, int]:
        """The reply, and how many boxes it writes about."""
        if isinstance(task, CropTask):
            views = {crop.image_index for crop in task.crops}
            if max(views, default=0) >= len(files):
                raise ValueError(f"a crop is of picture {max(views)}, which is not in the request")
            pictures = [self._decode(f) if n in views else np.empty(0) for n, f in enumerate(files)]
            cards = all(is_card(pictures[number]) for number in views)
            return (judge_cards if cards else self._stand_in.judge)(task, pictures), len(task.crops)
        pictures = [self._decode(file) for file in files]
        read = answer_cards if all(map(is_card, pictures)) else self._stand_in.answer
        answer = read(task, pictures)
        return answer, json.dumps(answer).count('"box_2d"')

    def _decode(self, file: bytes) -> Array:
        picture = cv2.imdecode(np.frombuffer(file, np.uint8), cv2.IMREAD_COLOR) if file else None
        if picture is None or not (file.startswith(b"\x89PNG") or self._stand_in.can_read(picture)):
            raise ValueError(
                "the stand-in model reads only PNG pictures, or those whose ids it was handed, "
                "in data URLs"
            )
        return picture


def _read_request(body: bytes) -> tuple[TaskLine | CropTask, list[bytes]]:
    try:
        parts = [part for message in json.loads(body)["messages"] for part in _parts(message)]
        lines = [line for part in parts for line in part.get("text", "").split("\n")]
        urls = [part["image_url"]["url"] for part in parts if part["type"] == "image_url"]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ValueError("this is not a chat-completions request") from None
    tasks = [line.removeprefix("TASK: ") for line in lines if line.startswith("TASK: {")]
    if not tasks or not urls:
        raise ValueError("the stand-in model only boxes objects in pictures")
    if len(urls) > MOST_PICTURES:
        raise ValueError(f"the stand-in model takes at most {MOST_PICTURES} pictures in a call")
    fields = json.loads(tasks[-1])
    task = CropTask.model_validate(fields) if "crops" in fields else TaskLine.model_validate(fields)
    return task, [base64.b64decode(str(url).partition(";base64,")[2]) for url in urls]


def _schema_in(body: bytes) -> Json:
    asked: Json = json.loads(body).get("response_format") or {}
    return dict(asked.get("json_schema", {}).get("schema", {}))


def _held_to(schema: Json, value: Any) -> Any:
    """Without the fields that the schema lacks, as from a server that enforces it."""
    if isinstance(value, list):
        return [_held_to(schema.get("items", {}), item) for item in value]
    if isinstance(value, dict) and (fields := schema.get("properties")):
        return {key: _held_to(fields[key], one) for key, one in value.items() if key in fields}
    return value


def _parts(message: Json) -> Any:
    content = message["content"]
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _completion(text: str, finish_reason: str) -> Json:
    """With no `usage`: the stand-in has no tokens to count."""
    message = {"role": "assistant", "content": text}
    choice = {"index": 0, "message": message, "finish_reason": finish_reason}
    head = {"id": MODEL_NAME, "object": "chat.completion", "created": 0, "model": MODEL_NAME}
    return {**head, "choices": [choice]}


def _error(status: int, message: str) -> tuple[int, Json]:
    return status, {"error": {"message": message, "type": "stand_in_error", "code": None}}


class _Server(ThreadingHTTPServer):
    def __init__(self, respond: Callable[[bytes], tuple[int, Json]], port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.respond = respond


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        body = self.rfile.read(int(length) if length.isdecimal() else 0)
        if self.path.endswith("/chat/completions"):
            status, reply = self.server.respond(body)
        else:
            status, reply = _error(404, f"no such path: {self.path}")
        data = json.dumps(reply).encode()
        with contextlib.suppress(ConnectionError):  # the client's deadline has passed
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        """Keep the terminal for the mission's progress."""
