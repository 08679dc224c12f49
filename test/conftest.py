"""Which tests run, and how many examples the property tests draw.

Tests marked `ros`, or in a `ros` folder, need rclpy. In CI on x86-64 they may not skip.

`--quick` leaves out the tests that are marked `slow`, and those that need ROS, a browser or the
local detector. It also skips a test at the moment that it starts a simulated mission or another
Python, which is what makes most tests slow, so a new test needs no marker for that.
"""

import gc
import os
import platform
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib.util import find_spec

import pytest
from hypothesis import HealthCheck, settings
from support.properties import USUAL_EXAMPLES

from sightline_sim.running.inprocess import _Loop
from sightline_sim.running.on_ros import missing_ros

# The suite draws the same examples each time. `make fuzz` draws new ones, and many more of them.
_UNTIMED = {"deadline": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile(
    "fuzz",
    max_examples=USUAL_EXAMPLES * int(os.environ.get("FUZZ_TIMES", 20)),
    derandomize=False,
    print_blob=True,
    **_UNTIMED,
)
settings.register_profile("suite", max_examples=USUAL_EXAMPLES, derandomize=True, **_UNTIMED)
settings.load_profile("suite")


class _WithoutLocalExtra:
    """An import hook under which those libraries seem not to be installed."""

    def find_spec(self, name, *_):
        if name in ("onnxruntime", "torch", "transformers"):
            raise ModuleNotFoundError(f"--quick imports no {name}", name=name)


def _need_ros(config):
    if config.option.quick:
        pytest.skip("--quick: it needs ROS")
    if why := missing_ros():
        if os.environ.get("CI") == "true" and platform.machine() == "x86_64":
            pytest.fail(why, pytrace=False)
        pytest.skip(why)


class _RosModule(pytest.Module):
    def collect(self):
        _need_ros(self.config)  # before the module's own imports
        return super().collect()


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the fast tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "ros: needs rclpy and the Nav2 interfaces")
    config.addinivalue_line("markers", "local: needs PyTorch and the rest of the `local` extra")
    config.addinivalue_line("markers", "slow: takes seconds, so --quick leaves it out")
    if config.option.quick:
        sys.meta_path.insert(0, _WithoutLocalExtra())


def pytest_pycollect_makemodule(module_path, parent):
    if module_path.parent.name == "ros":
        return _RosModule.from_parent(parent, path=module_path)


def pytest_collection_modifyitems(items):
    """The files with the longest tests go first, so that the workers finish together."""
    marks = "timeout", "local", "ros"
    long = {item.path for item in items if any(map(item.get_closest_marker, marks))}
    items.sort(key=lambda item: not (item.path in long or item.path.parent.name == "ros"))
    gc.freeze()  # or every full collection would go through thousands of tests and their modules


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("ros"):
        _need_ros(item.config)
    slow = any(map(item.get_closest_marker, ("slow", "local"))) or "browser" in item.fixturenames
    if slow and item.config.option.quick:
        pytest.skip("--quick: it is slow")
    needs_extra = item.get_closest_marker("local") and os.environ.get("CI") != "true"
    if needs_extra and find_spec("onnxruntime") is None:
        pytest.skip("the local extra is not installed")


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if (program := next(found, None)) is None:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(
            "Chromium is not installed"
        )
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser
        browser.close()


@pytest.fixture(scope="session", autouse=True)
def _skip_missions_and_processes_if_quick(request):
    start_process = subprocess.Popen.__init__

    def skip(*_args, **_kwargs):
        pytest.skip("--quick: it starts a mission or another Python")

    def start_unless_python(process, args, *more, **options):
        if args[0] == sys.executable:  # libraries run small tools such as `uname`, which may stay
            skip()
        start_process(process, args, *more, **options)

    with pytest.MonkeyPatch.context() as patch:
        if request.config.option.quick:
            patch.setattr(_Loop, "run", skip)
            patch.setattr(ProcessPoolExecutor, "__init__", skip)
            patch.setattr(subprocess.Popen, "__init__", start_unless_python)
        yield
