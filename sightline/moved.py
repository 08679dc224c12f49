"""Keeps every released import path working, with no stub file at the old place.

Importing an old path gives the very module that now holds its contents, so `isinstance` and
patching behave alike by either path. Type checkers see only the new paths.
"""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pkgutil import resolve_name
from types import ModuleType

# A released path, and where it is now. A row with a colon is one name that its module has lost.
MOVED = {
    "agent_node.approach": "agent_node.routing.approach",
    "agent_node.binding": "agent_node.resolving.binding",
    "agent_node.body": "agent_node.acting.robot_io",
    "agent_node.body:MOST_PICTURES": "agent_node.released:MOST_PICTURES",
    "agent_node.budget": "agent_node.deciding.budget",
    "agent_node.budget:out_of_time": "agent_node.released:out_of_time",
    "agent_node.calls": "agent_node.acting.calls",
    "agent_node.challenge": "agent_node.deciding.challenge",
    "agent_node.choice": "agent_node.resolving.choice",
    "agent_node.clauses": "agent_node.resolving.clauses",
    "agent_node.coverage": "agent_node.objects.coverage",
    "agent_node.coverage:Habit": "agent_node.objects.coverage:Detectability",
    "agent_node.coverage:SEARCH_REACH": "agent_node.released:SEARCH_REACH",
    "agent_node.coverage:habit_of": "agent_node.objects.coverage:detectability_of",
    "agent_node.ctx": "agent_node.deciding.ctx",
    "agent_node.drive": "agent_node.acting.drive",
    "agent_node.drive:ARRIVED_M": "agent_node.routing.reach:ARRIVED_M",
    "agent_node.grid": "agent_node.mapping.grid",
    "agent_node.interests": "agent_node.deciding.view_gain",
    "agent_node.keep_outs": "agent_node.routing.keep_outs",
    "agent_node.keepout_mask": "agent_node.routing.keepout_mask",
    "agent_node.likelihood": "agent_node.resolving.relation_model",
    "agent_node.look": "agent_node.acting.look",
    "agent_node.look:look_around": "agent_node.released:look_around",
    "agent_node.memory": "agent_node.objects.memory",
    "agent_node.occupancy": "agent_node.mapping.occupancy",
    "agent_node.plan": "agent_node.deciding.plan",
    "agent_node.plan:Plan": "agent_node.released:Plan",
    "agent_node.policy": "agent_node.deciding.policy",
    "agent_node.priors": "agent_node.objects.priors",
    "agent_node.recorded_mission": "agent_node.recording.recorded_mission",
    "agent_node.recorder": "agent_node.recording.recorder",
    "agent_node.ros.questions": "agent_node.ros.requests",
    "agent_node.ros.senses": "agent_node.ros.robot_state",
    "agent_node.ros.way_points": "agent_node.ros.challenge_base",
    "agent_node.search": "agent_node.deciding.search",
    "agent_node.search:wander": "agent_node.deciding.strategies.baseline:wander",
    "agent_node.sight": "agent_node.mapping.coarse_depth",
    "agent_node.sight:PIXELS_PER_RADIAN": "agent_node.released:PIXELS_PER_RADIAN",
    "agent_node.sight:chance_of_noticing": "agent_node.sensor_model:chance_of_noticing",
    "agent_node.sight:clarity": "agent_node.sensor_model:clarity",
    "agent_node.sightings": "agent_node.objects.sightings",
    "agent_node.situation": "agent_node.deciding.situation",
    "agent_node.standoff": "agent_node.routing.challenge_base",
    "agent_node.terrain": "agent_node.routing.route_map",
    "agent_node.track": "agent_node.objects.track",
    "agent_node.track:SPOT_M": "agent_node.released:SPOT_M",
    "agent_node.unseen": "agent_node.resolving.unseen",
    "agent_node.way_points": "agent_node.routing.way_points",
    "grounding_node.boxes": "grounding_node.vlm.boxes",
    "grounding_node.boxes:area": "sightline.pixel_boxes:area",
    "grounding_node.calibration_card": "grounding_node.checks.calibration_card",
    "grounding_node.camera_checks": "grounding_node.checks.camera_checks",
    "grounding_node.client": "grounding_node.vlm.client",
    "grounding_node.completion": "grounding_node.vlm.completion",
    "grounding_node.compressed": "grounding_node.camera.compressed",
    "grounding_node.cv_adapter": "grounding_node.camera.cv_adapter",
    "grounding_node.depth_grid": "grounding_node.lifting.depth_grid",
    "grounding_node.fallback": "grounding_node.vlm.sentence",
    "grounding_node.frames": "grounding_node.camera.buffers",
    "grounding_node.images": "grounding_node.camera.images",
    "grounding_node.lens": "grounding_node.camera.lens",
    "grounding_node.lidar_depth": "grounding_node.camera.lidar_depth",
    "grounding_node.lift": "grounding_node.lifting.lift",
    "grounding_node.limits": "grounding_node.camera.limits",
    "grounding_node.outgoing": "grounding_node.vlm.pictures",
    "grounding_node.own_cells": "grounding_node.lifting.foreground",
    "grounding_node.pairing": "grounding_node.camera.pairing",
    "grounding_node.panorama": "grounding_node.camera.panorama",
    "grounding_node.prompt": "grounding_node.vlm.prompt",
    "grounding_node.reply": "grounding_node.vlm.reply",
    "grounding_node.reply_text": "grounding_node.vlm.find_json",
    "grounding_node.rgbd": "grounding_node.camera.rgbd",
    "grounding_node.schema": "grounding_node.vlm.schema",
    "grounding_node.seams": "grounding_node.lifting.merge_views",
    "grounding_node.transport": "grounding_node.vlm.transport",
    "sightline.bag_reader": "sightline.bags.bag_reader",
    "sightline.bag_storage": "sightline.bags.bag_storage",
    "sightline.bag_writer": "sightline.bags.bag_writer",
    "sightline.graph": "sightline.runtime.nodes",
    "sightline.labels": "sightline.language.labels",
    "sightline.liveness": "sightline.runtime.liveness",
    "sightline.messages": "sightline.bags.cdr",
    "sightline.object_names": "sightline.language.object_names",
    "sightline.ply": "sightline.formats.ply",
    "sightline.questions": "sightline.truth.questions",
    "sightline.ranging": "sightline.spatial.sensor_events",
    "sightline.recording": "sightline.bags.recording",
    "sightline.relations": "sightline.language.relations",
    "sightline.rotations": "sightline.spatial.rotations",
    "sightline.run_folder": "sightline.bags.run_folder",
    "sightline.scene": "sightline.truth.scene",
    "sightline.signals": "sightline.runtime.signals",
    "sightline.text_files": "sightline.formats.text_files",
    "sightline.trajectory": "sightline.formats.trajectory",
    "sightline.trajectory_table": "sightline.formats.trajectory_table",
    "sightline.transforms": "sightline.spatial.transforms",
    "sightline.wire": "sightline.bags.wire",
    "sightline_sim.bench": "sightline_sim.running.bench",
    "sightline_sim.body": "sightline_sim.bases.body",
    "sightline_sim.costmap": "sightline_sim.bases.costmap",
    "sightline_sim.follower": "sightline_sim.bases.follower",
    "sightline_sim.graph": "sightline_sim.running.on_ros",
    "sightline_sim.inprocess": "sightline_sim.running.inprocess",
    "sightline_sim.lookout": "sightline_sim.sensing.obstacle_marks",
    "sightline_sim.model_link": "sightline_sim.running.model_link",
    "sightline_sim.navigator": "sightline_sim.bases.navigator",
    "sightline_sim.noise": "sightline_sim.worlds.noise",
    "sightline_sim.palette": "sightline_sim.worlds.palette",
    "sightline_sim.panorama_robot": "sightline_sim.bodies.panorama_robot",
    "sightline_sim.panorama_sensors": "sightline_sim.sensing.panorama_sensors",
    "sightline_sim.picture_reading": "sightline_sim.fake_vlm.picture_reading",
    "sightline_sim.planner": "sightline_sim.bases.planner",
    "sightline_sim.processes": "sightline_sim.running.processes",
    "sightline_sim.raycast": "sightline_sim.worlds.raycast",
    "sightline_sim.rgbd": "sightline_sim.bodies.rgbd_robot",
    "sightline_sim.robots": "sightline_sim.running.robots",
    "sightline_sim.runners": "sightline_sim.running.runners",
    "sightline_sim.runs": "sightline_sim.running.runs",
    "sightline_sim.sensors": "sightline_sim.sensing.sensors",
    "sightline_sim.stand_in": "sightline_sim.fake_vlm.stand_in",
    "sightline_sim.stand_in_server": "sightline_sim.fake_vlm.stand_in_server",
    "sightline_sim.viewpoints": "sightline_sim.worlds.viewpoints",
    "sightline_sim.way_point_base": "sightline_sim.bases.way_point_base",
    "sightline_sim.world": "sightline_sim.worlds.world",
}


class _OldPaths(MetaPathFinder, Loader):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None

    def exec_module(self, module: ModuleType) -> None:
        old = module.__name__
        sys.modules[old] = new = import_module(MOVED[old])
        for row, now in MOVED.items():
            home, _, name = row.partition(":")
            if name and home == old:
                setattr(new, name, resolve_name(now))


def install() -> None:
    sys.meta_path.append(_OldPaths())
