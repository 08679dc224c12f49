"""Small worlds for the simulator's tests, and a way to drive in them."""

from dataclasses import replace

from sightline.events import Goto
from sightline.geometry import Pose
from sightline.settings.load import load_settings
from sightline.truth.scene import Box
from sightline_sim.running.robots import build
from sightline_sim.worlds.world import World


def block(label, x, y, size=(0.5, 0.5, 0.8), bottom=0.0, yaw=0.0):
    return Box(0, (x, y, bottom + size[2] / 2), size, yaw, label)


def wall(x0, y0, x1, y1):
    return block("wall", (x0 + x1) / 2, (y0 + y1) / 2, (x1 - x0 + 0.1, y1 - y0 + 0.1, 2.6))


def room(*things, half=5.0):
    """A closed square round the origin. A thing's id, and its index, is its place in `things`."""
    shell = [
        wall(-half, -half, half, -half),
        wall(-half, half, half, half),
        wall(-half, -half, -half, half),
        wall(half, -half, half, half),
        block("floor", 0, 0, (2 * half, 2 * half, 0.1), bottom=-0.1),
        block("ceiling", 0, 0, (2 * half, 2 * half, 0.1), bottom=2.6),
    ]
    return World([replace(box, id=index) for index, box in enumerate([*things, *shell])])


def write_world(folder, world, name="world.txt"):
    folder.mkdir(parents=True, exist_ok=True)
    lines = [
        " ".join(map(str, (box.id, *box.center, *box.size, box.yaw, f'"{box.label}"')))
        for box in world.boxes
    ]
    (folder / name).write_text("\n".join(lines) + "\n")
    return folder


def sim_settings(kind="rgbd", **sim):
    values = {f"sim.{name}": value for name, value in ({"noise": "none"} | sim).items()}
    return load_settings((), values | {"robot.kind": kind, "camera.picture_format": "png"})


class Drive:
    """A robot with a clock, which keeps its results and its track."""

    def __init__(self, world, kind="rgbd", **sim):
        self.robot, self.stand_in = build(world, sim_settings(kind, **sim))
        self.time, self.results, self.track = 0.0, [], [self.pose]

    @property
    def pose(self):
        return self.robot.body.pose

    @property
    def endings(self):
        return [(result.goal, result.status, result.error_code) for result in self.results]

    def send(self, x, y, yaw=0.0, goal=1):
        self.robot.goto(self.time, Goto(goal, Pose(x, y, yaw)))
        return self

    def wait(self, seconds):
        for _ in range(round(seconds * 10)):
            self.results += self.robot.step(self.time, 0.1)
            self.time += 0.1
            self.track.append(self.pose)
        return self

    def finish(self):
        self.wait(0.1)
        while self.robot.moving:
            assert self.time < 600
            self.wait(0.1)
        return self
