import pytest
from support.scoring import write_corpus

from scorer.atlas import write_atlas
from scorer.runs import score_runs


@pytest.fixture
def show(browser, tmp_path):
    """Opens an atlas with the network off. Any error, dialog or outside request fails the test."""
    context = browser.new_context(offline=True, viewport={"width": 1360, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", faults.append)
    page.on("dialog", faults.append)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("request", lambda sent: sent.url.startswith("http") and faults.append(sent.url))

    def show(runs, skipped=(), unmarked=()):
        write_atlas(runs, tmp_path / "atlas.html", skipped, unmarked)
        page.goto((tmp_path / "atlas.html").as_uri())
        page.wait_for_selector("figure svg")
        return page

    yield show
    context.close()
    assert not faults


@pytest.fixture
def runs(tmp_path):
    return score_runs([write_corpus(tmp_path)])[0]
