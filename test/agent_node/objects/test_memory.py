import pytest
from support.beliefs import context, seen, show
from support.looks import wall_view

from agent_node.objects.track import binding_nearer


def chairs(ctx):
    return ctx.memory.of("chair")


def test_readings_of_one_object_fuse_and_the_near_one_counts():
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 3.3, 0.2, size=0.8, origin=(-4, 0)))
    (track,) = chairs(ctx)
    far, far_sigma = track.best, track.sigma
    show(ctx, seen("chair", 3, 0, size=0.8, origin=(1.5, 0)))
    assert chairs(ctx) == [track]
    assert track.centre == pytest.approx((3, 0), abs=0.01)
    assert track.sigma < far_sigma / 3
    assert binding_nearer(track.best, far) and not binding_nearer(far, track.best)


def test_neighbours_in_one_picture_stay_apart():
    ctx = context("Go to the chair.")
    for _ in range(2):
        show(ctx, seen("chair", 3, 0, size=0.7), seen("chair", 3, 0.72, size=0.7))
    assert len(chairs(ctx)) == 2


def test_asking_again_from_one_spot_adds_no_belief_and_a_new_spot_does():
    ctx = context("Go to the chair.")
    beliefs = []
    for origin in [(0, 0), (0.1, 0), (0, 1)]:
        show(ctx, seen("chair", 2, 0, size=0.8, origin=origin))
        beliefs.append(chairs(ctx)[0].belief)
    assert beliefs[0] == beliefs[1] < beliefs[2]


@pytest.mark.parametrize(
    ("view", "doubted"),
    [
        (wall_view(depth_mm=4000), True),
        (wall_view(depth_mm=1000), False),
        (wall_view(depth_mm=4000, yaw=2.0), False),
    ],
    ids=["in plain view", "hidden", "out of the picture"],
)
def test_failing_to_show_counts_only_where_it_should_have_shown(view, doubted):
    ctx = context("Go to the chair.")
    show(ctx, seen("chair", 2, 0, size=0.8, origin=(-3, 0)))
    before = chairs(ctx)[0].belief
    show(ctx, view=view)
    assert (chairs(ctx)[0].belief < before - 0.2) is doubted


def test_a_thing_of_the_wrong_size_is_demoted_only_with_priors():
    beliefs = []
    for priors in (True, False):
        ctx = context("Go to the cup.", use_class_prior=priors)
        show(ctx, seen("cup", 2, 0, size=1.0))
        beliefs.append(ctx.memory.of("cup")[0].belief)
    assert 0.3 < beliefs[0] < beliefs[1]


def test_looking_lowers_what_may_be_unseen_there_and_nowhere_else():
    ctx = context("Go to the chair.")
    for _ in range(2):
        show(ctx, view=wall_view(depth_mm=3000))
    unseen, cells = ctx.coverage.unseen, ctx.floor.grid.cells
    ahead, hidden, behind = (unseen("chair", cells((x, 0.0))) for x in (2.0, 4.0, -2.0))
    assert 0.1 < ahead < 0.3  # the second look, from the same spot, added nothing
    assert hidden == behind == 1


def test_a_long_sliver_is_no_close_look():
    for bottom, trusted in ((204, False), (260, True)):
        ctx = context("Go to the counter.")
        show(ctx, seen("counter", 3.5, 0, box=(200, 200, 360, bottom)))
        assert bool(ctx.memory.of("counter")[0].confirmed_in) == trusted


def test_a_picture_seen_along_its_wall_keeps_the_side_that_it_was_seen_from_squarely():
    ctx = context("Go to the picture.")
    for origin in [(0, 0), (3.05, -1.2)]:
        box = seen("picture", 3, 0, 0.9, bottom=1.0, origin=origin)
        lift = box.lift.model_copy(update={"outline": ((3, -0.45), (3, 0.45))})
        show(ctx, box.model_copy(update={"lift": lift}))
    (picture,) = ctx.memory.of("picture")
    assert picture.best.detection.origin[0] > 3 > picture.front[0]
