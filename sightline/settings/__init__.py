"""One typed model of the settings, which YAML, ROS parameters and flags all feed."""

from sightline.settings.camera import CameraSettings
from sightline.settings.graph import GraphSettings
from sightline.settings.group import Group
from sightline.settings.mission import MissionSettings, RobotSettings
from sightline.settings.model import ModelSettings
from sightline.settings.recording import RecordingSettings
from sightline.settings.sensor import SensorModel
from sightline.settings.sim import SimSettings


class Settings(Group):
    robot: RobotSettings = RobotSettings()
    mission: MissionSettings = MissionSettings()
    model: ModelSettings = ModelSettings()
    sensor: SensorModel = SensorModel()
    camera: CameraSettings = CameraSettings()
    graph: GraphSettings = GraphSettings()
    recording: RecordingSettings = RecordingSettings()
    sim: SimSettings = SimSettings()
