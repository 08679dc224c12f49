"""Read a sentence by the grammar, or else ask the model to."""

from collections.abc import Sequence

from agent_node.execution.calls import Calls
from agent_node.execution.robot_interface import Activity
from agent_node.place.names import parse_with_names
from sightline import events
from sightline.errors import SightlineError
from sightline.grammar import ParseError, UnsupportedError
from sightline.instruction import Instruction
from sightline.place import Name
from sightline.records import ParseRequest
from sightline.settings.model import ModelSettings


def why_unable(instruction: Instruction, model: ModelSettings) -> str:
    """Why the robot must not set out on it with this model, if it must not."""
    asked = [leg.text for leg in instruction.legs if leg.question]
    return f'cannot answer "{asked[0]}": {why}' if asked and (why := model.cannot_judge()) else ""


def understand(text: str, names: Sequence[Name], calls: Calls) -> Activity[Instruction]:
    try:
        return parse_with_names(text, names)
    except UnsupportedError:
        raise  # a model's reading cannot help
    except ParseError as error:
        problem = str(error)
    request = ParseRequest(id=calls.new_id(), text=text, problem=problem)
    parsed = yield from calls.exchange(request, events.Parsed)
    if parsed and parsed.result.instruction:
        return parsed.result.instruction
    why = parsed.result.error if parsed else "no answer came"
    if problem not in why:  # the grounder's own errors begin with it
        why = f"{problem} (the model could not help: {why})"
    raise SightlineError(why)
