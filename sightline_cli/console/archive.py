"""What the robot keeps on disk: its place and its past runs."""

import asyncio
import base64
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from agent_node.place.store import Store
from sightline.errors import SightlineError
from sightline.events import Cloud, Scan
from sightline.formats.text_files import version
from sightline.geometry import Pose
from sightline.spatial.rigid import Rigid
from sightline_cli.console import past_runs, schema, site
from sightline_cli.console.limits import ConflictError, NotFoundError, Rate, TooManyError
from sightline_cli.console.workers import Workers

_FADING_S = 3600  # beliefs fade, so even a place that is unchanged is read again
_NO_PLACE = "the robot keeps no place on this computer: start it with place:=DIR"


class Folders(NamedTuple):
    place: Path | None = None
    runs: Path | None = None


class Archive:
    """The place is read ahead of need, so that no page waits for it."""

    def __init__(self, folders: Callable[[], Folders], rate: Rate) -> None:
        self._folders, self._rate, self._workers = folders, rate, Workers()
        self._reading, self._read = asyncio.Lock(), ""
        self.survey = site.Survey.of_nothing("the place is being read")

    async def refresh(self) -> None:
        """It costs next to nothing unless the place has changed."""
        async with self._reading:
            try:
                folder = self._place()
                now = f"{hash((folder, version(Store(folder).path), time.time() // _FADING_S)):x}"
                if now != self._read:
                    self._read = now  # a damaged place is not read again until it changes
                    self.survey = await self._workers.run(site.survey, folder, now)
            except TooManyError:
                self._read = ""
            except (SightlineError, OSError) as error:
                self.survey = site.Survey.of_nothing(str(error))

    async def ask(self, text: str, start: Pose | None) -> schema.Recollection:
        self._rate.take()
        return await self._workers.run(site.ask, self._place(), text, start)

    async def find_frame(self, last: Rigid | None, sweep: Scan | Cloud | None) -> Rigid | None:
        self._rate.take()
        return await self._workers.run(site.find_frame, self._place(), last, sweep)

    async def change(self, wanted: schema.Change) -> str:
        self._rate.take()
        told = await self._workers.run(site.change, self._place(), wanted)
        await self.refresh()
        return told

    def picture(self, thing: str) -> bytes:
        if thing not in self.survey.pictures:
            raise NotFoundError("the place has no picture of such a thing")
        return base64.b64decode(self.survey.pictures[thing])

    async def runs(self, start: int) -> schema.PastRuns:
        return await self._workers.run(past_runs.listed, self._runs(), start)

    async def atlas(self, name: str) -> bytes:
        self._rate.take()
        return await self._workers.run(past_runs.atlas, self._runs(), name)

    def close(self) -> None:
        self._workers.close()

    def _place(self) -> Path:
        if (folder := self._folders().place) is None:
            self._read = ""
            raise ConflictError(_NO_PLACE)
        return folder

    def _runs(self) -> Path:
        if (folder := self._folders().runs) is None:
            raise ConflictError("the robot keeps its runs on another computer, or is not running")
        return folder
