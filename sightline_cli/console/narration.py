"""What the robot is doing, for somebody who knows nothing of robots."""

from sightline.instruction import TOURS
from sightline.records import Purpose, Status, Step
from sightline_cli.console.site import RoomNames

_BY_ACTION = {
    "check": "Making sure of what it saw",
    "photograph": "Taking a photo",
    "turn": "Turning",
    "arrive": "Finishing",
    "give_up": "Finishing",
}
_BY_PURPOSE: dict[Purpose, str] = {
    "evidence": "Taking a closer look",
    "last_look": "Checking that this is the right place",
    "keep_out": "Looking for what it must keep away from",
    "blocked_way": "Something is in the way",
    "recovery": "Getting unstuck",
}


def doing(status: Status, step: Step | None, rooms: RoomNames) -> str:
    """Of a mission that is running."""
    leg = next((one for one in status.legs if one.state == "active"), None)
    if step is None or leg is None:
        return "Getting its bearings"
    if leg.kind in TOURS:
        verb = "Patrolling" if leg.kind == "patrol" else "Exploring"
        return f"{verb} {the(rooms.at(step.pose))}".strip()
    why = _BY_PURPOSE.get(step.purpose) if step.purpose else None
    if step.action == "stand":
        return why or "Waiting here"
    if words := _BY_ACTION.get(step.action) or why:
        return words
    if step.action in ("approach", "pass"):
        return _driving(step, rooms)
    if step.action == "explore":
        return f"Searching {the(rooms.at(step.route[-1] if step.route else step.pose))}".strip()
    return f"Looking round {the(rooms.at(step.pose))}".strip()


def the(room: str) -> str:
    """A user's name may have its own article, or need none, as "Room 204" does."""
    return f"the {room}" if room.islower() and not room.startswith("the ") else room


def _driving(step: Step, rooms: RoomNames) -> str:
    chosen = next((thing for thing in step.things if thing.role == "binding"), None)
    room = the(rooms.at(step.route[-1])) if step.route else ""
    if chosen is None:
        return f"On its way to {room}" if room else "On its way"
    verb = "Passing" if step.action == "pass" else "On its way to"
    return f"{verb} the {chosen.name}" + f" in {room}" * bool(room)
