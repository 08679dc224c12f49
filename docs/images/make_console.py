"""Remake console.png: explore the sample flat, then photograph one errand on a phone's screen."""

import io
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

HERE = Path(__file__).parent
FLAT = HERE.parents[1] / "sightline_sim" / "sample" / "flat"
SIGHTLINE = (sys.executable, "-m", "sightline_cli")
WIDTH, HEIGHT, GAP = 390, 700, 16


def screens(page):
    def screen():
        page.wait_for_timeout(1000)  # for its pictures
        return Image.open(io.BytesIO(page.screenshot()))

    page.fill("#sender", "Ana")
    page.fill("#sentence", "Go to the trash can")
    page.tap("#send")
    page.wait_for_selector("#question img")
    yield screen()
    page.tap("#question button:has-text('office')")
    page.wait_for_selector("#whereabouts:text('kitchen')")
    yield screen()
    page.wait_for_selector("#result img")
    page.evaluate("document.querySelector('main').scrollTop = 0")
    yield screen()


with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    token, common = secrets.token_urlsafe(24), ("--place=place", "--noise=none")
    tour = ("run", FLAT, "Explore the building.", "--out=tour", *common)
    subprocess.run([*SIGHTLINE, *tour], cwd=scratch, check=True)
    with subprocess.Popen(
        [*SIGHTLINE, "console", "--scene", FLAT, "--port=0", "--runs=runs", *common],
        cwd=scratch,
        env={**os.environ, "SIGHTLINE_CONSOLE_TOKEN": token},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as console:
        try:
            address = next(line for line in console.stdout if " is at " in line).split()[-1]
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            phone = {"width": WIDTH, "height": HEIGHT}
            page = browser.new_page(viewport=phone, is_mobile=True, has_touch=True)
            page.set_default_timeout(120_000)
            page.goto(f"{address}/#token={token}")
            sheet = Image.new("RGB", (3 * WIDTH + 4 * GAP, HEIGHT + 2 * GAP), "#c9ced6")
            for n, screen in enumerate(screens(page)):
                sheet.paste(screen, (GAP + n * (WIDTH + GAP), GAP))
        finally:
            console.terminate()
    sheet.quantize(256, Image.Quantize.FASTOCTREE).save(HERE / "console.png", optimize=True)
