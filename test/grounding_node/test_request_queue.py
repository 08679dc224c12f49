import dataclasses

from support.looks import request, wall_view

from grounding_node.request_queue import VIEWS_KEPT, VIEWS_WAIT_S, RecentViews, RequestQueue, failed
from grounding_node.vlm.crops import view_of
from sightline.records import Crop, ParseRequest

SENTENCE = ParseRequest(id="m-0", text="Mosey over yonder.", problem="no verb")


def view(index, look="m-look"):
    return dataclasses.replace(wall_view(index, size=(4, 4)), look=look)


class Rig:
    def __init__(self):
        self.now, self.started, self.errors = 0.0, [], []
        self.queue = RequestQueue(self.start, self.errors.append, lambda: self.now)

    def start(self, asked, views):
        self.started.append((asked.id, [one.image_index for one in views]))


def test_a_request_that_overtakes_its_views_starts_when_the_last_arrives():
    rig = Rig()
    rig.queue.add_request(request(pictures=2))
    rig.queue.add_views([view(1), view(0, "another look"), view(2)])
    assert rig.started == []
    rig.queue.add_views([view(0)])
    assert rig.started == [("m-1", [0, 1])]


def test_a_repeat_starts_nothing_but_a_second_question_about_the_look_does():
    rig = Rig()
    rig.queue.add_views([view(0)])
    for asked in (SENTENCE, SENTENCE, request(), request(), request(id="m-2")):
        rig.queue.add_request(asked)
    assert rig.started == [("m-0", []), ("m-1", [0]), ("m-2", [0])]


def test_a_request_whose_views_never_come_gets_one_error_however_often_it_is_repeated():
    rig = Rig()
    for rig.now in (0.0, VIEWS_WAIT_S):
        rig.queue.add_request(request())
        rig.queue.check()
    assert rig.errors == []
    rig.now += 0.1
    rig.queue.check()
    rig.queue.check()
    rig.queue.add_views([view(0)])
    (answer,) = rig.errors
    assert (answer.grounding.request_id, answer.reply.attempts, rig.started) == ("m-1", 0, [])
    assert "did not reach" in answer.grounding.error


def test_several_requests_wait_for_their_views_side_by_side():
    rig = Rig()
    rig.queue.add_request(request())
    rig.queue.add_request(request(id="n-1", look="n-look"))
    rig.queue.add_views([view(0), view(0, "n-look")])
    assert rig.started == [(request().id, [0]), ("n-1", [0])]


def test_only_the_newest_views_are_kept():
    views = RecentViews()
    views.add([view(0), *(view(0, f"look {n}") for n in range(VIEWS_KEPT - 1))])
    assert len(views.for_request(request())) == 1
    views.add([view(0, "one more")])
    assert views.for_request(request()) is None


def test_a_sentence_fails_as_a_sentence():
    assert failed(SENTENCE, "broken").result.error == "broken"


def test_crops_may_come_from_several_looks_and_need_only_their_own_views():
    held, box = RecentViews(), {"name": "cup", "noun": "cup", "box": (0, 0, 2, 2)}
    crops = [Crop(**box, image_index=1), Crop(**box, image_index=1, look="earlier")]
    asked = request(pictures=2, crops=crops)
    held.add([view(1)])
    assert held.for_request(asked) is None
    held.add([view(1, "earlier")])
    views = held.for_request(asked)
    assert [view_of(crop, views).look for crop in crops] == ["m-look", "earlier"]
    assert [view_of(crop, views[::-1]).look for crop in crops[1:]] == ["earlier"]
    assert asked.pictures_sent == 4
