import math

import pytest
from support.sim_worlds import block, room, write_world

from sightline.errors import InputError
from sightline_sim.worlds.loading import MAX_BOXES, load_world


def test_clearance_is_to_the_turned_footprint():
    world = room(block("crate", 2, 0, (1, 1, 0.5), yaw=math.pi / 4))
    assert world.clearance((0, 0)) == pytest.approx(2 - math.sqrt(0.5), abs=1e-5)
    assert world.clearance((2, 0)) == 0


def test_only_things_between_the_step_and_the_robots_top_are_obstacles():
    rug, shelf = block("rug", 0, 0, (2, 2, 0.09)), block("shelf", 0, 0, bottom=1.01)
    kerb, ledge = block("kerb", 2, 0, (1, 1, 0.11)), block("ledge", 2, 2, bottom=0.99)
    assert [index for index in room(rug, shelf, kerb, ledge).obstacles if index < 4] == [2, 3]


@pytest.mark.parametrize(
    ("things", "cause"),
    [
        ([block("sofa", 0.3, 0)], r"starts at the origin, in box 0 \(sofa\)"),
        ([block("sofa", 300, 0)], "box 0 reaches over 60 m"),
        ([block("cup", 2, 0)] * MAX_BOXES, "the simulator takes 4000"),
    ],
)
def test_a_world_that_cannot_be_driven_is_refused(tmp_path, things, cause):
    with pytest.raises(InputError, match=rf"world\.txt: .*{cause}"):
        load_world(write_world(tmp_path, room(*things)))


def test_a_missing_scene_or_world_is_named(tmp_path):
    with pytest.raises(InputError, match="nowhere: no such scene"):
        load_world(tmp_path / "nowhere")
    with pytest.raises(InputError, match=r"world\.txt: no such file"):
        load_world(tmp_path)
