import dataclasses

import numpy as np
from support.depth_scenes import shoot

from grounding_node.annotate import ROLE_COLORS, annotate, caption, draw_boxes
from grounding_node.camera.images import encode_picture
from sightline.records import Detection, Grounding


def test_each_box_is_drawn_on_its_own_picture():
    view, _ = shoot([(3, 4, -1, 1, 0, 1)])
    picture = encode_picture(np.full((240, 320, 3), 50, np.uint8), "png")
    views = [dataclasses.replace(view, picture=picture, image_index=index) for index in range(3)]
    chair = Detection(
        role="anchor",
        name="café chair",
        image_index=1,
        box=(100, 80, 200, 180),
        origin=(0, 0),
        bearing=0,
    )
    sheet = annotate(views, Grounding(request_id="r", anchors=(chair,)))
    assert sheet.shape == (480, 640, 3)
    assert tuple(sheet[130, 420]) == ROLE_COLORS["anchor"]
    assert (sheet[65:78, 425:520] < 20).any()  # its name, in black
    assert (sheet[30:240, :320] == 50).all()


def test_a_doubtful_boxs_name_does_not_hide_a_sure_ones():
    view, _ = shoot([(3, 4, -1, 1, 0, 1)])
    view = dataclasses.replace(view, picture=encode_picture(np.zeros((240, 320, 3), "u1"), "png"))
    place = {"image_index": 0, "box": (100, 80, 200, 180), "origin": (0, 0), "bearing": 0}
    sure = Detection(role="anchor", name="chair", score=0.9, **place)
    weak = Detection(role="candidate", name="table", score=0.1, **place)
    assert caption(sure) == "chair 90%, no depth"
    alone, both = draw_boxes(view, [sure]), draw_boxes(view, [sure, weak])
    assert (alone[:79] == both[:79]).all()
    assert tuple(both[90, 101]) == ROLE_COLORS["candidate"]
