import pytest

from sightline.errors import InputError
from sightline.formats.yaml_files import read_yaml, read_yaml_nodes
from sightline.settings.load import load_settings


def laughs(each="[{}]", item="*a{}"):
    """Nine lines that stand for a thousand million values."""
    lines = ["a0: &a0 {x: 1, y: 2}"]
    lines += [
        f"a{n + 1}: &a{n + 1} " + each.format(",".join([item.format(n)] * 10)) for n in range(9)
    ]
    return "\n".join(lines)


HOSTILE = {
    "lists": (laughs(), r"line \d: .*aliases repeat too much"),
    "merges": (laughs("{{<<: [{}]}}"), "aliases repeat too much"),
    "one long word": (f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 100}]", "aliases repeat too much"),
    "a loop": ("a: &a [1, *a]", "inside itself"),
    "brackets": ("a: " + "[" * 100_000, "nested too deeply"),
    "a chain": (
        "a0: &a0 1\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(50)),
        "nested too deeply",
    ),
}


@pytest.mark.parametrize("read", [read_yaml, read_yaml_nodes])
@pytest.mark.parametrize(("text", "why"), HOSTILE.values(), ids=HOSTILE)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(tmp_path, read, text, why):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(InputError, match=f"a.yaml: .*{why}"):
        read(tmp_path / "a.yaml", 1)


def test_a_setting_on_the_command_line_is_held_to_the_same_limits():
    with pytest.raises(InputError, match=r"model\.extra_body"):
        load_settings(overrides={"model.extra_body": laughs()})


def test_aliases_and_merges_as_people_use_them_are_read(tmp_path):
    (tmp_path / "a.yaml").write_text("a: &a {x: 1, y: 2}\nb: *a\nc:\n\t<<: *a\n\ty: 3\n")
    a = {"x": 1, "y": 2}
    assert read_yaml(tmp_path / "a.yaml", 1) == {"a": a, "b": a, "c": {"x": 1, "y": 3}}


def test_a_comment_in_a_code_page_spoils_nothing(tmp_path):
    (tmp_path / "a.yaml").write_bytes("the café: 1  # ".encode() + "à 20 °C\nb: 2".encode("cp1252"))
    assert read_yaml(tmp_path / "a.yaml", 1) == {"the café": 1, "b": 2}


@pytest.mark.parametrize("read", [read_yaml, read_yaml_nodes])
@pytest.mark.parametrize("line", ["кухня: 1".encode("cp1251"), "b: [café]".encode("cp1252")])
def test_a_name_or_a_value_in_a_code_page_is_refused_with_its_line(tmp_path, read, line):
    (tmp_path / "a.yaml").write_bytes(b"a: 1\r\n" + line)
    with pytest.raises(InputError, match=r"a\.yaml: line 2: .*save the file as UTF-8"):
        read(tmp_path / "a.yaml", 1)


def test_digits_mean_what_they_say(tmp_path):
    (tmp_path / "a.yaml").write_text("seed: 010\nruns_dir: 2027_01\nmax_tokens: 8_000\n")
    read = load_settings([tmp_path / "a.yaml"])
    assert (read.sim.seed, read.graph.runs_dir, read.model.max_tokens) == (10, "2027_01", 8000)
