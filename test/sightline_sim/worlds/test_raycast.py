import numpy as np
import pytest
from support.sim_worlds import block, room

from sightline_sim.worlds import raycast
from sightline_sim.worlds.world import World

EYE = (0.3, -0.2, 0.85)


def clutter(seed):
    random = np.random.default_rng(seed)
    sizes, places = random.uniform(0.05, (2, 2, 3), (30, 3)), random.uniform(-6, 6, (30, 2))
    bottoms, yaws = random.choice([0, 0, 0.5, 1.5], 30), random.uniform(-3, 3, 30)
    rows = zip(places, sizes, bottoms, yaws, strict=True)
    return room(*(block("thing", *xy, tuple(size), z, yaw) for xy, size, z, yaw in rows))


def slowly(world, rays):
    """Each ray against each box, in three dimensions: (boxes, ...) distances."""
    distances = []
    for box in world.boxes:
        cos, sin = np.cos(box.yaw), np.sin(box.yaw)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        origin, half = np.subtract(EYE, box.center) @ turn, np.array(box.size) / 2
        planes = np.stack([(side * half - origin) / (rays @ turn) for side in (-1, 1)])
        enter, leave = planes.min(axis=0).max(axis=-1), planes.max(axis=0).min(axis=-1)
        distances.append(np.where((enter <= leave) & (enter > 0), enter, np.inf))
    return np.array(distances)


@pytest.mark.parametrize("seed", range(6))
def test_rendering_agrees_with_plain_ray_casting(seed):
    world = clutter(seed)
    directions = raycast.unit_vectors(np.linspace(0.01, 6.28, 150))
    slopes = np.linspace(1.5, -1.5, 60)
    rays = np.stack(np.broadcast_arrays(*directions.T, slopes[:, None]), axis=-1)
    expected = slowly(world, rays)
    hits = raycast.render(world, EYE, directions, slopes)
    named = np.take_along_axis(expected, hits.code[None] // raycast.FACES, axis=0)[0]
    for distances in (hits.reach, named):  # a ray that grazes an edge may go either way
        assert np.mean(np.abs(distances - expected.min(axis=0)) > 0.001) < 0.002


def test_level_rays_and_lines_of_sight():
    world = room(block("sofa", 2, 0, (1, 1, 0.6)))
    every = np.arange(len(world.boxes))
    ranges = raycast.ranges(world, world.obstacles, (0, 0), np.array([0, np.pi]))
    assert ranges == pytest.approx([1.5, 4.95], abs=1e-4)
    points = np.array([(1.4, 0, 0.2), (3, 0, 0.2), (3, 0, 0.7), (6, 0, 1)])
    assert raycast.in_sight(world, every, (0, 0, 0.85), points).tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize("boxes", [[], [block("crate", -2, 0)], [block("fog", 0, 0, (1, 1, 2))]])
def test_nothing_is_seen_of_a_box_that_is_behind_or_round_the_eye(boxes):
    hits = raycast.render(World(boxes), EYE, np.array([[1.0, 0.0]]), np.array([0.0, -0.3]))
    assert (hits.code == raycast.NOTHING).all()
    assert hits.reach == pytest.approx(raycast.FAR_M)
