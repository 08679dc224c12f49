import pytest
import yaml

from grounding_node.checks.nav2_checks import check_parameters
from sightline.settings import Settings
from sightline.settings.files import config_dir
from sightline.settings.names import dotted

YAW = "controller_server.goal_checker.yaw_goal_tolerance"
LOCAL = "local_costmap.local_costmap"


def marks(changes):
    """What is said of the shipped parameters, with these changes, but for plain passes."""
    values = {}
    for name in ("gazebo/nav2.yaml", "nav2_keepout.yaml"):
        tree = yaml.safe_load((config_dir() / name).read_text())
        values |= {key.replace(".ros__parameters", ""): value for key, value in dotted(tree)}
    values |= changes
    findings = check_parameters(
        lambda node, name: values.get(f"{node.replace('/', '.')}.{name}"), Settings()
    )
    return [(one.ok, f"{one.detail}: {one.fix}") for one in findings if one.fix]


def test_the_filter_that_newer_releases_ship_is_enough():
    stock = {"filters": ["keepout"], "keepout.filter_info_topic": "keepout_costmap_filter_info"}
    assert marks({f"{LOCAL}.{name}": value for name, value in stock.items()}) == []


def test_the_shipped_parameters_need_no_fix():
    assert marks({}) == []


@pytest.mark.parametrize(
    ("changes", "ok", "said"),
    [
        ({YAW: 6.28}, False, "goal_checker.yaw_goal_tolerance to 0.25"),
        ({YAW: 0.8}, True, "slows"),
        ({"controller_server.goal_checker.plugin": "a::PositionGoalChecker"}, False, "Simple"),
        ({"controller_server.goal_checker.plugin": "a::AxisGoalChecker"}, False, "Simple"),
        ({"controller_server.goal_checker.symmetric_yaw_tolerance": True}, False, "half turn"),
        ({"controller_server.FollowPath.desired_linear_vel": 0.26}, True, "speed_m_s to 0.26"),
        ({"velocity_smoother.max_velocity": [0.3, 0.0, 1.0]}, True, "speed_m_s to 0.3"),
        ({"planner_server.GridBased.use_final_approach_orientation": True}, False, "to false"),
        (
            {
                "controller_server.goal_checker_plugins": ["goal_checker", "rough"],
                "controller_server.rough.yaw_goal_tolerance": 3.2,
            },
            True,
            "if the behaviour tree uses it",
        ),
        ({"local_costmap.local_costmap.filters": []}, True, "local_costmap: no filter"),
        ({f"{LOCAL}.sightline_keepout.enabled": False}, True, "local_costmap: no filter"),
        ({f"{LOCAL}.robot_radius": 0.35}, False, "set robot.radius_m to 0.35"),
        ({f"{LOCAL}.footprint": "[[0.4, 0.3], [-0.4, 0.3], [-0.4, -0.3]]"}, False, "to 0.5"),
        ({"bt_navigator.default_server_timeout": 20}, True, "1000"),
    ],
)
def test_a_parameter_that_spoils_a_mission_is_named(changes, ok, said):
    ((passed, words),) = marks(changes)
    assert passed == ok and said in words
