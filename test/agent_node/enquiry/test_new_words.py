"""Made-up embeddings, with one axis for each word."""

from functools import partial

import numpy as np
import pytest

from agent_node.enquiry.enquirer import Enquirer
from grounding_node.detectors.local.new_words import glossary_for, with_local_model
from sightline.appearance import Appearance, Glossary, Like, Quality, pack
from sightline.settings import Settings
from sightline_cli.annotated_place import annotated_place

AXES = ("chair", "stool", "beanbag", "red", "blue", "odd")


def vector(**weights):
    return pack(np.array([weights.get(axis, 0.0) for axis in AXES], np.float32))


def both(**weights):
    return Appearance(box=vector(**weights), crop=vector(**weights))


GLOSSARY = Glossary(
    models="m",
    rivals={"chair": both(chair=1), "stool": both(stool=1)},
    nouns={"beanbag": both(beanbag=1)},
    qualities={"red chair": (Quality(meant=(vector(red=1),), rivals=(vector(blue=1),)),)},
)
THINGS = [  # at x = 2, 3, ...
    ("chair", both(chair=5, blue=5)),
    ("chair", both(chair=5, red=5)),
    ("chair", both(chair=2, beanbag=6)),
    ("stool", both(stool=4, odd=9)),
]


@pytest.fixture
def place(tmp_path):
    lines = [f'{n} {2 + n} 2 0.4 0.5 0.5 0.8 0 "{noun}"' for n, (noun, _) in enumerate(THINGS)]
    (tmp_path / "all.txt").write_text("\n".join(lines))
    plain = annotated_place(tmp_path / "all.txt", Settings().robot)
    things = (
        thing.model_copy(update={"appearance": looks, "models": "m"})
        for thing, (_, looks) in zip(plain.things, THINGS, strict=True)
    )
    return plain.model_copy(update={"things": tuple(things)})


def ask(place, text, like=None):
    return Enquirer(place, embed=lambda *_: GLOSSARY, like=like).ask(text)


def test_a_new_noun_and_a_colour_are_matched_by_looks(place):
    for text, x in (("Find the beanbag.", 4), ("Find the red chair.", 3)):
        reply = ask(place, text)
        assert reply.known and reply.legs[0].position[0] == x
    assert ask(place, "How many red chairs are there?").answer.count == 1


def test_a_photo_wins_over_its_noun_and_nothing_is_taken_for_what_is_not_there(place):
    def like(**weights):
        return Like(noun="chair", crop=vector(**weights), models="m")

    reply = ask(place, "Find the chair in the photo.", like(stool=3, odd=9))
    assert reply.known and reply.legs[0].position[0] == 5
    assert not ask(place, "Find the chair in the photo.", like(chair=4, odd=4)).known
    assert "unjudged_word" in ask(place, "Find the stool in the photo.").legs[0].doubts


def test_a_place_never_chooses_the_model_and_everyday_nouns_need_none(place):
    enquirer = Enquirer(place, embed=partial(glossary_for, with_local_model(Settings()).model))
    assert enquirer.ask("Find the stool.").known
    reply = enquirer.ask("Is there a beanbag?")
    assert not reply.known and "the place was learnt with m" in reply.reason
