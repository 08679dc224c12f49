"""One request through the `openai` client, with a limit on the time and bytes that it may take."""

import queue
import re
import threading
import time
from collections.abc import Mapping, MutableMapping
from typing import Any
from urllib.parse import urlsplit

from grounding_node.vlm.completion import Completion, read_failure, read_success
from grounding_node.vlm.find_json import plain
from grounding_node.vlm.keys import hide
from sightline.settings.keys import OPENAI_VARIABLE, variable_for

MAX_BODY_BYTES = 2_000_000
CONNECT_S = 5.0
# The `openai` client reads its own `x-stainless` headers back, to know how to treat the reply.
_PROTOCOL_HEADER = re.compile(
    r"host|connection|user-agent|accept(-encoding)?|content-(type|length)|x-stainless-.*"
)


class Transport:
    def __init__(self, base_url: str, key: str, headers: Mapping[str, str]) -> None:
        import openai  # slow to import, and a replay never needs it

        url = urlsplit(base_url)
        local = url.hostname in ("localhost", "127.0.0.1", "::1")
        # Pictures of someone's rooms go to the server that was named, and are never redirected.
        http = openai.DefaultHttpxClient(
            follow_redirects=False,
            # A proxy cannot reach this machine's own servers, and could read a key in plain HTTP.
            trust_env=not (local or (key and url.scheme == "http")),
            verify=url.scheme == "https",  # certificates are slow to load, and plain HTTP has none
            event_hooks={"request": [lambda sent: address(sent.headers, base_url, key, headers)]},
        )
        self._openai = openai.OpenAI(
            base_url=base_url, api_key=key or "none", max_retries=0, http_client=http
        )
        self._completions = self._openai.chat.completions.with_streaming_response
        self._key = key

    def post(self, body: dict[str, Any], limit_s: float) -> Completion:
        """Return within `limit_s` of real time, whatever the server does.

        The client's timeout is for each read, so a server that drips bytes never trips it. The
        request therefore runs on a thread that can be left behind, and that ends by itself.
        """
        outcome: queue.SimpleQueue[Completion] = queue.SimpleQueue()
        threading.Thread(
            target=lambda: outcome.put(self._exchange(body, limit_s)),
            name="model-request",
            daemon=True,
        ).start()
        try:
            return outcome.get(timeout=limit_s)
        except queue.Empty:
            return too_late(limit_s)

    def model_names(self) -> list[str]:
        try:
            listed = self._openai.models.list(timeout=CONNECT_S).data
            names = [plain(hide(model.id, self._key)).removeprefix("models/") for model in listed]
        except Exception:  # many servers have no such list, or one in another form
            return []
        return sorted(set(filter(None, names)))

    def close(self) -> None:
        self._openai.close()

    def _exchange(self, body: dict[str, Any], limit_s: float) -> Completion:
        import openai

        try:
            return self._download(body, limit_s)
        except openai.APIStatusError as error:
            response = error.response
            return read_failure(response.status_code, response.content, response.headers, self._key)
        except Exception as error:  # while a body is read, the HTTP library's own errors come raw
            cause = error.__cause__ or error
            if type(cause).__name__ in ("ReadTimeout", "WriteTimeout", "TimeoutError"):
                return too_late(limit_s)
            why = plain(hide(str(cause), self._key)) or type(cause).__name__
            return Completion(error=f"the connection to {self._openai.base_url} failed: {why}")

    def _download(self, body: dict[str, Any], limit_s: float) -> Completion:
        import openai

        end, received = time.monotonic() + limit_s, bytearray()
        # `extra_body` reaches the server as it is, whatever fields this release of `openai` knows.
        with self._completions.create(
            model=body["model"],
            messages=[],
            extra_body=body,
            timeout=openai.Timeout(limit_s, connect=min(limit_s, CONNECT_S)),
        ) as response:
            for chunk in response.iter_bytes():
                received += chunk
                if len(received) > MAX_BODY_BYTES:
                    return Completion(error=f"the reply is larger than {MAX_BODY_BYTES} bytes")
                if time.monotonic() > end:
                    return too_late(limit_s)
        return read_success(bytes(received), self._key)


def address(
    headers: MutableMapping[str, str], base_url: str, key: str, extra: Mapping[str, str]
) -> None:
    """Leave a request only the headers that are meant for its server.

    The `openai` client adds an organisation, a project and any others that the environment has
    for OpenAI. Each release reads more, so the headers that may stay are listed, and not those.
    """
    if variable_for(base_url) != OPENAI_VARIABLE:
        for name in [name for name in headers if not _PROTOCOL_HEADER.fullmatch(name.lower())]:
            del headers[name]
        headers["Authorization"] = f"Bearer {key or 'none'}"
    headers.update(extra)


def too_late(limit_s: float) -> Completion:
    return Completion(error=f"the model timed out after {limit_s:.3g} s")
