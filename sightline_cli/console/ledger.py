"""Every errand that the console knows of: its own, and those that others gave the robot."""

import threading
import time
from typing import NamedTuple

from sightline.errors import SightlineError
from sightline.geometry import Point3
from sightline.records import Photo, Status
from sightline.ros.commander import Commander, Task
from sightline.runtime.queue_state import Entry
from sightline_cli.console.limits import ERRANDS_KEPT, NotFoundError
from sightline_cli.console.lookout import BoxedPicture, RobotLookout, newest
from sightline_cli.console.schema import ErrandReport, ErrandState, Shown, WhichOne

_GONE = "the robot was lost before this ended: make sure that it has stopped"
_TOLD = ("outcome", "reason", "answer", "reply", "understood", "legs", "keep_outs")
_Seen = tuple[str, BoxedPicture, Point3 | None]  # what it is of, and where that is


class Page(NamedTuple):
    """An errand, and the pictures that its paths lead to."""

    errand: ErrandReport
    pictures: dict[str, BoxedPicture]


class Ledger:
    def __init__(self, robot: Commander, lookout: RobotLookout) -> None:
        self._robot, self._lookout, self._lock = robot, lookout, threading.RLock()
        self._tasks: dict[str, Task] = {}  # ours, until they end
        self._others: dict[str, Entry] = {}  # the same, but they came by another way
        self._ended: dict[str, Page] = {}
        self._missed_at: dict[str, float] = {}

    def add(self, task: Task) -> ErrandReport:
        with self._lock:
            self._others.pop(task.id, None)  # the queue may have told of it first
            self._tasks[task.id] = task
            return self.page(task.id).errand

    def task(self, identity: str) -> Task | None:
        return self._tasks.get(identity)

    def page(self, identity: str) -> Page:
        with self._lock:
            if page := self._open().get(identity) or self._ended.get(identity):
                return page
        raise NotFoundError("the console knows no such errand")

    def errands(
        self, most_ended: int
    ) -> tuple[ErrandReport | None, list[ErrandReport], list[ErrandReport]]:
        """The one that runs, those that wait in their order, and the latest that have ended."""
        with self._lock:
            live = [page.errand for page in self._open().values()]
            ended = [page.errand for page in list(self._ended.values())[: -most_ended - 1 : -1]]
        turns = {entry.id: turn for turn, entry in enumerate(self._robot.queue().waiting)}
        waiting = (errand for errand in live if errand.state == "queued")
        running = next((errand for errand in reversed(live) if errand.state != "queued"), None)
        return running, sorted(waiting, key=lambda one: turns.get(one.id, len(turns))), ended

    def _open(self) -> dict[str, Page]:
        """Those that have not ended. Any that has just done so is filed."""
        queue = self._robot.queue()
        listed = {one.id or one.mission: one for one in (queue.running, *queue.waiting) if one}
        known = self._tasks.keys() | self._ended.keys()
        self._others |= {key: entry for key, entry in listed.items() if key not in known}
        pages = {key: self._of_other(key, key in listed) for key in self._others}
        pages |= {key: self._of_task(task) for key, task in self._tasks.items()}
        for key in [key for key, page in pages.items() if page.errand.state == "ended"]:
            for unfinished in (self._tasks, self._others, self._missed_at):
                unfinished.pop(key, None)
            self._ended = newest(self._ended | {key: pages.pop(key)}, ERRANDS_KEPT)
        return pages

    def _of_task(self, task: Task) -> Page:
        state, status = task.state, task.status()
        entry = Entry(id=task.id, text=task.text, sender=task.sender, mission=task.mission)
        if state == "ended" and not (status and status.outcome):
            try:
                status = task.result(0)  # it has no run folder to wait for
            except SightlineError:
                status = _cut_short(entry, status, _GONE)
        return self._page(entry, state, status)

    def _of_other(self, key: str, is_listed: bool) -> Page:
        entry = self._others[key].model_copy(update={"id": key})
        status = self._lookout.missions.get(entry.mission)
        if status and status.outcome:
            return self._page(entry, "ended", status)
        # The queue and the status have a topic each, so either may come first.
        now = time.monotonic()
        if not is_listed and now - self._missed_at.setdefault(key, now) > 1.0:
            why = _GONE if entry.mission else "it left the queue"
            return self._page(entry, "ended", _cut_short(entry, status, why))
        return self._page(entry, "running" if entry.mission else "queued", status)

    def _page(self, entry: Entry, state: ErrandState, status: Status | None) -> Page:
        pictures: dict[str, BoxedPicture] = {}

        def shown(key: str, of: str, snapshot: BoxedPicture, at: Point3 | None) -> Shown:
            pictures[key] = snapshot
            path = f"/api/errands/{entry.id}/pictures/{key}" if snapshot.picture else ""
            return Shown(of=of, picture=path, position=at and self._lookout.to_place.point3(at))

        told = {name: getattr(status, name) for name in _TOLD} if status else {}
        if status and state == "ended":
            photos = enumerate(self._photos(status), start=1)
            told["success"] = status.success
            told["photos"] = [shown(str(number), *photo) for number, photo in photos]
        if status and state == "asking" and (asked := status.question):
            tag = f"{abs(hash(asked.id)):x}"  # so that a new question's pictures have new paths
            options = enumerate(asked.options, start=1)
            both = tuple(shown(f"{tag}-{n}", *_of_photo(one)) for n, one in options)
            told["question"] = WhichOne(id=asked.id, text=asked.text, options=both)
        said = {"id": entry.id, "text": entry.text, "sender": entry.sender, "run": entry.mission}
        return Page(ErrandReport.model_validate({**said, "state": state, **told}), pictures)

    def _photos(self, status: Status) -> list[_Seen]:
        """Those that it was asked for; or else the clearest of each thing that it went to."""
        if status.photos:
            return [_of_photo(photo) for photo in status.photos if photo.jpeg]
        reached = (leg for leg in status.legs if leg.state in ("done", "unsure"))
        return [
            (f"the {one.name}", snapshot, leg.position)
            for leg in reached
            for one in leg.pictures
            if (snapshot := self._lookout.snapshot(one))
        ]


def _of_photo(photo: Photo) -> _Seen:
    return photo.of, BoxedPicture(photo.data), photo.position


def _cut_short(entry: Entry, last: Status | None, reason: str) -> Status:
    last = last or Status(mission=entry.mission, instruction=entry.text, state="ended")
    outcome = "failed" if reason == _GONE else "cancelled"
    return last.model_copy(update={"state": "ended", "outcome": outcome, "reason": reason})
