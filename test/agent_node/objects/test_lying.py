import pytest
from support.beliefs import context, seen, show


@pytest.mark.parametrize(
    ("noun", "rows", "x"),
    [("rug", (300, 315), 4.0), ("blanket", (300, 315), 2.0), ("rug", (150, 260), 2.0)],
    ids=["a rug behind a sofa", "what may lie on the sofa", "a rug on the wall"],
)
def test_a_rug_that_was_lifted_onto_what_hides_it_is_put_where_its_box_meets_the_floor(
    noun, rows, x
):
    ctx = context(f"Go to the {noun}.")
    show(ctx, seen(noun, 2, 0, bottom=0.2, box=(280, rows[0], 360, rows[1])))
    (track,) = ctx.memory.of(noun)
    assert track.centre == pytest.approx((x, 0), abs=0.1)
