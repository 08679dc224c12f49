from support.beliefs import sighting

from agent_node.objects.sightings import file_sightings, lead_position, same_thing
from sightline.records import Sighting


def test_one_bin_seen_on_four_calls_is_one_lead_at_its_nearest_reading():
    leads = []
    for x, origin in [(6.3, -3), (5.8, -1), (6.0, 4), (6.2, 0)]:
        file_sightings(leads, (sighting(3, "bin", x, 1, origin=(origin, 0)),), step=1)
    assert [lead_position(lead) for lead in leads] == [(6.0, 1)]


def test_two_bins_are_two_leads_even_in_the_same_words():
    leads = []
    for x in (3, 6):
        file_sightings(leads, (sighting(3, "bin", x, 1),), step=1)
    assert len(leads) == 2


def test_two_boxes_in_one_picture_are_two_things_however_close():
    leads = []
    file_sightings(leads, (sighting(2, "bin", 3, 1), sighting(2, "bin", 3, 1.4)), step=1)
    assert len(leads) == 2


def test_only_later_steps_are_filed():
    leads = []
    file_sightings(leads, tuple(sighting(step, "bin", 3, 1) for step in (1, 2, 3)), step=2)
    assert [lead.step for lead in leads] == [3]


def test_without_boxes_the_words_decide():
    fridge = Sighting(step=2, what="a grey bin next to the fridge")
    assert same_thing(fridge, Sighting(step=2, what="Grey bin beside a fridge"))
    assert not same_thing(fridge, Sighting(step=2, what="a grey bin next to the desk"))
    assert not same_thing(fridge, Sighting(step=3, what=fridge.what))


def test_a_talkative_model_cannot_swell_the_prompt():
    leads = []
    file_sightings(leads, tuple(sighting(2, "bin", 3 * n, 1) for n in range(100)), step=1)
    assert len(leads) == 8
