"""What is an English word, and of what sort: LemmInflect's dictionary, and the lexicon."""

from lemminflect import getAllLemmas

from sightline.language.labels import is_in_lexicon, names_a_thing
from sightline.language.rooms import ROOM_WORDS


def is_english(word: str) -> bool:
    """Of a lower-case word. The dictionary leaves out small ones, such as "the" and "of"."""
    return bool(getAllLemmas(word)) or is_in_lexicon(word) or word in ROOM_WORDS


def may_be_a_state(word: str) -> bool:
    """Whether it can follow "the door is": an adjective or a participle, and no name of a thing."""
    sorts = getAllLemmas(word)
    is_participle = word not in sorts.get("VERB", (word,)) and not word.endswith("s")
    return ("ADJ" in sorts or is_participle) and not (names_a_thing(word) or word in ROOM_WORDS)


def is_no_noun(word: str) -> bool:
    """Whether the dictionary has it, and never as a noun: "kept", "soon"."""
    sorts = getAllLemmas(word)
    return bool(sorts) and "NOUN" not in sorts and not is_in_lexicon(word)


def is_only_a_verb(word: str) -> bool:
    """Whether it can be an order and nothing else: "flee" is, and "mounted" and "saw" are not."""
    sorts = getAllLemmas(word)
    return set(sorts) == {"VERB"} and word in sorts["VERB"] and not is_in_lexicon(word)
