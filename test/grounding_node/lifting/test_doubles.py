from support.looks import boxed, grounded, wall_view


def chairs(*boxes, view=None):
    return grounded({"candidates": list(boxes)}, [view or wall_view()]).candidates


def test_a_box_that_comes_five_times_a_little_apart_is_one_thing():
    copies = [boxed(box=(400 + d, 450 + d, 600 + d, 550 + d)) for d in range(0, 15, 3)]
    assert len(chairs(*copies)) == 1


def test_the_better_score_stands_for_a_thing_and_for_its_part():
    whole, part = boxed(score=0.7), boxed(box=(420, 470, 480, 530), score=0.2)
    assert [one.score for one in chairs(part, whole)] == [0.7]


def test_neighbours_stay_two():
    assert len(chairs(boxed(), boxed(box=(400, 540, 600, 640)))) == 2


def test_boxes_that_overlap_as_much_as_doubles_stay_two_if_depth_parts_them():
    near, far = boxed(box=(400, 400, 600, 500)), boxed(box=(400, 430, 600, 530))
    view = wall_view(depth_mm=6000)
    view.depth_mm[192:288, 256:340] = 3000
    assert len(chairs(near, far, view=view)) == 1
    view.depth_mm[192:288, 256:292] = 1500
    view.depth_mm[192:288, 292:340] = 3000
    ranges = sorted(round(one.lift.range) for one in chairs(near, far, view=view))
    assert ranges == [2, 3]
