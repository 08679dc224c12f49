"""Runs a node's process: reads its settings, spins, and lets it stop the robot before it exits."""

import gc
import signal
import sys
import time
from collections.abc import Callable, Collection, Sequence
from typing import Any

import rclpy
from rclpy.clock import Clock, ClockType
from rclpy.exceptions import NameValidationException
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from sightline.errors import InputError, SightlineError
from sightline.ros.parameters import read_settings
from sightline.runtime.nodes import NodeSpec
from sightline.runtime.signals import ending_signals
from sightline.settings import Settings

LAST_WORD_S = 3.0  # the time allowed for shutting down; `ros2 launch` sends SIGTERM after 5 s


class NodeComponent:
    """What a node does. It makes its subscriptions and timers when it is built."""

    other_nodes: Sequence[Node] = ()  # of its own making, which are spun with the process's

    def begin_closing(self) -> None:
        """The process is about to exit. ROS still works."""

    def may_close(self) -> bool:
        """The node spins until this is true, for `LAST_WORD_S` at most."""
        return True

    def close(self) -> None:
        """Spinning has ended."""


def run_node(
    spec: NodeSpec, build: Callable[[Node, Settings], NodeComponent], own: Collection[str] = ()
) -> int:
    """Spin until SIGINT, SIGTERM or SIGHUP, and give the exit status."""
    # rclpy's own handlers would shut the context down, after which no cancel could be sent.
    signals: list[int] = []
    for number in ending_signals():
        signal.signal(number, lambda caught, _: signals.append(caught))
    gc.freeze()  # the libraries need no collecting, which would pause a callback and slow the exit
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    node = Node(spec.name, automatically_declare_parameters_from_overrides=True)
    try:
        _spin(node, build(node, read_settings(node, own)), lambda: bool(signals))
    except (SightlineError, NameValidationException) as error:
        print(f"{spec.name}: {str(error).splitlines()[0]}", file=sys.stderr)
        return getattr(error, "exit_status", InputError.exit_status)
    finally:
        node.destroy_node()
        rclpy.try_shutdown()
    return 0


def every(node: Node, period_s: float, callback: Callable[[], object]) -> Any:
    """A timer on the steady clock: it runs while simulated time stands still."""
    return node.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))


def _spin(node: Node, part: NodeComponent, interrupted: Callable[[], bool]) -> None:
    executor = SingleThreadedExecutor()
    for one in (node, *part.other_nodes):
        executor.add_node(one)
    try:
        while not interrupted():
            executor.spin_once(timeout_sec=0.1)
    finally:  # after a fault of our own too: the robot must still be stopped
        try:
            part.begin_closing()
            deadline = time.monotonic() + LAST_WORD_S
            while not part.may_close() and time.monotonic() < deadline:
                executor.spin_once(timeout_sec=0.1)
        finally:
            part.close()
