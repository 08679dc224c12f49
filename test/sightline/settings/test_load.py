import json
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.properties import examples

from sightline.errors import InputError
from sightline.settings import Settings
from sightline.settings.files import config_dir
from sightline.settings.load import PROFILE_FOLDERS, flatten, load_settings
from sightline.settings.names import FIELDS, full_name

CLEAN = "mission:\n  way_max_m: 2.5\n  dry_run: true\nsim:\n  noise: none\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="mine.yaml"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.upper(),
        CLEAN.replace("_", "-").replace("2.5", '"2.5"').replace("true", "yes"),
        f"---\n{CLEAN}camera:\n  # max_depth_m: 4\nmodel: {{}}\n",
        "WAY_MAX_M: 25e-1\nmission.dry_run: on\nnoise: None\n",
        '{"mission": {"way_max_m": 2.5, "dry_run": true}, "sim.noise": "none"}',
        "/**:\n  ros__parameters:\n    use_sim_time: true\n    mission:\n      way_max_m: 2.5\n"
        "      dry_run: true\n    sim.noise: none\n",
        "robot1:\n  mission_node:\n    ros__parameters: {way_max_m: 2.5, dry_run: true}\n"
        "/**:\n  ros__parameters: {noise: none}\namcl:\n  ros__parameters: {alpha1: 0.2}\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(saved, content):
    expected = {"mission.way_max_m": 2.5, "mission.dry_run": True, "sim.noise": "none"}
    assert flatten(load_settings([saved(content)])) == flatten(Settings()) | expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("mission:\n  way_max: 2\n", "Did you mean mission.way_max_m"),
        ("robot:\n  way_max_m: 2\n", "Did you mean mission.way_max_m"),
        ("zzz: 2\n", "no setting is called 'zzz'"),
        ("mission: fast\n", "is a group"),
        ("profile: zed\n", "ambiguous: write model.profile or camera.profile"),
        ("camera:\n  profile: kinect\n", "no profile 'kinect'"),
        ("base_url: nowhere\n", "model.base_url: must"),
        ("way_max_m: far\n", "mission.way_max_m cannot be 'far'"),
        ("way_max_m: 2,5\n", "valid number"),
        ("way_max_m: 0\n", "greater than or equal"),
        ("way_max_m: .inf\n", "finite"),
        ("way_max_m: yes\n", "a number"),
        ("way_max_m:\n", "cannot be None"),
        ("noise: loud\n", "'typical', 'none', 'harsh', 'field'"),
        ("mission:\n  dry_run: true\nmission:\n  way_max_m: 2\n", "line 3: .*given twice"),
        ("mission:\n  a: [1\n", "line 3: bad YAML"),
        ("way_max_m=2\n", "name: value"),
        ("amcl:\n  ros__parameters: {alpha1: 0.2}\n", "no ros__parameters are for"),
        ("a: !!python/name:os.getcwd\n", "bad YAML"),
        ("a: &a {b: *a}\n", "inside itself"),
        ("[" * 600, "YAML"),
        (b"\x89PNG\0\0", "not text"),
        ("", "empty"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_file_gets_one_line_with_its_name_and_the_cause(saved, content, cause):
    with pytest.raises(InputError, match=f"mine.yaml: .*{cause}") as refusal:
        load_settings([saved(content)])
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.yaml: No such file"):
        load_settings([tmp_path / "gone.yaml"])


def test_a_key_given_by_mistake_is_not_repeated():
    for name in ("api_key_env", "model.api_key"):
        with pytest.raises(InputError) as refusal:
            load_settings(overrides={name: "sk-hunter2"})
        assert "hunter2" not in str(refusal.value)


def test_a_value_takes_its_settings_type():
    given = {"model.name": 4, "scan_topic": None, "seed": " 7 ", "reasoning_effort": "none"}
    loaded = load_settings(overrides=given)
    assert (loaded.model.name, loaded.graph.scan_topic, loaded.sim.seed) == ("4", "", 7)
    assert loaded.model.reasoning_effort == "none"


def test_each_source_wins_over_those_before_it(saved):
    profile = saved("name: a\nmax_tokens: 1\nmax_attempts: 1\ndeadline_s: 1\n", "profile.yaml")
    first = saved("max_tokens: 2\nmax_attempts: 2\ndeadline_s: 2\n", "first.yaml")
    second = saved("max_attempts: 3\ndeadline_s: 3\n", "second.yaml")
    model = load_settings([first, second], {"deadline_s": 4, "model.profile": str(profile)}).model
    assert (model.name, model.max_tokens, model.max_attempts, model.deadline_s) == ("a", 2, 3, 4)


def test_a_profile_named_in_a_file_is_found_beside_that_file(saved):
    saved("max_depth_m: 4\n", "lens.yaml")
    assert load_settings([saved("camera:\n  profile: lens.yaml\n")]).camera.max_depth_m == 4


@pytest.mark.parametrize("group", PROFILE_FOLDERS)
def test_every_shipped_profile_loads_and_flattens_back(group):
    names = [path.stem for path in (config_dir() / PROFILE_FOLDERS[group]).glob("*.yaml")]
    assert len(names) >= 4
    defaults = list(flatten(Settings()).items())
    for name in names:
        loaded = load_settings(overrides={f"{group}.profile": name.upper()})
        changed = [item for item in flatten(loaded).items() if item not in defaults]
        assert len(changed) > 1
        assert load_settings(overrides=flatten(loaded)) == loaded


def test_an_unknown_profile_lists_the_choices():
    with pytest.raises(InputError, match=r"no profile 'kinect'.*realsense"):
        load_settings(overrides={"camera.profile": "kinect"})


def test_a_new_profile_drops_what_the_bases_profile_had_set():
    base = load_settings(overrides={"model.profile": "qwen2.5-vl-vllm", "way_max_m": 1})
    loaded = load_settings(overrides={"model.profile": "gemini"}, base=base)
    assert loaded.model == load_settings(overrides={"model.profile": "gemini"}).model
    assert loaded.mission.way_max_m == 1


PIECES = [*FIELDS, "mission", "ros__parameters", ": ", "\n", "  ", "- ", "[", "{", "}", "1", "~"]
PIECES += ["&a ", "*a", "<<", "? ", "2026-13-45", "!!int ", "!!bool ", "!!timestamp ", "0x", "="]


@examples(150)
@given(st.lists(st.sampled_from(PIECES[-22:]) | st.sampled_from(PIECES) | st.text(max_size=3)))
def test_any_text_gives_settings_or_a_clear_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.yaml"
    text = "".join(pieces)
    path.write_text(text, encoding="utf-8")
    for files, overrides in (([path], {}), ([], {"way_max_m": text}), ([], {text: "1"})):
        try:
            assert isinstance(load_settings(files, overrides), Settings)
        except InputError as error:
            assert str(error)


def test_a_released_setting_can_still_be_given_without_its_group():
    """A new setting with the same last name would make it ambiguous."""
    stored = json.loads((Path(__file__).parents[3] / "bags/example/run.json").read_text())
    names = [(group, name) for group, values in stored["settings"].items() for name in values]
    counts = Counter(name for _, name in names)
    unique = [(group, name) for group, name in names if counts[name] == 1]
    assert len(unique) > 50
    assert [full_name(name) for _, name in unique] == [f"{group}.{name}" for group, name in unique]
