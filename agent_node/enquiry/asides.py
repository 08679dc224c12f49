"""Answers questions from memory beside a running errand, of which it touches nothing."""

import logging
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from agent_node.enquiry.enquirer import Enquirer
from agent_node.place.moving import moved_place
from agent_node.policy.telling.questions import may_be_told
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.instruction import Instruction
from sightline.place import Place
from sightline.records import Status
from sightline.settings import Settings
from sightline.spatial.rigid import Rigid


class Asides:
    """It works in a thread of its own, so that a large place never delays a stop."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._worker = ThreadPoolExecutor(1, "memory")
        self._asked: dict[str, Future[Status | None]] = {}

    def ask(
        self, name: str, instruction: Instruction, place: Place, robot: Pose, frame: Pose | None
    ) -> None:
        """`frame` is the place's, in the robot's map frame."""
        move = Rigid(*frame) if frame else Rigid()
        self._asked[name] = self._worker.submit(
            lambda: self._answer(name, instruction.text, moved_place(place, move), robot)
        )

    def drop(self, name: str) -> None:
        if asked := self._asked.pop(name, None):
            asked.cancel()

    def finished(self) -> Iterator[tuple[str, Status | None]]:
        """Each by its name, once. It has no answer if the robot must go and look."""
        for name in [name for name, asked in self._asked.items() if asked.done()]:
            yield name, self._asked.pop(name).result()

    def _answer(self, name: str, text: str, place: Place, robot: Pose) -> Status | None:
        try:
            enquirer = Enquirer(place, self._settings, robot=robot)
            walk = enquirer.walk(text)
            reply = enquirer.reply_of(walk)
        except InputError:
            return None
        except Exception:  # a fault of ours must not take the node down: the question can wait
            logging.getLogger(__name__).exception("memory could not be asked")
            return None
        if walk.ctx.answer is None:
            return None
        told = {field: getattr(reply, field) for field in _TOLD_FIELDS}
        return Status(mission=name, instruction=text, state="ended", outcome="completed", **told)


_TOLD_FIELDS = ("legs", "answer", "reply", "age_s", "photos", "reason")


def is_for_memory(instruction: Instruction) -> bool:
    return all(map(may_be_told, instruction.legs)) and not instruction.keep_outs
