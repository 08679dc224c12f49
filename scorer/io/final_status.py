"""The last status in a run's bag. A run that was killed, or a bag on its own, has no `run.json`."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sightline import topics
from sightline.bags.bag_reader import Bag
from sightline.errors import InputError
from sightline.formats.text_files import version
from sightline.records import Status


def final_status(bag: Path | None) -> Status | None:
    if bag is None:
        return None
    files = sorted(bag.glob("*")) or [bag]
    return _cached(bag, (*map(version, files),))


@lru_cache(maxsize=4096)
def _cached(bag: Path, _versions: object) -> Status | None:
    from sightline.bags import cdr  # the message types are slow to import

    with suppress(InputError):
        for message in list(Bag(bag).messages(topics=[topics.STATUS]))[-1:]:
            return Status.from_json(cdr.unpack(message.data, topics.STRING).data)
    return None
