"""A place on disk: one SQLite file, with a table for each field of `Place` and a row of JSON for
each record. Every change is one transaction, so a crash or a full disk leaves the place as it was.
"""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

import zstandard

from agent_node.place.corrections import corrected
from agent_node.place.limits import within_limits
from agent_node.place.names import check_zone
from agent_node.place.packing import floor_of, unpack
from sightline.errors import InputError, SightlineError
from sightline.place import Place

FILE = "place.sqlite"
FORMAT_VERSION = 3

_APPLICATION_ID = int.from_bytes(b"SGHT", "big")
_SINGLE = ("floor", "errand")  # these tables have one row at most
# The version that brought each later table. A record fills in for itself what it lacked before.
_SINCE = {"crops": 2, "corrections": 3, "room_kinds": 3}
_DAMAGE = (
    InputError,
    ValueError,
    TypeError,
    LookupError,
    OverflowError,
    sqlite3.DatabaseError,
    zstandard.ZstdError,
)
_BUSY_S = 10.0  # for another process to finish its transaction


class Store:
    """A folder with no file in it holds an empty place. Any thread may call any method."""

    def __init__(self, folder: Path) -> None:
        self.path = folder.expanduser() / FILE

    def exists(self) -> bool:
        return self.path.is_file() and self.path.stat().st_size > 0

    def read(self) -> Place:
        if self.path.parent.exists() and not self.path.parent.is_dir():
            raise InputError(f"{self.path.parent}: is a file, and a place is a folder")
        if not self.path.exists():
            return Place()
        with self._transaction("BEGIN") as database:
            return self._load(database)

    def update(self, change: Callable[[Place], Place]) -> Place:
        """Store what `change` makes of the stored place, with no other writer in between."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.path.parent}: cannot be made: {error.strerror}") from None
        with self._transaction("BEGIN IMMEDIATE") as database:
            before = self._load(database)
            after = within_limits(corrected(change(before)))
            database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
            database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            for table, value in after:
                database.execute(f"CREATE TABLE IF NOT EXISTS {table} (record TEXT NOT NULL)")
                if value is not getattr(before, table):
                    records = filter(None, [value]) if table in _SINGLE else value
                    database.execute(f"DELETE FROM {table}")
                    rows = ((record.model_dump_json(),) for record in records)
                    database.executemany(f"INSERT INTO {table} VALUES (?)", rows)
            return after

    @contextlib.contextmanager
    def _transaction(self, begin: str) -> Iterator[sqlite3.Connection]:
        try:
            with contextlib.closing(sqlite3.connect(self.path, _BUSY_S)) as database, database:
                database.execute("PRAGMA secure_delete = ON")  # what is forgotten leaves the file
                database.execute(begin)
                yield database
        except sqlite3.OperationalError as error:  # full, locked or read-only
            raise SightlineError(f"{self.path}: {error}") from None
        except sqlite3.DatabaseError as error:
            raise self._damaged(error) from None

    def _load(self, database: sqlite3.Connection) -> Place:
        ((owner,), (version,), (tables,)) = (
            database.execute(query).fetchone()
            for query in ("PRAGMA application_id", "PRAGMA user_version", "PRAGMA schema_version")
        )
        if not tables:  # as a first write leaves it, if it is cut short
            return Place()
        if owner != _APPLICATION_ID:
            raise InputError(f"{self.path}: is another program's database, and is left as it is")
        if version > FORMAT_VERSION:
            raise InputError(
                f"{self.path}: has format version {version}, and this Sightline reads up to "
                f"{FORMAT_VERSION}: upgrade Sightline"
            )
        try:
            place = Place.model_validate_json(_as_json(database, version))
            if place.floor:  # now, and not in the middle of a mission
                floor_of(place.floor)
            for search in place.searches:
                unpack(search.cells)
            for zone in place.zones:
                check_zone(zone)
        except _DAMAGE as error:
            raise self._damaged(error) from None
        return place

    def _damaged(self, error: Exception) -> InputError:
        cause = " ".join(str(error).split()[:16])[:200]
        return InputError(f"{self.path}: is damaged or is no place, and is left as it is: {cause}")


def _as_json(database: sqlite3.Connection, version: int) -> str:
    fields = []
    for table in (name for name in Place.model_fields if version >= _SINCE.get(name, 0)):
        rows = ",".join(str(row[0]) for row in database.execute(f"SELECT record FROM {table}"))
        fields.append(f'"{table}":' + ((rows or "null") if table in _SINGLE else f"[{rows}]"))
    return "{" + ",".join(fields) + "}"
