import pytest

from sightline.errors import InputError
from sightline_sim.gazebo import install


@pytest.fixture
def bare(tmp_path, monkeypatch):
    """A machine with nothing on it but the programs that a test makes."""
    monkeypatch.setenv("PATH", f"{tmp_path}/usr/bin")
    monkeypatch.setattr(install, "_CHECKOUT", tmp_path)
    monkeypatch.chdir(tmp_path)

    def program(path, script="exit 0"):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / path).chmod(0o755)

    install.find_gazebo.cache_clear()
    yield program
    install.find_gazebo.cache_clear()


def test_with_neither_gazebo_nor_micromamba_it_says_what_to_install(bare):
    assert install.install() == install.MISSING
    with pytest.raises(InputError, match="micromamba"):
        install.require_gazebo()


@pytest.mark.parametrize(("status", "chosen"), [(0, "usr"), (1, ".gazebo")])
def test_a_gz_on_the_path_is_used_if_it_has_the_simulator(bare, tmp_path, status, chosen):
    for name in ("usr/bin/python3", ".gazebo/bin/python3", ".gazebo/bin/gz"):
        bare(name)
    bare("usr/bin/gz", f"exit {status}")
    bare("usr/bin/micromamba", "exit 1")
    assert install.install() == f"Gazebo: {tmp_path / chosen}/bin/gz"


def test_micromamba_installs_into_the_checkout_after_a_warning(bare, tmp_path, capfd):
    bare("package/bin/gz")
    bare("package/bin/python3")
    bare("usr/bin/micromamba", 'echo "$@" > asked; echo fetching; /bin/cp -r package "$5"')
    install.install()
    before, _ = capfd.readouterr().out.split("fetching")
    assert "3.2 GB" in before and "make test GAZEBO=no" in before
    assert install.require_gazebo().gz == tmp_path / ".gazebo/bin/gz"
    assert "conda-forge gz-sim" in (tmp_path / "asked").read_text()
    assert (tmp_path / ".gazebo/COLCON_IGNORE").exists()


def test_a_failed_install_is_told(bare):
    bare("usr/bin/micromamba", "exit 1")
    assert "could not install" in install.install()
