from xml.etree import ElementTree

import pytest
from support.model_server import ModelServer, says

from grounding_node.vlm.client import ModelClient
from sightline.errors import InputError
from sightline.settings.load import load_settings
from sightline_cli.main import main

KEY = "sk-not-a-real-key"


def test_it_holds_a_dockerfile_the_organisers_launch_file_and_no_key(tmp_path, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    out = tmp_path / "ai_module"
    assert main(["entry", str(out), "--model-profile", "claude"]) == 0
    assert "RMW_IMPLEMENTATION=rmw_cyclonedds_cpp" in (out / "docker/Dockerfile").read_text()
    launch = ElementTree.parse(out / "src/dummy_vlm/launch/dummy_vlm.launch")
    given = {argument.get("name"): argument.get("value") for argument in launch.iter("arg")}
    assert load_settings((), {"model.profile": given["model"]}).model.key_variable in (
        (out / "README.md").read_text()
    )
    for name in ("setup.py", "package.xml", "launch/challenge.launch.py", "agent_node/mission.py"):
        assert (out / "src/sightline" / name).is_file()
    assert all("*.key" in (out / name).read_text() for name in (".gitignore", ".dockerignore"))
    assert not any(KEY.encode() in path.read_bytes() for path in out.rglob("*") if path.is_file())


def test_by_default_it_needs_no_key_and_no_network_once_it_is_built(tmp_path, capsys):
    assert main(["entry", str(tmp_path)]) == 0 and not capsys.readouterr().err
    launch = ElementTree.parse(tmp_path / "src/dummy_vlm/launch/dummy_vlm.launch")
    given = {argument.get("name"): argument.get("value") for argument in launch.iter("arg")}
    assert given.keys() == {"model", "runs_dir"} and given["model"] == "local"
    steps = (tmp_path / "docker/Dockerfile").read_text()
    assert steps.index("[local]") < steps.index("open_finder(") < steps.index("HF_HUB_OFFLINE=1")


def test_a_hosted_model_is_said_to_need_the_organisers_help(tmp_path, capsys):
    assert main(["entry", str(tmp_path), "--model-profile", "gemini"]) == 0
    assert "with no key" in capsys.readouterr().err


def test_a_profile_of_your_own_goes_with_it(tmp_path):
    (tmp_path / "mine.yaml").write_text("base_url: http://127.0.0.1:1/v1\nname: mine\n")
    assert (
        main(["entry", str(tmp_path / "out"), "--model-profile", str(tmp_path / "mine.yaml")]) == 0
    )
    assert "name: mine" in (tmp_path / "out/src/sightline/config/models/entry.yaml").read_text()


def test_the_organisers_own_folder_is_not_overwritten(tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    assert main(["entry", str(tmp_path)]) == 2
    assert "not empty" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


def test_the_key_may_come_from_a_file_as_an_editor_saves_it(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    (tmp_path / "model.key").write_text(f"{KEY}\r\n", "utf-8-sig")
    heard = []

    def listens(handler):
        heard.append(handler.headers["Authorization"])
        says({})(handler)

    with ModelServer(listens) as server:
        values = {"base_url": server.base_url, "model.name": "m"}
        settings = load_settings((), values | {"api_key_file": str(tmp_path / "model.key")})
        client = ModelClient(settings.model)
        client.call("r", [{"role": "user", "content": "hello"}], {}, lambda text: text)
        client.close()
    assert heard == [f"Bearer {KEY}"]
    with pytest.raises(InputError, match="must be a path") as refusal:
        load_settings((), {"api_key_file": KEY})
    assert KEY not in str(refusal.value)


def test_a_key_in_a_profiles_comment_is_not_published(tmp_path, capsys):
    profile = tmp_path / "mine.yaml"
    profile.write_text("# mine: sk-test-0123456789abcdef\nbase_url: http://gpu/v1\nname: m\n")
    assert main(["entry", str(tmp_path / "out"), "--model-profile", str(profile)]) == 2
    assert "mine.yaml: holds a key" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["mine.yaml"]
