"""`figures.py`, run in a small repository that holds a copy of the benchmarks and the pages."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = ("README.md", "docs/benchmarks.md")


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "checkout"
    shutil.copytree(ROOT / "benchmarks", folder / "benchmarks")
    (folder / "docs").mkdir()
    for name in (*PAGES, ".gitignore"):
        shutil.copy(ROOT / name, folder / name)
    for package in ROOT.glob("*/__init__.py"):
        (folder / package.parent.name).symlink_to(package.parent)
    git(folder, "init")
    commit(folder)
    return folder


def git(folder, *words):
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True)


def commit(folder):
    git(folder, "add", ".")
    author = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    git(folder, *author, "commit", "--no-gpg-sign", "-m", "test")


def figures(checkout, *options):
    command = [sys.executable, "benchmarks/figures.py", "bags/figures", "--jobs", "1", *options]
    return subprocess.run(command, cwd=checkout, capture_output=True, text=True)


def pages(checkout):
    return [(checkout / name).read_text().splitlines() for name in PAGES]


def test_a_row_is_measured_and_written_with_its_commit_and_is_resumed_after_prose_changes(
    checkout, tmp_path
):
    room = tmp_path / "set"
    size = ["--scenes", "1", "--questions", "1", "--kind", "true"]
    subprocess.run([sys.executable, ROOT / "benchmarks/make_flats.py", room, *size], check=True)
    options = ["--row", "challenge", "--challenge", room, "--seed", "4"]
    before, head = pages(checkout), git(checkout, "rev-parse", "--short", "HEAD").stdout.strip()
    done = figures(checkout, *options)
    assert done.returncode == 0, done.stderr
    after = pages(checkout)
    (headline,), (row,) = (set(new) - set(old) for old, new in zip(before, after, strict=True))
    assert [*map(len, after)] == [*map(len, before)]
    assert re.fullmatch(rf"\| `challenge` \|.* \| \d of 3 \|.* \| {head}, 4 \|", row)
    assert " of 3 (" in headline
    commit(checkout)
    assert "0 missions to run" in figures(checkout, *options).stdout
    assert pages(checkout) == after


def test_uncommitted_code_is_not_measured(checkout):
    (checkout / "benchmarks" / "new.py").touch()
    done = figures(checkout, "--row", "step-floor")
    assert (done.returncode, "benchmarks/new.py" in done.stderr) == (2, True)


def test_a_missing_set_is_named_before_any_row_runs(checkout):
    done = figures(checkout, "--row", "keep-outs", "--row", "local")
    assert (done.returncode, "needs --homes" in done.stderr) == (2, True)
    assert not (checkout / "bags").exists()
