from support.looks import wall_view

from grounding_node.camera.capture import WANTED_S, CaptureServer
from sightline.errors import InputError
from sightline.events import Capture

FIRST, SECOND = Capture("look", 0, 1.0), Capture("look", 1, 2.0)


class Camera:
    waiting_for = "a picture"

    def __init__(self):
        self.now, self.ready, self.broken, self.tries, self.sent = 0.0, False, False, 0, []
        self.server = CaptureServer(self, self.send, lambda: self.now)

    def capture(self, request):
        self.tries += 1
        if self.broken:
            raise InputError("the depth is upside down")
        return (wall_view(request.image_index, size=(4, 4)),) if self.ready else None

    def send(self, captured):
        self.sent.append(captured.views[0].image_index)

    def frame_arrives(self):
        self.ready = True
        self.server.serve()


def test_a_capture_is_served_once_when_its_frame_arrives():
    camera = Camera()
    camera.server.ask(FIRST)
    assert camera.sent == []
    camera.frame_arrives()
    camera.server.ask(FIRST)
    camera.frame_arrives()
    camera.server.ask(SECOND)
    assert camera.sent == [0, 1]


def test_a_new_capture_replaces_the_one_that_waits():
    camera = Camera()
    camera.server.ask(FIRST)
    camera.server.ask(SECOND)
    camera.frame_arrives()
    assert camera.sent == [1]


def test_an_overdue_capture_says_why_and_is_dropped_once_it_is_no_longer_repeated():
    camera = Camera()
    camera.server.ask(FIRST)
    assert camera.server.check() == ""
    camera.now += WANTED_S + 1
    camera.server.ask(FIRST)
    assert camera.server.check() == "a picture"
    camera.now += WANTED_S + 1
    assert camera.server.check() == ""
    camera.frame_arrives()
    assert camera.sent == []


def test_a_fault_is_tried_again_on_each_repeat_and_not_on_each_frame():
    camera = Camera()
    camera.broken = True
    camera.server.ask(FIRST)
    camera.frame_arrives()
    assert camera.tries == 1
    assert camera.server.fault == "the camera cannot be used: the depth is upside down"
    camera.broken = False
    camera.server.ask(FIRST)
    assert (camera.sent, camera.server.fault) == ([0], "")


def test_a_fault_ends_with_the_request():
    camera = Camera()
    camera.broken = True
    camera.server.ask(FIRST)
    camera.now += WANTED_S + 1
    camera.server.check()
    assert camera.server.fault == ""
