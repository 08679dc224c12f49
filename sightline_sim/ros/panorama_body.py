"""The `panorama` robot on the graph, under the challenge's own topics."""

from geometry_msgs.msg import Pose2D
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import Image, PointCloud2

from sightline.bags import cdr
from sightline.events import Cloud
from sightline.ros.convert import header, image
from sightline.runtime.liveness import Every
from sightline.settings import Settings
from sightline_sim.bodies.panorama_robot import PanoramaRobot
from sightline_sim.ros import sensor_messages as drivers
from sightline_sim.ros.host import SimHost
from sightline_sim.sensing.panorama_sensors import LIDAR_HEIGHT_M

_SWEEP_STEP_DEG, _PICTURE_STEP_DEG = 1.5, 0.6


class PanoramaBody:
    def __init__(self, node: Node, settings: Settings, host: SimHost, robot: PanoramaRobot) -> None:
        self._host, self._robot, self._frame = host, robot, settings.graph.map_frame
        self._images = node.create_publisher(Image, settings.camera.panorama_topic, 5)
        self._clouds = node.create_publisher(PointCloud2, settings.camera.cloud_topic, 5)
        self._terrain = node.create_publisher(PointCloud2, settings.graph.terrain_topic, 5)
        self._odometry = node.create_publisher(Odometry, settings.graph.odometry_topic, 50)
        self._sweep_rate = Every(0.5)
        node.create_subscription(Pose2D, settings.graph.way_point_topic, self._on_way_point, 5)

    def move(self, seconds: float) -> None:
        self._robot.step(self._host.elapsed, seconds)

    def publish(self, with_picture: bool) -> None:
        time, body = self._host.time, self._robot.body
        odometry = drivers.odometry(header(time, self._frame), "sensor", body.told, body.velocity)
        odometry.pose.pose.position.z = LIDAR_HEIGHT_M
        self._odometry.publish(odometry)
        if self._sweep_rate.take(time) or with_picture:
            step = _PICTURE_STEP_DEG if with_picture else _SWEEP_STEP_DEG
            points = self._robot.points(step)
            origin = (*body.told.xy, LIDAR_HEIGHT_M)
            self._clouds.publish(cdr.point_cloud(Cloud(time, origin, points)))
            self._terrain.publish(
                cdr.point_cloud(Cloud(time, origin, self._robot.terrain_points()))
            )
        if with_picture:
            self._images.publish(image(header(time, "camera"), self._robot.image(), "bgr8"))

    def _on_way_point(self, message: Pose2D) -> None:
        self._robot.base.send((message.x, message.y))
