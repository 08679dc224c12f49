"""Embeds the words that a place's things were not named with, so that `ask` can match them."""

from collections.abc import Collection, Sequence

from grounding_node.detectors.local import check_installed
from grounding_node.detectors.local.qualities import contests
from grounding_node.detectors.local.vocabulary import RIVALS
from sightline.appearance import IN_THE_PHOTO, Glossary
from sightline.errors import InputError
from sightline.language.labels import label_fits
from sightline.records import Wanted
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline.settings.model import ModelSettings


def with_local_model(settings: Settings) -> Settings:
    """As they are, if their model is local. Otherwise with the `local` profile's."""
    if settings.model.backend == "local":
        return settings
    local = load_settings((), {"model.profile": "local"})
    sensor = local.sensor if settings.sensor == Settings().sensor else settings.sensor
    return settings.model_copy(update={"model": local.model, "sensor": sensor})


def glossary_for(
    model: ModelSettings, wanted: Sequence[Wanted], stored_models: Collection[str]
) -> Glossary | None:
    """None if the things' stored names will do. A place never chooses which model is loaded."""
    if not any(map(_is_new, wanted)):
        return None
    check_models(model, stored_models)
    check_installed()
    from grounding_node.detectors.local.glossary import glossary_of

    return glossary_of(model.name, model.verifier, wanted)


def check_models(model: ModelSettings, stored_models: Collection[str]) -> None:
    if model.embedders not in stored_models:
        theirs = " and ".join(min(stored_models).split())
        raise InputError(f"the place was learnt with {theirs}: give that profile's --model-profile")


def _is_new(wanted: Wanted) -> bool:
    is_listed = any(label_fits(rival, wanted.noun) for rival in RIVALS)
    return not is_listed or IN_THE_PHOTO in wanted.name or bool(contests(wanted.name, wanted.noun))
