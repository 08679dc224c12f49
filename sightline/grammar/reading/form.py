"""What a model fills in. It is an `Instruction` made flat, since few servers enforce recursion."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

from sightline.instruction import Order, Spot

Link = Literal[
    "near", "on", "supports", "above", "below", "between", "closest", "farthest", "far", "in",
    "left_of", "right_of", "in_front_of", "behind", "seen_facing",
]  # fmt: skip
Verb = Literal[
    "goto", "pass_near", "pass_through", "pass_between", "stop_between", "visit_each", "leave_room",
    "avoid_near", "avoid_between", "turn_left", "turn_right", "forward", "backward", "wait",
    "go_back", "go_back_one", "face", "photograph", "judge", "explore", "patrol",
    "find", "where_is", "count", "exists", "which_nearer", "which_farther",
    "what_in", "what_on", "what_near", "what_under", "what_above", "what_in_view", "what_around",
    "ask_again", "not_that", "stop", "pause",
]  # fmt: skip
Unit = Literal["m", "cm", "ft", "steps", "s", "min", "h", "degrees"]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class FormLink(_Strict):
    link: Link
    of: list[int]  # the ids of things


class FormThing(_Strict):
    id: int
    quote: str
    noun: str
    looks: list[str] = []
    detail: str = ""
    which: Literal["the", "any", "all", "other"] = "the"
    count: int | None = None
    rank: Order | None = None
    nth: int | None = None  # of its rank, or of its "closest" or "farthest"
    spots: list[Spot] = []
    placed: list[FormLink] = []


class FormClause(_Strict):
    kind: Verb
    quotes: list[str]
    things: list[int] = []
    amount: float | None = None
    unit: Unit | None = None
    state: str = ""  # of a `judge`
    fresh: bool = False

    @property
    def forbids(self) -> bool:
        return self.kind.startswith("avoid")


class Form(_Strict):
    things: list[FormThing] = []
    clauses: list[FormClause] = []  # the legs are in driving order
    idle: list[str] = []
    problem: str | None = ""
