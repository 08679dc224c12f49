"""Nodes as child processes, on loopback and in a ROS domain of their own. None is left behind."""

import contextlib
import ctypes
import functools
import os
import random
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from sightline.errors import SightlineError
from sightline.runtime.nodes import NodeSpec

LOOPBACK = {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "ROS_STATIC_PEERS": "",
    "ROS_DISCOVERY_SERVER": "",
}
if os.environ.get("ROS_DISTRO") == "humble":
    LOOPBACK["ROS_LOCALHOST_ONLY"] = "1"

_PR_SET_PDEATHSIG = 1
_STOP_S = 15.0


@contextlib.contextmanager
def private_domain(wanted: int | None = None) -> Iterator[int]:
    """A domain that nothing on this machine is in, so that no real robot hears a simulated goal.

    `wanted` is tried first.
    """
    first = [] if wanted is None else [wanted]
    for domain in (*first, *random.sample(range(10, 100), 90)):
        first_port = 7400 + 250 * domain  # where DDS puts this domain's ports
        with contextlib.ExitStack() as held:
            try:
                # The last port is no participant's. Holding it keeps other runs out.
                held.enter_context(_bound(first_port + 249))
                for port in (first_port, *range(first_port + 10, first_port + 30)):
                    _bound(port).close()
            except OSError:
                continue
            if domain == wanted or str(domain) != os.environ.get("ROS_DOMAIN_ID"):
                yield domain
                return
    raise SightlineError("every ROS domain from 10 to 99 is in use on this machine")


class Processes:
    """Each node has its own process group, so Ctrl-C reaches only us, and we stop them in order."""

    def __init__(self, folder: Path, domain: int) -> None:
        self._folder = folder  # for parameter files and logs
        self._environment = {
            "OMP_NUM_THREADS": "1",
            "OPENBLAS_NUM_THREADS": "1",
            **os.environ,
            **LOOPBACK,
            "ROS_DOMAIN_ID": str(domain),
            "ROS_HOME": str(folder),  # which keeps a pause, and must not be the real robot's
            "ROS_LOG_DIR": str(folder),
        }
        self.running: dict[NodeSpec, subprocess.Popen[bytes]] = {}

    def start(self, spec: NodeSpec, parameters: Mapping[str, object], namespace: str = "") -> None:
        file = self._folder / f"{spec.name}.yaml"
        tree = {"/**": {"ros__parameters": dict(parameters)}}
        file.write_text(yaml.safe_dump(tree, allow_unicode=True), "utf-8")
        arguments = ["--ros-args", "--params-file", str(file), "-r", f"__ns:=/{namespace}"]
        with self._log_path(spec).open("ab") as log:
            self.running[spec] = subprocess.Popen(
                [sys.executable, "-m", spec.module, *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                preexec_fn=_end_with_parent(),
            )

    def log(self, spec: NodeSpec) -> str:
        return self._log_path(spec).read_text("utf-8", "replace")

    def casualty(self) -> str:
        """The last words of a node that has exited unasked, or nothing."""
        for spec, process in self.running.items():
            if process.poll() is not None:
                last = self.log(spec).strip().rpartition("\n")[2]
                return f"{spec.name} exited with status {process.returncode}: {last}"
        return ""

    def stop(self, *specs: NodeSpec, how: int = signal.SIGTERM) -> None:
        processes = [self.running.pop(spec) for spec in specs if spec in self.running]
        deadline = time.monotonic() + _STOP_S
        try:
            for process in processes:
                process.send_signal(how)
            for process in processes:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(max(deadline - time.monotonic(), 0.0))
        finally:
            for process in processes:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)  # with whatever it started
                process.wait()

    def close(self) -> None:
        self.stop(*self.running)

    def _log_path(self, spec: NodeSpec) -> Path:
        return self._folder / f"{spec.name}.txt"


def _bound(port: int) -> socket.socket:
    endpoint = socket.socket(type=socket.SOCK_DGRAM)
    try:
        endpoint.bind(("127.0.0.1", port))
    except OSError:
        endpoint.close()
        raise
    return endpoint


def _end_with_parent() -> "functools.partial[int] | None":
    """Has Linux send the child SIGTERM when we die, even by SIGKILL."""
    if sys.platform != "linux":
        return None
    return functools.partial(ctypes.CDLL(None).prctl, _PR_SET_PDEATHSIG, int(signal.SIGTERM))
