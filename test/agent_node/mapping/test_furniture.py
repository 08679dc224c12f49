import numpy as np
import pytest
from support.floor_plans import drawn_floor, turned


def box(x0, y0, x1, y1):
    """Only its outline, as a scanner maps it."""
    return [(x0, y0, x1, y0), (x1, y0, x1, y1), (x1, y1, x0, y1), (x0, y1, x0, y0)]


WALLS = [(4, 0.5, 4, 3), (4, -0.5, 4, -3)]
ISLAND, BY_THE_WALL = box(0.5, 0.5, 2.5, 1.3), box(3.3, -2.2, 4, -1.4)


@pytest.mark.parametrize("yaw", [0.0, 0.5, 2.0])
def test_islands_and_what_juts_from_a_wall_are_pieces_and_walls_are_not(yaw):
    furniture = drawn_floor(WALLS + ISLAND + BY_THE_WALL, (-2, -3, 9, 3), yaw).furniture
    island, by_wall = furniture.beside(turned([(1.5, 0.15), (2.95, -1.8)], yaw))
    assert furniture.widths[[island, by_wall]] == pytest.approx([2.0, 0.8], abs=0.3)
    behind_it, doorway, bare_wall = (4.35, -1.8), (4.0, 0.1), (7.0, 2.7)
    assert not furniture.beside(turned([behind_it, doorway, bare_wall], yaw)).any()


def test_where_a_map_gives_out_is_no_piece():
    furniture = drawn_floor(WALLS, (-2, -3, 9, 3), unknown_from=6.0).furniture
    assert len(furniture.widths) == 1
    assert furniture.covers(np.array([(5.0, 0.0), (7.0, 0.0)])).tolist() == [True, False]
