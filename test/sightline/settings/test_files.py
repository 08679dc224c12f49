import pytest

import sightline
from sightline.settings.files import config_dir


def test_a_checkout_uses_its_own_config():
    assert (config_dir() / "models" / "gemini.yaml").is_file()
    assert (config_dir().parent / "setup.py").is_file()


@pytest.mark.parametrize("libraries", ["lib/python3.12/site-packages", "lib/python3/dist-packages"])
def test_an_installed_package_finds_the_share_folder_of_its_prefix(
    tmp_path, monkeypatch, libraries
):
    (tmp_path / libraries / "config").mkdir(parents=True)  # some other package's
    (tmp_path / "share/sightline/config").mkdir(parents=True)
    monkeypatch.setattr(sightline, "__file__", str(tmp_path / libraries / "sightline/__init__.py"))
    assert config_dir() == tmp_path.resolve() / "share/sightline/config"
