"""Which errand runs and which wait their turn, as the mission node tells everybody."""

from sightline.records import Part, Record

MOST_SENDER_CHARACTERS = 60


class Entry(Part):
    id: str  # its sender's ticket. A sentence from the instruction topic has none.
    text: str
    sender: str = ""  # as the sender gave it: a label, and no proof
    mission: str = ""  # once it has started


class QueueState(Record):
    running: Entry | None = None
    waiting: tuple[Entry, ...] = ()  # the next first
    held: str = ""  # why they wait for a resume, if they do
    limit: int = 0  # on how many may wait
