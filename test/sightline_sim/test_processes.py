import signal
import sys

import psutil
import pytest

from sightline.runtime.nodes import NodeSpec
from sightline_sim.processes import Processes, private_domain

STUBBORN = """
import subprocess, sys, time
child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(300)"])
open(sys.argv[3] + ".ready", "w").write(str(child.pid))
time.sleep(300)
"""


def test_two_runs_never_share_a_domain_and_none_takes_the_users(monkeypatch):
    monkeypatch.setattr("random.sample", lambda domains, _: list(domains))
    with private_domain() as first, private_domain() as second:
        assert first != second
    monkeypatch.setenv("ROS_DOMAIN_ID", str(first))
    with private_domain() as third:
        assert third != first


@pytest.mark.skipif(sys.platform != "linux", reason="the graph runs only on Linux")
def test_stopping_a_node_ends_what_it_started(tmp_path, monkeypatch):
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    monkeypatch.chdir(tmp_path)
    processes, spec = Processes(tmp_path, 50), NodeSpec("stubborn", "stubborn")
    processes.start(spec, {})
    try:
        ready = tmp_path / "stubborn.yaml.ready"
        while not (ready.exists() and ready.read_text()):
            assert not processes.casualty()
            psutil.wait_procs([psutil.Process(processes.running[spec].pid)], timeout=0.05)
        grandchild = psutil.Process(int(ready.read_text()))
    finally:
        processes.stop(spec, how=signal.SIGTERM)
    alive = psutil.wait_procs([grandchild], timeout=5)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)
