"""What a path of positions, with no headings and no times, can show of each kind of leg."""

from sightline.instruction import TOLD, Instruction

_STANDING = ("wait", "turn", "face")
_ENDS_SOMEWHERE = ("goto", "find", "stop_between", "go_back")
_NOT_SHOWN = {
    "wait": "a path does not show a wait",
    "turn": "a path does not show a turn",
    "move": "a path does not show which way is forward",
    "explore": "a path does not show what was seen",
    "patrol": "a path does not show what was seen",
    "count": "a path does not show a count",
    "exists": "a path does not show a yes or a no",
    **dict.fromkeys(TOLD, "a path does not show an answer in words"),
    "ask_again": "it is about another mission",
    "photograph": "a path does not show a photo",
    "judge": "a path does not show a yes or a no",
    "face": "a path does not show a turn",
    "stop": "it is about another mission",
    "pause": "it is about another mission",
    "resume": "it is about another mission",
    "not_that": "it is about another mission",
}


def why_not_judged(instruction: Instruction, index: int) -> str:
    """Empty for a constraint that takes a share of the marks."""
    constraint = instruction.constraints[index]
    if constraint.from_memory:
        return "it may be answered from memory, with no drive"
    if constraint.kind == "go_back":
        driven = sum(leg.kind not in _STANDING for leg in instruction.legs[:index])
        if not driven:
            return "it goes back to where an earlier mission began"
        if constraint.back_to == "previous" and driven > 1:
            return "a path does not show where the leg before began"
    return _NOT_SHOWN.get(constraint.kind, "")


def is_final(instruction: Instruction, index: int) -> bool:
    """Whether the robot must end where this leg leads, so that only its last pose counts."""
    later = instruction.legs[index + 1 :]
    kind = instruction.constraints[index].kind
    return kind in _ENDS_SOMEWHERE and all(leg.kind in _STANDING for leg in later)
