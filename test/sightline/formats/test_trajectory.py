import numpy as np
import pytest

from sightline.errors import InputError
from sightline.formats.trajectory import Trajectory, read_trajectory, write_ply, write_tum

POINTS = [(0, 0, 0.75), (1.5, -2, 0.75), (3.25, 1, 0.75)]
HEAD = "ply\nformat ascii 1.0\nelement vertex 3\n"
XYZ = "property float x\nproperty float y\nproperty float z\n"
ROWS = "0 0 0.75\n1.5 -2 0.75\n3.25 1 0.75\n"
PLY = f"{HEAD}{XYZ}end_header\n{ROWS}"
CSV = "x,y,z\n" + ROWS.replace(" ", ",")
TIMED = "10,0,0,0.75\n10.5,1.5,-2,0.75\n12,3.25,1,0.75\n"


def read(tmp_path, data):
    (tmp_path / "path.dat").write_bytes(data if isinstance(data, bytes) else data.encode())
    return read_trajectory(tmp_path / "path.dat")


def binary_ply(order, name):
    rows = np.array([(7, *p) for p in POINTS], [("r", "u1"), *((a, order + "f8") for a in "xyz")])
    properties = "property uchar red\n" + XYZ.replace("float", "double")
    faces = "element face 0\nproperty list uchar int vertex_indices\n"
    return f"{HEAD.replace('ascii', name)}{properties}{faces}end_header\n".encode() + rows.tobytes()


@pytest.mark.parametrize(
    "saved",
    [
        PLY,
        PLY.upper(),
        PLY.encode("utf-8-sig"),
        PLY.encode("utf-16"),
        PLY.encode("utf-32"),
        PLY.replace("element", "comment Küche\nelement").encode("cp1252"),
        binary_ply("<", "binary_little_endian").replace(b"elem", b"comment K\xfcche\nelem", 1),
        ("Küche, 20 °C\n" + CSV.replace(",", ";")).encode("cp1252"),  # Excel's plain CSV
        ("кухня\n" + CSV).encode("cp1251"),
        CSV.replace("-", "\u2212").replace(",", ",\xa0"),
        "x [km],y [km],z [km]\n0,0,.00075\n.0015,-.002,.00075\n.00325,.001,.00075\n",
        PLY.replace("\n", " \r\n\r\n"),
        PLY.rstrip(),
        f"{HEAD}comment by hand\n{XYZ}element edge 1\nproperty int a\nend_header\n{ROWS}4\n",
        binary_ply("<", "binary_little_endian"),
        binary_ply(">", "binary_big_endian"),
        ROWS,
        ROWS.replace(".", ","),
        CSV,
        CSV.replace(",", ", "),
        "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
        CSV.replace(",", "\t").encode("utf-16"),
        "Run 4,,\n,,\n" + CSV.replace("x,y,z", '"X (m)","Y (m)","Z (m)"') + ",,\n",
        'x,y,z\n0,0,"0,75"\n"1,5",-2,"0,75"\n"3,25",1,"0,75"\n',
        "note,y [cm],x [cm],z [cm]\nstart,0,0,75\n,-200,150,75\nend,100,325,75\n",
        "n,x,y,z\n1,0,0,.75\n# paused\n2,1.5,-2,.75\n3,3.25,1,.75\nTotal,4.75,-1,2.25\n",
        "goal.position.x,goal.position.y,x,y,z\n9,9,0,0,.75\n9,9,1.5,-2,.75\n9,9,3.25,1,.75\n",
        "x;y;z\n0,000;0,000;0,750\n1,500;-2,000;0,750\n3,250;1,000;0,750\n",
        ",x,y,z\n0,0,0,0.75\n1,1.5,-2,0.75\n2,3.25,1,0.75\n",
    ],
)
def test_files_as_people_save_them(tmp_path, saved):
    path = read(tmp_path, saved)
    np.testing.assert_allclose(path.points, POINTS)
    assert path.stamps is None and not path.incomplete


@pytest.mark.parametrize(
    "saved",
    [
        "# timestamp tx ty tz qx qy qz qw\n" + TIMED.replace(",", " ").replace("\n", " 0 0 0 1\n"),
        "# by a tracker\n" + TIMED.replace(",", " ").replace("\n", " 0 0 0 1\n"),
        "time,pos_x,pos_y,pos_z\n" + TIMED,
        "%time,field.pose.pose.position.x,field.pose.pose.position.y,field.pose.pose.position.z\n"
        "1700000010000000000,0,0,.75\n1700000010500000000,1.5,-2,.75\n1700000012000000000,3.25,1,.75",
        "time,x,y,z\n2026-01-05 10:00:00,0,0,.75\n2026-01-05T10:00:00.500Z,1.5,-2,.75\n"
        "2026-01-05 10:00:02,3.25,1,.75",
    ],
)
def test_times_are_read_in_seconds(tmp_path, saved):
    path = read(tmp_path, saved)
    np.testing.assert_allclose(path.points, POINTS)
    assert path.duration == pytest.approx(2.0, abs=1e-5)


@pytest.mark.parametrize(
    "data",
    [PLY[:-8].encode(), PLY.encode("utf-16")[:-15], binary_ply("<", "binary_little_endian")[:-5]],
)
def test_a_cut_off_ply_gives_its_whole_rows_and_says_so(tmp_path, data):
    path = read(tmp_path, data)
    np.testing.assert_allclose(path.points, POINTS[:2])
    assert path.incomplete and "2 of 3" in path.notes[0]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (" \n", "empty"),
        ("Dear diary", "not a trajectory"),
        ("x,y\n", "no poses"),
        (HEAD + XYZ, "no end_header"),
        (PLY.replace("float x", "float u"), "no x and y"),
        (PLY.replace("vertex 3", "vertex 2"), "says 2 vertices, and 3 lines"),
        (PLY.replace("vertex 3", "vertex many"), "not valid PLY"),
        (PLY.replace("1.5 -2", "1.5"), "line 9: expected 3 numbers"),
        (PLY.replace("1.5", "nan"), "pose 2 is not a finite"),
        (CSV.replace("-2", "n/a"), "line 3, column 2: 'n/a' is not a number"),
        (CSV.replace(".", ","), "line 2: 4 cells under 3 columns"),
        ("t,x,y\n#DIV/0!,0,0\n2,1,1\n", "line 2, column 1: '#DIV/0!' is neither"),
        ("# my time x y z\n1 0 0 0\n", "line 2: 4 cells under 5 columns"),
        ("east,north\n1,2\n", "no columns are named x and y"),
        ('x [mm],y [mm]\n0,0\n"1,250",0\n', "line 3, column 1: '1,250' could be 1.25 or 1250"),
        ("x [mm];y [mm]\n0;0\n980;1.250\n", "line 3, column 2: '1.250' could be"),
        ("x;y\n0,5;0\n1.250;0\n", "line 3, column 1: '1.250' could be"),
        ('x,y\n0.5,0\n"1,250",0\n', "line 3, column 1: '1,250' could be"),
        ("x [cm],y\n0,0\n100,100\n", "different units"),
        ("door.position.x,door.position.y,x,y\n9,9,0,0\n", "could be 'door.position.x' or 'x'"),
        ("x,y,x,y\n9,9,0,0\n", "could be 'x' or 'x'"),
        ("goal.position.x,goal.position.y\n9,9\n", "no columns are named x and y"),
        ("t,x,y\n60,0,0\n59,1,0\n58,2,0\n", "line 3: the time runs backwards"),
        ("t,x,y\n3,0,0\n1,1,0\n4,2,0\n2,3,0\n5,4,0\n", "line 3: the time runs backwards"),
        ("n;x;y\n1;0;0\n2;3;4\nSumme;3;4\n", "line 4: 'Summe' may be a row of totals"),
        ("x_in,y_in\n1,2\n", "no columns are named x and y"),
        ("x_ms,y_ms\n1,2\n", "no columns are named x and y"),
        ("x [µm],y [µm]\n1,2\n".encode("cp1252"), "no columns are named x and y"),
        ("x;y\n0;0\n1\xa0250;0\n".encode("cp1252"), "line 3, column 1: .* is not a number"),
        ("1 2 0 0 0 0 1 1700000000\n", "8 columns with no names"),
        (PLY.replace("ascii", "binary_big_endian").encode("utf-16"), "saved as text"),
        (TIMED, "4 columns with no names"),
        ("0,0,0\n1,0.5,1\n2,1,2\n", "x y z or time x y"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, saved, cause):
    with pytest.raises(InputError, match=rf"path\.dat: .*{cause}"):
        read(tmp_path, saved)


@pytest.mark.parametrize(("unit", "metres"), [("[ft]", 3.048), ("(in)", 0.254), ("_mm", 0.01)])
def test_a_unit_that_is_written_is_heeded(tmp_path, unit, metres):
    assert read(tmp_path, f"x{unit},y{unit}\n0,0\n6,8\n").length == pytest.approx(metres)


def test_a_clock_that_restarts_keeps_the_order_of_the_rows(tmp_path):
    path = read(tmp_path, "t,x,y\n50,0,0\n51,1,0\n0,2,0\n1,3,0\n")
    assert path.points[:, 0].tolist() == [0, 1, 2, 3] and path.duration == 2


def test_columns_that_no_score_needs_may_be_unreadable(tmp_path):
    path = read(tmp_path, "time,x,y,z\n05/01/26 10:00,0,0,\n05/01/26 10:01,3,4,\n")
    assert (path.length, path.stamps, path.incomplete, len(path.notes)) == (5, None, False, 2)


def test_ply_is_written_as_it_is_read(tmp_path):
    write_ply(tmp_path / "a.ply", [(1, 2), (3, 4.5)])
    assert read_trajectory(tmp_path / "a.ply").points.tolist() == [[1, 2, 0], [3, 4.5, 0]]


def test_tum_keeps_stamps_and_turns(tmp_path):
    stamps, turns = np.array([1.7e9, 1.7e9 + 0.005, 1.7e9 + 1]), np.eye(4)[1:]
    write_tum(tmp_path / "a.tum", Trajectory(np.array(POINTS), stamps, turns))
    table = np.loadtxt(tmp_path / "a.tum")
    np.testing.assert_allclose(table, np.column_stack([stamps, POINTS, turns]), rtol=0, atol=1e-6)


def test_tum_numbers_bare_points_and_faces_them_the_way_driven(tmp_path):
    write_tum(tmp_path / "a.tum", Trajectory(np.array([(0, 0, 0), (0, 2.0, 0)])))
    path = read_trajectory(tmp_path / "a.tum")
    assert path.stamps.tolist() == [0, 1] and path.length == 2
    np.testing.assert_allclose(path.quaternions, [(0, 0, 0.5**0.5, 0.5**0.5)] * 2, atol=1e-8)
