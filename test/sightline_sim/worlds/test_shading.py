import numpy as np
import pytest
import trimesh
from PIL import Image
from support.sim_worlds import block, box_mesh, furnished
from trimesh.visual.material import PBRMaterial

from sightline.geometry import Pose
from sightline_sim.sensing.sensors import render_view

RED, GREEN, BLUE, WHITE = (250, 0, 0, 255), (0, 250, 0, 255), (0, 0, 250, 255), (250, 250, 250, 255)
TOP_LEFT, TOP_RIGHT, LOW_LEFT, LOW_RIGHT = (200, 280), (200, 360), (280, 280), (280, 360)
THING = 6  # its index, after the room's


def poster(texels=None, repeats=1, **material):
    """A square 2 m ahead, which is 160 px across in the middle of the picture."""
    corners = [(2, 0.35, -0.5), (2, 0.35, 0.5), (2, 1.35, 0.5), (2, 1.35, -0.5)]
    mesh = trimesh.Trimesh(corners, [(0, 1, 2), (0, 2, 3)], process=False)
    if texels is not None:
        paint = PBRMaterial(baseColorTexture=Image.fromarray(np.uint8(texels)), **material)
        uv = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * repeats
        mesh.visual = trimesh.visual.TextureVisuals(uv, paint)
    return mesh


def quarters(*colours):
    return np.reshape(colours, (2, 2, 4)).repeat(16, axis=0).repeat(16, axis=1)


def look(folder, mesh, *others):
    return render_view(furnished(folder, ("poster", mesh), *others), Pose(0, 0, 0))


def bright(seen, *pixels):
    """Which of red, green and blue are bright at each pixel."""
    return ["".join(np.array(list("rgb"))[seen.bgr[pixel][::-1] > 90]) for pixel in pixels]


def test_a_texture_is_upright_and_tinted_by_its_factor(tmp_path):
    mesh = poster(quarters(RED, GREEN, BLUE, WHITE), baseColorFactor=(255, 255, 0, 255))
    corners = TOP_LEFT, TOP_RIGHT, LOW_LEFT, LOW_RIGHT
    assert bright(look(tmp_path, mesh), *corners) == ["r", "g", "", "rg"]


def test_vertex_colours_blend_across_a_face(tmp_path):
    mesh = poster()
    mesh.visual.vertex_colors = [RED, BLUE, BLUE, RED]
    assert bright(look(tmp_path, mesh), (240, 250), (240, 320), (240, 390)) == ["r", "rb", "b"]


def test_a_texture_finer_than_the_pixels_is_seen_as_its_mean(tmp_path):
    chequers = np.indices((64, 64)).sum(axis=0) % 2 * 255
    middle = look(tmp_path, poster(chequers, repeats=7)).bgr[200:280, 280:360]
    assert middle.std() < 2
    assert 100 < middle.mean() < 135


@pytest.mark.parametrize(("mode", "holed"), [("MASK", True), ("BLEND", True), ("OPAQUE", False)])
def test_a_cut_out_has_no_colour_depth_or_id(tmp_path, mode, holed):
    mesh = poster(quarters(RED, (250, 0, 0, 0), RED, RED), alphaMode=mode)
    seen = look(tmp_path, mesh, ("screen", box_mesh(block("", 3.25, 0, (0.5, 3, 2)), BLUE)))
    assert bright(seen, TOP_LEFT, TOP_RIGHT) == ["r", "b" if holed else "r"]
    assert (seen.objects[TOP_LEFT], seen.objects[TOP_RIGHT]) == (THING, THING + holed)
    assert seen.depth_m[TOP_RIGHT] == pytest.approx(2 + holed, abs=0.001)


def test_glass_shows_what_is_behind_it_and_is_still_there(tmp_path):
    pane = poster(quarters(*[RED] * 4), alphaMode="BLEND", baseColorFactor=(255, 255, 255, 128))
    seen = look(tmp_path, pane, ("screen", box_mesh(block("", 3.25, 0, (0.5, 3, 2)), BLUE)))
    assert bright(seen, TOP_LEFT) == ["rb"]
    assert (seen.objects[TOP_LEFT], seen.depth_m[TOP_LEFT]) == (THING, pytest.approx(2, abs=0.001))


def test_a_plain_box_shows_its_shape(tmp_path):
    seen = look(tmp_path, box_mesh(block("", 2, 1, (1, 1, 0.5)), WHITE))
    pixels = (296, 160), (360, 110), (340, 240)
    assert {seen.objects[pixel] for pixel in pixels} == {THING}
    faces = [seen.bgr[pixel][0] for pixel in pixels]
    assert np.diff(sorted(faces)).min() >= 5
