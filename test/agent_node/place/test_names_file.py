import math

import pytest

from agent_node.place.names_file import as_yaml, read_names
from sightline.errors import InputError
from sightline.place import Name

FILE = """\
the dock: [1.5, -2.0, 3.14]
Anna's desk: {x: 4.2, y: 0.8, yaw_deg: 90}
No: [[0, 0], [4, 0], [4, 3]]
"""


@pytest.fixture
def read(tmp_path):
    def from_text(text):
        (tmp_path / "names.yaml").write_text(text, "utf-8")
        return read_names(tmp_path / "names.yaml")

    return from_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_of_names_as_people_save_it(tmp_path, encoding, newline):
    (tmp_path / "names.yaml").write_text(FILE, encoding, newline=newline)
    dock, desk, region = read_names(tmp_path / "names.yaml")
    assert (dock.position, dock.yaw) == ((1.5, -2.0), pytest.approx(3.14))
    assert (desk.name, desk.yaw) == ("Anna's desk", pytest.approx(math.pi / 2))
    assert (region.name, len(region.region)) == ("No", 3)


POSITION, TURN = (
    "position: {x: 1.5, y: -2, z: 0}",
    "orientation: {x: 0, y: 0, z: 0.7071, w: 0.7071}",
)


@pytest.mark.parametrize(
    "text",
    [
        "dock: [1.5,-2,1.571]",
        "dock: 1.5, -2, 1.571",
        "dock: {x: 1.5, y: -2.0, Y: 1.571}",
        "dock:\n  x: 1,5\n  y: -2\n  theta: 1,571\n  description: by the door",
        "frame_id: map\nlocations:\n  dock: {x: 1.5, y: -2, yaw: 1.571}",
        "locations:\n  dock: {w: 0.7071, x: 1.5, y: -2, z: 0.7071}",
        "dock: {x: 1.5, y: -2, z: 0, rot_z: -0.7071, rot_w: -0.7071}",
        "dock: [1.5, -2, 0.7071, 0.7071]",
        "dock: [1.5, -2, 0, 0, 0, 0.7071, 0.7071]",
        "dock: [[1.5, -2, 0], [0, 0, 0.7071, 0.7071]]",
        "dock: {position: [1.5, -2, 0.3], orientation: [0, 0, 0.7071, 0.7071]}",
        "dock: {position: {x: 1.5, y: -2}, orientation: {yaw_deg: 90}}",
        f"dock: {{{POSITION}, {TURN}}}",
        f"dock: {{header: {{frame_id: map, stamp: {{sec: 0}}}}, pose: {{{POSITION}, {TURN}}}}}",
        "waypoints:\n- {name: dock, x: 1.5, y: -2, qz: 0.7071, qw: 0.7071}",
        "- name: dock\n  pose: [1.5, -2, 1.571]",
        "docks:\n  dock: {type: charger, frame: map, pose: [1.5, -2, 1.571]}",
        "my_node:\n  ros__parameters:\n    use_sim_time: true\n    dock: [1.5, -2, 1.571]",
        "dock: {<<: {yaw: 1.571, x: 9}, x: 1.5, y: -2}",
    ],
)
def test_a_pose_is_read_in_the_forms_that_ros_projects_use(read, text):
    assert read(text) == [
        Name.model_construct(name="dock", position=(1.5, -2), yaw=pytest.approx(1.571, abs=1e-3))
    ]


BOMB = "a0: &a0 [1, 2]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("dock: [1, 2]\nThe Dock: [3, 4]", "line 2.*twice"),
        ("table1: [1, 2]\nTable one: [3, 4]", 'line 2.*also "table1"'),
        ("dock: [1, 2, 90]", "yaw_deg"),
        ("dock: [1, north]", "usable numbers"),
        ("dock: [1,5, 2]", "1,5 may be one number or two"),
        ("dock: 1,5 2,5", "1,5 may be one number or two"),
        ("lab: [[0, 0], [4,5, 0], [4, 3]]", "4,5 may be"),
        ("dock: {x: 1,5, y: 2}", "decimals with a point"),
        ("dock: {x: 1, y: 2, y: 3}", "y is given twice"),
        ("dock: {x: 1, y: 2, X: 3}", "x is given twice"),
        ("dock: {x: 1500, y: 2000, units: mm}", "'units' is not part of a pose"),
        ("dock: {x: 1, y: 2, yaw: 0, qz: 1, qw: 0}", "two headings"),
        ("dock: [1, 2, 0, 1, 0, 0, 0]", "x, y, z and w"),
        ("dock: [1, 2, 0, 1.57]", "x, y, z and w"),
        ("frame_id: odom\nlocations: {dock: [1, 2]}", "line 1.*map's frame"),
        ("floor1: {dock: [1, 2]}", "not part of a pose"),
        ("waypoints:\n- {x: 1, y: 2}\n- {x: 3, y: 4}\n- {x: 3, y: 0}", "has no name"),
        ("lab: [[0, 0], [1, 1], [1, 0], [0, 1]]", "in order round it"),
        ("dock:[1,2]", "a space after the colon"),
        ("# nothing yet", "no names"),
        (BOMB, "repeat too much"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_what_is_exported_is_read_back(read):
    spelt = ["No", "101", "frame_id", "locations", "x", "Caf\u00e9: #2", "<<a"]
    names = [Name(name=name, position=(1e-7, -2.0), yaw=0.5) for name in spelt]
    names += [
        Name(name="spot", position=(1, 5)),
        Name(name="labs", region=((0, 0), (4, 0), (4, 3))),
    ]
    assert read(as_yaml(names)) == names


@pytest.mark.parametrize(
    "text",
    [
        "pit: {corners: CORNERS, no_go: true}",
        "pit: {polygon: CORNERS, keepout: Yes}",
        "pit: {points: CORNERS, type: restricted_area}",
        "no_go_zones: {pit: CORNERS}",
        "keepout:\n- {name: pit, vertices: CORNERS}",
    ],
)
def test_a_zone_is_never_loaded_as_a_plain_name(read, text):
    (zone,) = read(text.replace("CORNERS", "[[0, 0], [4, 0], [4, 3]]"))
    assert zone.no_go and read(as_yaml([zone])) == [zone]


@pytest.mark.parametrize(
    "text",
    [
        "pit: {pose: [1, 2], no_go: true}",
        "pit: {corners: [[0, 0], [4, 0], [4, 3]], no_go: maybe}",
        "dock: {pose: [1, 2], aliases: [charger, halt]}",
        "dock: {pose: [1, 2], aliases: {a: b}}",
    ],
)
def test_a_rule_that_cannot_hold_is_refused_with_its_line(read, text):
    with pytest.raises(InputError, match="line 1"):
        read(text)
