"""The README and the pages of docs/ are held to the code. docs/testing.md gives the rules."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from pkgutil import resolve_name

import pytest
from markdown_it import MarkdownIt

from sightline.settings.names import FIELDS
from sightline_cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS = "# Needs "

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def inline(page, kind):
    return [part for token in tokens(page) for part in token.children or () if part.type == kind]


def blocks(page):
    """Each fenced block's language, the text before any `# Needs`, and the text from there on."""
    for token in tokens(page):
        if token.type == "fence":
            free, needs, rest = token.content.partition(NEEDS)
            yield token.info, free, needs + rest


def commands(script):
    lines = script.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def with_its_marks(page):
    run = "".join(free for language, free, _ in blocks(page) if language == "bash")
    marks = [pytest.mark.local] if "--model-profile local" in run else []
    return pytest.param(page, marks=marks, id=page.name)


def run(words):
    match words:
        case ["sightline", "run", *arguments] if "local" in arguments:
            assert main(words[1:]) in (0, 3)  # its runs do not repeat, and may end in doubt
        case ["sightline", *arguments]:
            assert main(arguments) == 0, shlex.join(words)
        case ["python", *arguments]:
            subprocess.run([sys.executable, *arguments], check=True)
        case ["make", *_] | ["source", ".venv/bin/activate"]:
            pass  # they make and enter the environment that this test is already in
        case _:
            pytest.fail(f"say what this needs, in a `{NEEDS}` line: {shlex.join(words)}")


@pytest.mark.parametrize("page", [with_its_marks(page) for page in PAGES])
@pytest.mark.timeout(900)  # the local detector's first use fetches its weights
def test_its_examples_run_in_order(page, tmp_path, monkeypatch):
    for name in ("benchmarks", "config", "sightline_sim"):
        (tmp_path / name).symlink_to(ROOT / name)
    shutil.copytree(ROOT / "bags" / "example", tmp_path / "bags" / "example")
    monkeypatch.chdir(tmp_path)
    for language, free, _ in blocks(page):
        if language == "bash":
            for words in commands(free):
                run(words)
        elif language == "python":
            exec(free, {})
        elif named := re.match(r"# (\w+\.\w+)\n", free):
            Path(named[1]).write_text(free, encoding="utf-8")


@every_page
def test_no_example_escapes_by_its_form(page):
    assert [token.content for token in tokens(page) if token.type == "code_block"] == []
    known = {"bash", "python", "yaml", "json", "text", "math", "mermaid"}
    assert {language for language, _, _ in blocks(page)} <= known


@every_page
def test_the_commands_that_are_not_run_name_what_exists(page, capsys):
    scripts = [free + rest for language, free, rest in blocks(page) if language == "bash"]
    for words in commands("".join(scripts)):
        options = {word for word in words if word.startswith("--")}
        match words:
            case ["sightline", command, *_]:
                assert main([command, "--help"]) == 0
                assert options <= set(re.findall(r"--[\w-]+", capsys.readouterr().out))
            case ["python", script, *_]:
                assert options <= set(re.findall(r"--[\w-]+", (ROOT / script).read_text()))
            case ["ros2", "launch", "sightline", file, *_]:
                assert (ROOT / "launch" / file).is_file()
            case ["make", target, *_]:
                assert f"\n{target}:" in (ROOT / "Makefile").read_text()
    for language, _, rest in blocks(page):
        if language == "python":
            compile(rest, page.name, "exec")


def anchors(page):
    """As GitHub makes them from the headings."""
    every = tokens(page)
    titles = (every[n + 1].content for n, token in enumerate(every) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_its_links_lead_somewhere(page):
    links = [link.attrs["href"] for link in inline(page, "link_open")]
    links += [image.attrs["src"] for image in inline(page, "image")]

    def leads_somewhere(link):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        return target.exists() and (not anchor or anchor in anchors(target))

    assert [link for link in links if "://" not in link and not leads_somewhere(link)] == []


@every_page
def test_the_paths_and_settings_that_it_names_exist(page):
    words = {word for span in inline(page, "code_inline") for word in span.content.split()}
    groups = "|".join({name.partition(".")[0] for name in FIELDS})
    settings = (re.match(rf"({groups})\.(?!py$|yaml$)\w+(?=:?=|$)", word) for word in words)
    assert {found[0] for found in settings if found} <= set(FIELDS)
    sources = (word for word in words if re.fullmatch(r"\w+/[\w/.]+\.(py|yaml)", word))
    in_the_tree = [ROOT / word for word in sources if (ROOT / word.partition("/")[0]).is_dir()]
    assert [path for path in in_the_tree if not path.exists()] == []


@pytest.mark.ros
def test_every_python_name_that_the_api_page_offers_can_be_imported():
    spans = (span.content for span in inline(ROOT / "docs" / "api.md", "code_inline"))
    names = [name for name in spans if re.fullmatch(r"\w+(\.\w+)+", name)]
    assert len(names) > 10 and all(resolve_name(name) for name in names)
