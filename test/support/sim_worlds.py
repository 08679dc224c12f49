"""Small worlds for the simulator's tests, and a way to drive in them."""

from dataclasses import replace

import numpy as np
import trimesh

from sightline.events import Goto
from sightline.geometry import Pose
from sightline.settings.load import load_settings
from sightline.truth.scene import Box
from sightline_sim.robots import build
from sightline_sim.worlds.loading import load_world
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


def box_mesh(box, colour=(200, 60, 40, 255), **material):
    """A box's triangles in glTF's axes, where y is up."""
    place = trimesh.transformations.rotation_matrix(box.yaw, (0, 0, 1))
    place[:3, 3] = box.center
    mesh = trimesh.creation.box(box.size, place)
    mesh.vertices = mesh.vertices[:, [0, 2, 1]] * (1, 1, -1)
    paint = trimesh.visual.material.PBRMaterial(baseColorFactor=colour, **material)
    mesh.visual = trimesh.visual.TextureVisuals(material=paint)
    return mesh


def write_glb(folder, objects):
    """`objects` maps each top-level node's name to its meshes."""
    scene = trimesh.Scene()
    for name, meshes in objects.items():
        scene.graph.update(name)
        for number, mesh in enumerate(meshes):
            scene.add_geometry(mesh, node_name=f"part.{name}.{number}", parent_node_name=name)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "world.glb").write_bytes(scene.export(file_type="glb"))
    return folder


def as_meshes(world):
    """The objects of `write_glb` for a world of boxes."""
    return {
        f"{box.id} {box.label}": [
            box_mesh(box, (*(40 + box.id * np.array([53, 97, 151]) % 200), 255))
        ]
        for box in world.boxes
    }


def furnished(folder, *things, half=5.0):
    """A closed room of meshes. A thing is a label and its meshes or boxes, and has id 100 up."""
    objects = as_meshes(room(half=half))
    for number, (label, *parts) in enumerate(things, start=100):
        objects[f"{number} {label}"] = [box_mesh(p) if isinstance(p, Box) else p for p in parts]
    return load_world(write_glb(folder, objects))


def table(x, y, side=1.2):
    """A thin top on thin legs, for `furnished`."""
    corners = [(x + a * side * 0.45, y + b * side * 0.45) for a in (-1, 1) for b in (-1, 1)]
    legs = [block("", *corner, (0.03, 0.03, 0.72)) for corner in corners]
    return ("table", block("", x, y, (side, side, 0.02), bottom=0.72), *legs)
