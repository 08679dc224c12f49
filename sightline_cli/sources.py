"""What `sightline ask` answers from: a place's folder, or a scene's annotation."""

from functools import partial
from pathlib import Path

from agent_node.enquiry.enquirer import Enquirer
from agent_node.place.store import FILE, Store
from grounding_node.detectors.local.new_words import glossary_for, with_local_model
from sightline.errors import InputError
from sightline.geometry import Pose
from sightline.settings import Settings
from sightline.truth.scene import find_annotation
from sightline_cli.annotated_place import annotated_place


def open_source(
    source: Path, settings: Settings | None = None, start: Pose | None = None
) -> Enquirer:
    """A folder that holds both is taken as a place."""
    source, settings = source.expanduser(), settings or Settings()
    if not source.exists():
        raise InputError(f"{source}: no such place or annotation")
    store = Store(source.parent if source.name == FILE else source)
    if store.path.is_file():
        place = store.read()
        if any(thing.appearance for thing in place.things):
            settings = with_local_model(settings)
        return Enquirer(place, settings, start, embed=partial(glossary_for, settings.model))
    try:
        annotation = find_annotation(source)
    except InputError:
        cure = f"`sightline learn SOURCE --place {source}` makes a place"
        raise InputError(f"{source}: holds no {FILE} and no object_list.txt. {cure}") from None
    return Enquirer(annotated_place(annotation, settings.robot), settings, start, is_whole=True)
