"""Remake atlas.png: drive the sample flat three times, and photograph the atlas in Chromium."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
SAMPLE = HERE.parents[1] / "sightline_sim" / "sample"
SIGHTLINE = (sys.executable, "-m", "sightline_cli")

with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    for command in (
        ("bench", SAMPLE, "--out", "runs", "--passes", "3", "--jobs", "1"),
        ("atlas", "runs", "--out", "atlas.html"),
    ):
        subprocess.run([*SIGHTLINE, *command], cwd=scratch, check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 1360, "height": 1500})
    page.goto(Path(scratch, "atlas.html").as_uri())
    card = page.locator("article").first
    card.locator("summary").click()
    card.locator(".reason").wait_for()
    slider = card.get_by_label("Step", exact=True)
    for step in range(int(slider.get_attribute("max"))):
        slider.fill(str(step))
        if card.locator(".steps .candidate").count():
            break
    page.evaluate("scrollTo(0, 0)")
    place = card.bounding_box()
    clip = {"x": 0, "y": 0, "width": 1360, "height": place["y"] + place["height"] + 10}
    page.screenshot(path=HERE / "atlas.png", clip=clip)
