"""Which of a scene's labels a phrase means."""

from collections.abc import Iterable

from sightline.instruction import Phrase
from sightline.language.labels import label_fits, name_words


def head_label(phrase: Phrase, labels: Iterable[str]) -> tuple[str, ...]:
    """The labels that fit the phrase's head noun, or none. Its clauses play no part.

    An attribute narrows the match only where a label has it too, as `round table` does.
    """
    known = sorted(set(labels))
    for start in range(len(phrase.attributes) + 1):
        name = " ".join((*phrase.attributes[start:], phrase.noun))
        if found := tuple(label for label in known if label_fits(label, name)):
            return found
    # The annotation may be less exact than the sentence: "the dining table" is a `table`.
    general = [label for label in known if label_fits(phrase.noun, label)]
    longest = max((len(name_words(label)) for label in general), default=0)
    return tuple(label for label in general if len(name_words(label)) == longest)
