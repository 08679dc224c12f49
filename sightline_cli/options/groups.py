"""Lets commands share a list of options, which Typer has no way to say.

A command's parameter whose type is a dataclass stands for that class's fields, each an option.
"""

import dataclasses
import functools
from collections.abc import Callable
from inspect import Parameter, signature
from typing import Any


def with_groups_spread(command: Callable[..., object]) -> Callable[..., object]:
    """The command as Typer must see it, with a parameter for each option."""
    own = signature(command).parameters.values()
    groups: dict[str, Any] = {
        one.name: one.annotation for one in own if dataclasses.is_dataclass(one.annotation)
    }

    @functools.wraps(command)
    def spread(**given: Any) -> object:
        gathered = {
            name: group(**{field: given.pop(field) for field in signature(group).parameters})
            for name, group in groups.items()
        }
        return command(**given, **gathered)

    parameters = [
        each.replace(kind=Parameter.KEYWORD_ONLY)
        for one in own
        for each in (signature(one.annotation).parameters.values() if one.name in groups else [one])
    ]
    vars(spread)["__signature__"] = signature(command).replace(parameters=parameters)
    spread.__annotations__ = {one.name: one.annotation for one in parameters}
    return spread
