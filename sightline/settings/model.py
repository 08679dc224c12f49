"""Settings for the detector: a vision-language model on a server, or a model on this computer."""

import re
from typing import Literal

from pydantic import Field, JsonValue, field_validator, model_validator

from sightline import STAND_IN
from sightline.settings.group import Group
from sightline.settings.keys import variable_for, without_keys

_URL = re.compile(r"https?://([\w.-]+|\[[0-9a-fA-F:]+\])(:[0-9]{1,5})?(/[!-~]*)?", re.ASCII)


class ModelSettings(Group):
    profile: str = Field(
        default="", description="A file of config/models/ that gives this group's defaults."
    )
    backend: Literal["chat", "local"] = Field(
        default="chat", description="A model behind `base_url`, or a detector on this computer."
    )
    base_url: str = Field(
        default="", description="An OpenAI-compatible server. No server is called until it is set."
    )
    name: str = Field(
        default="",
        description="The model's name on that server, or on Hugging Face, or its folder.",
    )
    api_key_env: str = Field(
        default="",
        description="The variable that holds the key. If empty, the server's usual variable is "
        "read.",
    )
    api_key_file: str = Field(
        default="",
        description="A file that holds the key, if the variable is not set. Its path must contain"
        " a `/`.",
    )
    deadline_s: float = Field(
        default=50.0, gt=0, le=3600, description="A call ends within this time, retries included."
    )
    max_attempts: int = Field(
        default=5, ge=1, le=20, description="The most times that a request is tried."
    )
    max_wait_s: float = Field(
        default=120.0,
        ge=0,
        description="A rate limit that lasts longer than this fails the mission.",
    )
    concurrent_calls: int = Field(
        default=4,
        ge=1,
        le=4,
        description="The most calls at once. It falls to 1 after a rate limit or a time-out.",
    )
    pictures_per_request: int | None = Field(
        default=None,
        ge=1,
        le=24,
        description="The most pictures in one request. If unset, it is learnt from the server.",
    )
    first_image_index: int | None = Field(
        default=None,
        ge=0,
        le=1,
        description="The number that the model gives the first picture. If unset, it is learnt.",
    )
    count_pictures: bool = Field(
        default=True,
        description="Spend one request on checking, by its tokens, that the server drops no "
        "picture.",
    )
    box_key: Literal["box_2d", "bbox_2d"] = Field(
        default="box_2d", description="What the prompt calls a box. Either is read in a reply."
    )
    box_order: Literal["yxyx", "xyxy"] = Field(
        default="yxyx",
        description="The order of a box's numbers: ymin, xmin, ymax, xmax, or xmin, ymin, xmax, "
        "ymax.",
    )
    box_scale: Literal["thousandths", "pixels", "unit"] = Field(
        default="thousandths",
        description="A box's numbers run from 0 to 1000, are pixels of the picture as sent, or "
        "run from 0 to 1.",
    )
    picture_max_pixels: int = Field(
        default=1_000_000, ge=4096, description="A larger picture is shrunk before it is sent."
    )
    picture_multiple: int = Field(
        default=1,
        ge=1,
        le=64,
        description="Each side of a picture is sent as a multiple of this many pixels.",
    )
    response_format: Literal["json_schema", "json_object", "none"] = Field(
        default="json_schema", description="How much of the reply's form the server enforces."
    )
    token_field: Literal["max_tokens", "max_completion_tokens"] = Field(
        default="max_tokens", description="The field in which the server takes `max_tokens`."
    )
    max_tokens: int = Field(
        default=4096, ge=1, description="The longest reply, with any reasoning before it."
    )
    temperature: float | None = Field(
        default=0.2,
        ge=0,
        le=2,
        description="The sampling temperature. `null` leaves it out, as reasoning models need.",
    )
    reasoning_effort: str = Field(
        default="",
        description="Sent to the server if it is not empty. A value such as `low` shortens a call.",
    )
    extra_body: dict[str, JsonValue] = Field(
        default={},
        description="More fields for each request, where `null` removes a field. They are "
        "recorded, so never put a key here.",
    )
    extra_headers: dict[str, str] = Field(
        default={},
        description="More HTTP headers for each request. They are recorded, so never put a key "
        "here.",
    )
    input_price: float | None = Field(
        default=None, ge=0, description="US dollars for a million input tokens."
    )
    output_price: float | None = Field(
        default=None,
        ge=0,
        description="US dollars for a million output tokens. Costs are shown if both prices are "
        "set.",
    )
    verifier: str = Field(
        default="",
        description="The local detector's SigLIP or CLIP model, which names its likeliest boxes.",
    )
    verified_crops: float = Field(
        default=3.0, ge=0, le=40, description="How many boxes the verifier names for each picture."
    )
    survey_crops: float = Field(
        default=14.0,
        ge=0,
        le=40,
        description="How many it names when no noun is asked for, as in `learn`.",
    )
    min_score: float = Field(
        default=0.05,
        gt=0,
        lt=1,
        description="The local detector leaves out a box that is less likely than this.",
    )
    device: str = Field(
        default="auto",
        description="Where the local detector runs: `cpu`, `cuda` or `mps`. `auto` takes a GPU if"
        " it can.",
    )
    threads: int = Field(
        default=0,
        ge=0,
        description="The local detector's CPU threads. 0 means one for each core, up to 8.",
    )

    @property
    def calls_at_once(self) -> int:
        """A detector on this computer does one thing at a time."""
        return 1 if self.backend == "local" else self.concurrent_calls

    @property
    def key_variable(self) -> str:
        """The name of the environment variable that this server's key is read from."""
        return self.api_key_env or variable_for(self.base_url)

    @property
    def embedders(self) -> str:
        """A local detector's two models, as its embeddings are marked."""
        return f"{self.name}\n{self.verifier}"

    def cannot_match(self, embedders: str | None = None) -> str:
        """Why it cannot match a photo that those models embedded, if it cannot."""
        if self.backend != "local":
            return (
                "a photo needs the local detector (--model-profile local), since a chat model or "
                "the stand-in gives no embedding to match it with"
            )
        if embedders not in (None, self.embedders):
            return f"the photo was embedded by other models than {self.name} and {self.verifier}"
        return ""

    def cannot_judge(self) -> str:
        """Why it cannot be asked whether something is so, if it cannot."""
        if self.backend != "local" and self.name != STAND_IN:
            return ""
        return (
            f"the {'local detector' if self.backend == 'local' else STAND_IN} only finds things by "
            "their nouns, and it takes a chat model (--model-profile) to judge their state"
        )

    def cost_usd(self, input_tokens: int, output_tokens: int) -> float | None:
        """None without both prices, and where the server has counted no tokens."""
        if self.input_price is None or self.output_price is None:
            return None
        if not (input_tokens or output_tokens):
            return None
        return round((input_tokens * self.input_price + output_tokens * self.output_price) / 1e6, 6)

    @field_validator("base_url")
    @classmethod
    def _plain_url(cls, url: str) -> str:
        """Settings are recorded and shared, so a URL may not carry a secret."""
        url = url.strip()
        if "@" in url or "?" in url:
            raise ValueError("must hold no password or query: put the key in the environment")
        if url and not _URL.fullmatch(url):
            raise ValueError("must be an address such as http://localhost:8000/v1")
        return url

    @field_validator("extra_body")
    @classmethod
    def _only_extras(cls, fields: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if own := sorted({"model", "messages", "stream"}.intersection(fields)):
            raise ValueError(f"cannot set {own[0]}, which Sightline sets itself")
        return fields

    def __hash__(self) -> int:
        """The dicts would make every `Settings` unhashable."""
        return hash(self.model_dump_json(exclude={"extra_body", "extra_headers"}))

    @model_validator(mode="after")
    def _holds_no_key(self) -> "ModelSettings":
        for name, value in self:
            if without_keys(value, named=self.api_key_env) != value:
                raise ValueError(
                    f"model.{name} holds a key, and settings are recorded: "
                    "put it in the environment, and name its variable in model.api_key_env"
                )
        return self

    @field_validator("api_key_file")
    @classmethod
    def _a_path_and_not_a_key(cls, path: str) -> str:
        if path and "/" not in path:
            raise ValueError("must be a path, such as ./model.key, and not a key")
        return path

    @field_validator("api_key_env")
    @classmethod
    def _a_name_and_not_a_key(cls, name: str) -> str:
        if name and not (name.isidentifier() and name.isupper()):
            raise ValueError("must be the upper-case name of an environment variable, not a key")
        return name
