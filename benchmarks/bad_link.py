"""Two network namespaces, joined by a link that delays and drops packets.

It needs only Linux's TUN, and no netem. Use it from within a namespace that has no other way out.
"""

import ctypes
import fcntl
import os
import random
import select
import socket
import struct
import subprocess
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

_TUNSETIFF, _TUN_WITHOUT_HEADER = 0x400454CA, 0x1001
_CLONE_NEWNET = 0x40000000
_QUEUE = 5000  # packets


class FarSide:
    """A thread in a new network namespace. So is each socket or child that it makes."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        if self.run(lambda: ctypes.CDLL(None).unshare(_CLONE_NEWNET)):
            raise OSError("no network namespace can be made")

    def run(self, work: Callable[[], T]) -> T:
        return self._thread.submit(work).result()

    def reach_back(self, port: int) -> None:
        """Make a port of the near side's loopback answer on the far side's, bypassing the link."""
        server = self.run(lambda: socket.create_server(("127.0.0.1", port)))

        def serve() -> None:
            while True:
                ends = server.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=_copy, args=pair, daemon=True).start()

        threading.Thread(target=serve, daemon=True).start()


class Link:
    """Each packet, in each direction, is lost by chance or else is delayed."""

    def __init__(self, far: FarSide, delay_s: float, loss: float, seed: int) -> None:
        self.is_cut = False
        self.sent = [0, 0]  # bytes, from the near side and from the far one
        self._delay_s, self._loss, self._chance = delay_s, loss, random.Random(seed)
        self._ends = _device("10.77.0.1"), far.run(lambda: _device("10.77.0.2"))
        threading.Thread(target=self._forward, daemon=True).start()

    def _forward(self) -> None:
        under_way = deque[tuple[float, int, bytes]]()
        while True:
            wait_s = max(under_way[0][0] - time.monotonic(), 0.0) if under_way else None
            for end in select.select(self._ends, [], [], wait_s)[0]:
                packet, side = os.read(end, 2048), self._ends.index(end)
                self.sent[side] += len(packet)
                if not self.is_cut and self._chance.random() >= self._loss:
                    under_way.append((time.monotonic() + self._delay_s, 1 - side, packet))
            while under_way and under_way[0][0] <= time.monotonic():
                _, side, packet = under_way.popleft()
                os.write(self._ends[side], packet)


def _device(address: str) -> int:
    tun = os.open("/dev/net/tun", os.O_RDWR)
    fcntl.ioctl(tun, _TUNSETIFF, struct.pack("16sH22x", b"wifi", _TUN_WITHOUT_HEADER))
    for command in (
        "link set lo up",
        f"address add {address}/24 dev wifi",
        f"link set wifi up multicast on txqueuelen {_QUEUE}",
        "route add default dev wifi",
    ):
        subprocess.run(["ip", *command.split()], check=True)
    return tun


def _copy(source: socket.socket, target: socket.socket) -> None:
    try:
        while data := source.recv(1 << 16):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
    except OSError:  # either end has gone
        target.close()
