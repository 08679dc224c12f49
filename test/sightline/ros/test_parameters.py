import pytest
from rclpy.node import Node
from rclpy.parameter import Parameter

from sightline.errors import InputError
from sightline.ros.parameters import read_settings, text_parameter
from sightline.settings import Settings
from sightline.settings.load import load_settings
from sightline_sim.ros.live_graph import as_parameters, private_graph


@pytest.fixture(scope="module")
def node_with():
    def make(values):
        overrides = [Parameter(name, value=value) for name, value in values.items()]
        return Node(
            "mission_node",
            context=client.node.context,
            parameter_overrides=overrides,
            automatically_declare_parameters_from_overrides=True,
        )

    with private_graph() as (client, _):
        yield make


def test_parameters_win_over_files_and_profiles_and_cannot_change_later(node_with, tmp_path):
    file = tmp_path / "robot.yaml"
    file.write_text("mission:\n  way_max_m: 1.5\n  time_limit_s: 99\n")
    given = {
        "settings": f"{file},",
        "mission.way_max_m": 2,
        "camera.profile": "zed",
        "dry_run": "true",
    }
    node = node_with(given | {"use_sim_time": True, "scene": "here"})
    settings = read_settings(node, own=["scene"])
    mission = settings.mission
    assert (mission.way_max_m, mission.time_limit_s, mission.dry_run) == (2.0, 99.0, True)
    assert "zed" in settings.camera.color_topic
    assert (node.get_parameter("mission.time_limit_s").value, text_parameter(node, "scene")) == (
        99.0,
        "here",
    )
    assert not node.set_parameters([Parameter("mission.dry_run", value=False)])[0].successful


def test_a_mistyped_parameter_is_refused(node_with):
    with pytest.raises(InputError, match=r"Did you mean mission\.dry_run"):
        read_settings(node_with({"mission.dryrun": True}), own=())


@pytest.mark.parametrize(
    "settings", [Settings(), load_settings((), {"policy": "baseline", "seed": 7})]
)
def test_every_setting_survives_the_trip_through_parameters(node_with, settings):
    assert read_settings(node_with(as_parameters(settings)), own=()) == settings
