"""Reads back what the recorder wrote: the settings, then the mission's events in order."""

from collections.abc import Iterator
from pathlib import Path

from sightline import __version__, topics
from sightline.bags import cdr, wire
from sightline.bags.bag_reader import Bag
from sightline.bags.run_folder import find_bag
from sightline.errors import InputError
from sightline.records import Record
from sightline.settings import Settings
from sightline.settings.load import StoredSettings


class Header(Record):
    """A recording's first message."""

    sightline_version: str = __version__
    settings: StoredSettings


class Recording:
    """A bag of one mission, or the run folder around it."""

    def __init__(self, path: Path) -> None:
        self._bag = Bag(find_bag(path))
        self.path = self._bag.path
        first = next(self._bag.messages(topics=[topics.SETTINGS]), None)
        if first is None:
            raise InputError(f"{self.path}: not a Sightline recording: it has no {topics.SETTINGS}")
        try:
            self.header = Header.from_json(cdr.unpack(first.data, topics.STRING).data)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None

    @property
    def settings(self) -> Settings:
        return self.header.settings

    @property
    def problems(self) -> list[str]:
        """Why the recording is incomplete. The list is final once `events` has ended."""
        return self._bag.problems

    def events(self, depth: bool = True) -> Iterator[wire.Event]:
        """Inputs and outputs, as far as the bag goes. Without `depth`, views have no readings."""
        decoder = wire.Decoder(depth)
        wanted = (wire.RECORD_TOPICS | wire.ARRAY_TOPICS) - (set() if depth else {topics.DEPTH})
        for message in self._bag.messages(topics=wanted):
            try:
                yield from decoder.feed(message.topic, message.data)
            except InputError as error:
                raise InputError(f"{self.path}: {error}") from None
            if decoder.waiting:  # in a bag, a record's arrays come before it
                self.problems.append(f"a record on {message.topic} has lost its data")
                return


def read_events(bag: Path, depth: bool = True) -> Iterator[wire.Event]:
    return Recording(bag).events(depth)
