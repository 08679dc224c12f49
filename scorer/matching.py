"""Which of a scene's labels a phrase means."""

from collections.abc import Iterable

from sightline.instruction import Phrase
from sightline.labels import label_fits, name_words, same_name


def head_label(phrase: Phrase, labels: Iterable[str]) -> tuple[str, ...]:
    """The labels of the phrase's head noun, or none. Its clauses play no part.

    The closest match wins, so "the table" means `dining table` only where nothing is labelled
    `table`, and "the round table" means `round table` where that is a label.
    """
    known = sorted(set(labels))
    words = [*phrase.attributes, *phrase.noun.split()]
    names = [" ".join(words[start:]) for start in range(len(phrase.attributes) + 1)]
    for name in names:
        if found := tuple(label for label in known if same_name(label, name)):
            return found
    if found := tuple(label for label in known if label_fits(label, phrase.noun)):
        return found
    # The annotation may be less exact than the sentence: "the dining table" is a `table`.
    general = [label for label in known if label_fits(phrase.noun, label)]
    longest = max((len(name_words(label)) for label in general), default=0)
    return tuple(label for label in general if len(name_words(label)) == longest)
