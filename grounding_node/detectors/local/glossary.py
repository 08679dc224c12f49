"""The embeddings of words, which let the memory name its things with no picture in hand."""

from collections.abc import Sequence

from grounding_node.detectors.local.qualities import contests
from grounding_node.detectors.local.texts import box_texts, crop_texts
from grounding_node.detectors.local.vocabulary import NOT_THINGS, RIVALS, with_rivals
from sightline.appearance import Appearance, Glossary, Quality, pack
from sightline.records import Wanted


def glossary_of(proposer: str, verifier: str, wanted: Sequence[Wanted]) -> Glossary:
    """For those two models. Neither's image half is loaded, nor its text half for known words."""
    names = with_rivals(one.noun for one in wanted)
    said = {one.name: contests(one.name, one.noun) for one in wanted if verifier}
    phrases = [text for each in said.values() for one in each for side in one for text in side]
    texts = [*names, *phrases]
    crops = dict.fromkeys(texts, "")
    if verifier:
        crops = dict(zip(texts, map(pack, crop_texts(verifier).embed(texts)), strict=True))
    words = {
        name: Appearance(box=pack(embedding), crop=crops[name])
        for name, embedding in zip(names, box_texts(proposer).embed(names), strict=True)
    }
    return Glossary(
        models=f"{proposer}\n{verifier}",
        rivals={name: words[name] for name in RIVALS},
        not_things=tuple(sorted(NOT_THINGS)),
        nouns={name: words[name] for name in names[len(RIVALS) :]},
        qualities={
            name: tuple(
                Quality(
                    meant=tuple(crops[t] for t in one.meant),
                    rivals=tuple(crops[t] for t in one.rivals),
                )
                for one in each
            )
            for name, each in said.items()
            if each
        },
    )
