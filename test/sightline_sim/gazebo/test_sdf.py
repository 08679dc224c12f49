"""The export, and the files that must agree with it. None of this needs Gazebo."""

import ast
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

import sightline_sim
from sightline.settings.files import config_dir
from sightline.settings.load import load_settings
from sightline_cli.main import main

FLAT = Path(sightline_sim.__file__).parent / "sample" / "flat"
OWN = '<sdf version="1.9"><world name="office">{}<model name="desk"/></world></sdf>'


@pytest.fixture
def export(capsys):
    def run(*arguments):
        assert main(["sdf", *map(str, arguments)]) == 0
        return ElementTree.fromstring(capsys.readouterr().out).find("world")

    return run


def test_meshes_are_drawn_and_stop_the_body_but_not_the_wheels(export, tmp_path):
    scene = shutil.copytree(FLAT, tmp_path / "Tom & <Jerry>")
    world = export(scene / "world.glb")
    assert [uri.text for uri in world.iter("uri")] == [str(scene / "world.glb")] * 2
    masks = {
        solid.get("name"): int(solid.findtext(".//collide_bitmask", "0xff"), 16)
        for solid in world.iter("collision")
    }
    assert {name for name, mask in masks.items() if not mask & masks["furnished_solid"]} == {
        "tyre",
        "front_caster",
        "back_caster",
    }
    assert masks["tyre"] & masks["ground"]


def test_every_box_is_drawn_and_only_obstacles_are_solid(export, tmp_path):
    shutil.copy(FLAT / "world.txt", tmp_path)
    boxes = export(tmp_path).find("model[@name='scene']/link")
    assert len(boxes.findall("visual")) == len((FLAT / "world.txt").read_text().splitlines())
    solid = {collision.get("name").split("_", 2)[-1] for collision in boxes.findall("collision")}
    assert {"wall_solid", "sofa_solid"} <= solid
    assert not solid & {"rug_solid", "floor_solid", "ceiling_solid"}


def test_a_box_keeps_its_place_and_no_label_brings_markup_or_a_url(export, tmp_path):
    label = "<uri>https://example.invalid/a</uri> & {{ 1 }}"
    floor = '8 0 0 -0.05 6 6 0.1 0 "floor"'
    (tmp_path / "world.txt").write_text(f'7 2 -1 0.5 0.4 0 1 0.3 "{label}"\n{floor}\n')
    world = export(tmp_path / "world.txt")
    box = world.find("model/link/visual")
    assert box.findtext("pose") == "2 -1 0.5 0 0 0.3"
    assert box.findtext("geometry/box/size") == "0.4 0.001 1"
    assert world.find(".//uri") is None and b"://" not in ElementTree.tostring(world)


def test_a_world_with_no_floor_to_start_on_is_refused(tmp_path, capsys):
    (tmp_path / "world.txt").write_text('7 2 -1 0.5 0.4 0.4 1 0.3 "box"\n')
    assert main(["sdf", str(tmp_path / "world.txt")]) == 2
    assert "has no floor" in capsys.readouterr().err


def test_the_camera_follows_the_settings(export):
    world = export(FLAT, "--set", "sim.camera_height_m=0.3", "--set", "camera_fov_deg=69")
    camera = world.find(".//sensor[@type='rgbd_camera']")
    assert camera.findtext("pose").split()[2] == "0.3"
    assert float(camera.findtext("camera/horizontal_fov")) == pytest.approx(1.2043, abs=1e-4)


def test_a_world_of_ones_own_gains_the_robot_and_only_the_systems_it_lacks(export, tmp_path):
    own = '<physics name="mine"/><plugin filename="x" name="gz::sim::systems::Sensors"/>'
    (tmp_path / "office.sdf").write_text(f'<?xml version="1.0"?>\r\n{OWN.format(own)}', "utf-8-sig")
    world = export(tmp_path / "office.sdf")
    assert [model.get("name") for model in world.findall("model")] == ["desk", "robot"]
    assert [physics.get("name") for physics in world.findall("physics")] == ["mine"]
    systems = [plugin.get("name").split("::")[-1] for plugin in world.findall("plugin")]
    assert systems.count("Sensors") == systems.count("Physics") == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<sdf>", "not valid XML"),
        ("<sdf><model/></sdf>", "one <world>"),
        (OWN.format('<model name="robot"/>'), "already has a model called robot"),
    ],
)
def test_a_bad_world_is_one_line(tmp_path, capsys, text, cause):
    (tmp_path / "office.sdf").write_text(text)
    assert main(["sdf", str(tmp_path / "office.sdf")]) == 2
    told = capsys.readouterr().err
    assert "office.sdf" in told and cause in told and told.count("\n") == 1


def test_an_existing_file_is_not_overwritten(tmp_path):
    arguments = ["sdf", str(FLAT), "--out", str(tmp_path / "flat.sdf")]
    assert main(arguments) == 0
    written = (tmp_path / "flat.sdf").read_text()
    assert main([*arguments, "--set", "sim.camera_height_m=0.3"]) == 2
    assert (tmp_path / "flat.sdf").read_text() == written


def test_the_bridge_the_camera_profile_and_the_launch_file_fit_the_robot(export):
    robot = export(FLAT).find("model[@name='robot']")
    entries = yaml.safe_load((config_dir() / "gazebo" / "bridge.yaml").read_text())
    bridged = {entry["topic_name"] for entry in entries}
    camera = load_settings(overrides={"camera.profile": "gazebo"}).camera
    pictures = {f"/{name}" for name in (camera.color_topic, camera.depth_topic, camera.info_topic)}
    prefix = robot.findtext(".//sensor[@type='rgbd_camera']/topic")
    assert pictures == {f"{prefix}/{end}" for end in ("image", "depth_image", "camera_info")}
    offered = {element.text for element in robot.iter() if element.tag.endswith("topic")}
    assert pictures <= bridged <= {"/clock", *pictures, *offered}

    launch = ast.parse((config_dir().parent / "launch" / "gazebo.launch.py").read_text())
    values = {node.targets[0].id: node.value for node in launch.body if type(node) is ast.Assign}
    heights = {child: height for _, child, height, _ in ast.literal_eval(values["FRAMES"])}
    for sensor in robot.findall(".//sensor[gz_frame_id]"):
        mount = [float(number) for number in sensor.findtext("pose").split()]
        assert mount == [0, 0, heights.pop(sensor.findtext("gz_frame_id")), 0, 0, 0]
    assert heights == {"odom": 0}
