"""Where each installed program starts, so that one which lacks a library says so in one line.

Nothing here may need a library itself.
"""

import sys
from collections.abc import Callable
from importlib import import_module

from sightline.errors import InputError
from sightline.runtime import nodes


def _program(name: str, module: str) -> Callable[[], int]:
    def main() -> int:
        try:
            status: int = import_module(module).main()
        except ModuleNotFoundError as error:
            if not error.name or sys.modules.get(error.name.partition(".")[0]):
                raise  # the package is there, so a part of it is missing and the place matters
            from sightline.runtime.installed import why_missing

            print(f"{name}: {why_missing(error.name)}", file=sys.stderr)
            return InputError.exit_status  # so that a launch ends, and does not start it again
        return status

    return main


sightline = _program("sightline", "sightline_cli.main")
camera_node = _program(nodes.CAMERA.name, nodes.CAMERA.module)
grounding_node = _program(nodes.GROUNDING.name, nodes.GROUNDING.module)
mission_node = _program(nodes.MISSION.name, nodes.MISSION.module)
watchdog_node = _program(nodes.WATCHDOG.name, nodes.WATCHDOG.module)
simulator_node = _program(nodes.SIMULATOR.name, nodes.SIMULATOR.module)
gazebo_node = _program(nodes.GAZEBO.name, nodes.GAZEBO.module)
