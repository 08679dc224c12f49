"""Put a sentence to a place. It uses a mission's own clauses and routes, and changes nothing."""

import time
from collections.abc import Callable, Collection, Sequence

from agent_node.enquiry.recollection import Knowledge, recollect
from agent_node.enquiry.reply import Reply
from agent_node.enquiry.start import find_start
from agent_node.enquiry.walk import Walk
from agent_node.place.names import mark_names, parse_with_names
from agent_node.place.pictures import with_crops
from agent_node.planning.keep_out_audit import keep_out_notes
from sightline.appearance import Glossary, Like
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.instruction import TOURS, Instruction
from sightline.language.prose import ago
from sightline.language.read_back import read_back
from sightline.place import Place
from sightline.records import Wanted, is_all_done
from sightline.settings import Settings

# Embeds words, given the models that a place's things were embedded by. It may find no need to,
# and raises `InputError` if it cannot.
Embedder = Callable[[Sequence[Wanted], Collection[str]], Glossary | None]


class Enquirer:
    def __init__(
        self,
        place: Place,
        settings: Settings | None = None,
        start: Pose | None = None,
        is_whole: bool = False,
        embed: Embedder | None = None,
        like: Like | None = None,
        robot: Pose | None = None,
    ) -> None:
        """`is_whole` says that the place lacks nothing, as an annotation does.

        `robot` is a start that a live robot vouches for. It may be beyond the remembered floor.
        """
        self.known = Knowledge(place, time.time(), is_whole)
        self._embed, self._models = embed, {t.models for t in place.things if t.appearance}
        self.like = like  # of whatever a sentence says is in the photo
        self._settings = _for_paper(settings or Settings())
        self._is_start_given = bool(start or robot)
        self.start = robot or find_start(place, self._settings.robot, start)

    def ask(self, text: str) -> Reply:
        """Raises `InputError` for a sentence that cannot be read, or that needs a robot."""
        return self.reply_of(self.walk(text))

    def walk(self, text: str) -> Walk:
        """All the working, for a drawing."""
        names = self.known.place.names
        instruction = mark_names(parse_with_names(text, names), names)
        instruction = instruction.model_copy(
            update={"text": text.encode(errors="replace").decode()}
        )
        if instruction.legs[0].kind in ("stop", "pause", "resume", "not_that", "ask_again"):
            raise InputError("that is about a robot's mission, and no robot takes part here")
        if any(leg.kind in TOURS for leg in instruction.legs):
            raise InputError("only a robot can explore or patrol, and none takes part here")
        glossary, doubts = None, ["the place holds nothing yet"] * (self.known.place == Place())
        try:
            glossary = self._glossary(instruction)
        except InputError as error:
            doubts.append(f"new words cannot be matched to what was seen: {error}")
        ctx = recollect(self.known, instruction, self._settings, self.start.xy, glossary, self.like)
        walk = Walk(ctx, self.start, self.known.is_whole)
        walk.doubts += doubts
        walk.run()
        return walk

    def reply_of(self, walk: Walk) -> Reply:
        legs, keep_outs, age_s = walk.ctx.done, walk.keep_outs(), self._age_s(walk)
        known = is_all_done("completed", legs, keep_outs) and not walk.doubts
        notes = [legs[0].reason]
        if len(legs) > 1:
            notes = [f"leg {n} is {leg.state}: {leg.reason}" for n, leg in enumerate(legs, start=1)]
        notes += (note for _, note in keep_out_notes(keep_outs, "is"))
        notes += walk.doubts
        if age_s is not None:
            notes.append(f"this rests on what was seen {ago(age_s)}")
        return Reply(
            text=walk.ctx.instruction.text,
            understood=read_back(walk.ctx.instruction),
            known=known,
            reason=("" if known else "not known: ") + "; ".join(notes),
            answer=walk.ctx.guess,
            reply=walk.ctx.reply + self._whose_pose(walk),
            photos=with_crops(walk.ctx.photos, self.known.place.crops),
            legs=tuple(legs),
            keep_outs=keep_outs,
            start=self.start,
            way_points=tuple(walk.way_points),
            age_s=age_s,
        )

    def _whose_pose(self, walk: Walk) -> str:
        """No robot has said where it is, unless the start was given."""
        errand, leg = self.known.place.errand, walk.ctx.instruction.legs[0]
        if self._is_start_given or not (leg.kind == "where" and not leg.phrases):
            return ""
        if errand is None:
            return " No robot has been here, so that is only where routes begin."
        return (
            f" That is from memory: it is where I last stopped, {ago(self.known.now - errand.at)}."
        )

    def _glossary(self, instruction: Instruction) -> Glossary | None:
        said = {p.name: p for c in instruction.constraints for p in c.walk() if p.is_thing}
        wanted = [Wanted(name=name, noun=p.noun, text=p.text) for name, p in said.items()]
        return self._embed(wanted, self._models) if self._embed and self._models else None

    def _age_s(self, walk: Walk) -> float | None:
        """An answer that rests on no thing is as old as the place's latest news."""
        place, barred = self.known.place, (z.things for z in walk.ctx.avoid if z.firm)
        used = (thing for things in (*walk.chosen, walk.landmarks, *barred) for thing in things)
        news = [thing.seen_at for thing in place.things] + [search.at for search in place.searches]
        latest = max(news, default=place.errand.at if place.errand else None)
        then = min((old.seen_at for thing in used for old in thing.records), default=latest)
        return None if then is None or self.known.is_whole else round(max(self.known.now - then, 0))


def _for_paper(settings: Settings) -> Settings:
    """The way points are for a base that goes where it is sent, which the challenge's does not."""
    robot = settings.robot.model_copy(update={"kind": "rgbd"})
    return settings.model_copy(update={"robot": robot})
