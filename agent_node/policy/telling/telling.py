"""An answer in words, and the things that it rests on, which give its age and its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

from agent_node.objects.photos import photo_of
from agent_node.objects.track import Track
from agent_node.policy.actions import CloseLeg
from agent_node.policy.assessment import Assessment
from agent_node.policy.need import Need, codes_of, doubts_in
from agent_node.reference_resolution.choice import Option
from agent_node.reference_resolution.gazetteer import noun_of
from sightline.findings import Mentioned
from sightline.language.prose import ago, listed, sentence
from sightline.records import Finding, LegReport, Photo, Told

_MOST_PHOTOS = 6


@dataclass(frozen=True)
class Telling:
    sentences: Sequence[str]  # with no capital, and no full stop
    things: Sequence[Track] = ()  # that it is about, the chief first
    doubts: Sequence[Need] = ()
    answer: Finding | None = None  # by default, the words themselves
    meant: Option | None = None  # what the question was taken to be about
    is_answer: bool = True  # or else it only says why there is none
    photos: Sequence[Photo] = ()  # by default, the things' own

    @classmethod
    def unknown(cls, why: str, doubt: Need) -> "Telling":
        return cls([why], doubts=[doubt], is_answer=False)

    def close(self, now: Assessment, is_dated: bool = True) -> CloseLeg:
        """An annotation is not dated."""
        ages = [age for t in self.things if is_dated and (age := age_of(now, t)) is not None]
        doubts = doubts_in(self.doubts) if self.is_answer else []
        told = [track for track in self.things if track.thing and track.thing.is_a_guess]
        seen = [age_of(now, track) for track in self.things if is_dated and track not in told]
        said = [*self.sentences, _when([age for age in seen if age is not None], len(self.things))]
        if told:
            nouns = listed([*dict.fromkeys(f"the {noun_of(track)}" for track in told)])
            said.append(f"I have only been told of {nouns}")
        said += [f"I am not sure, as {listed(doubts)}"] * bool(doubts)
        if is_dated and not (self.is_answer or now.ctx.leg.afresh or now.ctx.views_of_this_leg):
            said.append('say "go and check", and I will look')
        if ages:
            said[0] = f"from memory, {said[0]}"
        reply = " ".join(map(sentence, filter(None, said)))
        leg, codes = now.ctx.leg, codes_of(self.doubts)
        report = LegReport(
            kind=leg.kind,
            text=leg.text,
            state="done" if not codes else "unsure" if self.is_answer else "missed",
            reason="; ".join([said[0], *doubts_in(self.doubts)]),
            position=self.meant.position if self.meant else None,
            doubts=codes,
        )
        objects = tuple(_mention(now, thing, is_dated) for thing in self.things)
        answer = (self.answer or Told(text=reply, objects=objects)) if self.is_answer else None
        return CloseLeg.of(report, answer, reply, max(ages, default=None), self._photos(now))

    def _photos(self, now: Assessment) -> tuple[Photo, ...]:
        """With no place to keep them in, a mission cuts no crops."""
        if self.photos or now.ctx.recall.is_kept:
            return tuple(self.photos or (crop_of(now, t) for t in self.things[:_MOST_PHOTOS]))
        shown = {look for t in self.things if t.thing for look in t.thing.looks}
        views = (v for v in now.ctx.views_of_this_leg if (v.look, v.image_index) in shown)
        return tuple(photo_of(view, "the view") for view in views)


def age_of(now: Assessment, track: Track) -> float | None:
    """None if this mission has seen it."""
    thing = track.thing
    if track.pictures or thing is None or thing.looks or thing.record is None:
        return None
    return float(round(max(now.ctx.recall.now - thing.record.seen_at, 0.0)))


def _mention(now: Assessment, track: Track, is_dated: bool) -> Mentioned:
    return Mentioned(
        noun=noun_of(track),
        position=tuple(round(along, 3) for along in track.position),
        belief=round(track.belief, 3),
        age_s=age_of(now, track) if is_dated else None,
    )


def crop_of(now: Assessment, track: Track) -> Photo:
    """A mission has only its own crops. Whoever holds the place adds one of a remembered thing."""
    thing = track.thing
    return Photo(
        of=f"the {noun_of(track)}",
        position=tuple(round(along, 3) for along in track.position),
        age_s=age_of(now, track),
        thing=thing.id if thing else "",
        jpeg=thing.crops[0].jpeg if thing and thing.crops else "",
    )


def _when(ages: Sequence[float], things: int) -> str:
    if not ages:
        return ""
    newest, oldest = ago(min(ages)), ago(max(ages))
    which = "it" if things == 1 else "them" if len(ages) == things else "some of them"
    when = oldest if newest == oldest else f"between {newest.removesuffix(' ago')} and {oldest}"
    return f"I last saw {which} {when}"
