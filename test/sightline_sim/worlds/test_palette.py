import numpy as np
from support.sim_worlds import block

from sightline_sim.worlds.loading import MAX_BOXES
from sightline_sim.worlds.palette import Palette
from sightline_sim.worlds.raycast import FACES, NOTHING
from sightline_sim.worlds.world import World


def test_every_face_of_the_largest_world_decodes_despite_rounding():
    palette = Palette(World([block(f"thing {n % 7}", 2, 0) for n in range(MAX_BOXES)]))
    indices = np.arange(MAX_BOXES)[:, None].repeat(3, axis=1)
    picture = palette.paint(indices * FACES + np.arange(3))
    assert len(np.unique(picture.reshape(-1, 3), axis=0)) == 3 * MAX_BOXES
    errors = np.random.default_rng(0).integers(-3, 4, picture.shape)
    assert (palette.decode((picture + errors).astype(np.uint8)) == indices).all()
    assert (palette.decode(palette.colours[:, ::-1]) == indices[:, 0]).all()
    assert palette.decode(palette.paint(np.array([[NOTHING]]))) == -1
