"""Settings for the ROS graph: frames, topics and time limits."""

from pydantic import Field

from sightline.settings.group import Group

COSTMAP_LETHAL = 100
_MAP_OCCUPIED = 65  # map_server's default


class GraphSettings(Group):
    map_frame: str = Field(default="map", min_length=1, description="The frame of way points.")
    base_frame: str = Field(default="base_link", min_length=1, description="The robot's frame.")
    odom_frame: str = Field(
        default="odom",
        description="The frame that localisation corrects. If TF does not have it between the "
        "map and the robot, a correction shows only as a jump.",
    )
    tf_topic: str = Field(
        default="tf",
        min_length=1,
        description="The topic of transforms. Static ones are on this name followed by _static. "
        "It is in the namespace, as in Nav2. Write /tf if your namespaced robots "
        "share one tree.",
    )
    scan_topic: str = Field(default="scan", description="A LaserScan. Empty if there is none.")
    map_topic: str = Field(
        default="map", description="An OccupancyGrid, map or costmap. Empty for none."
    )
    map_occupied_from: int | None = Field(
        default=None,
        ge=1,
        le=COSTMAP_LETHAL,
        description="The least value of an obstacle in that grid. If unset, it is 65, or 100 if "
        "the topic's name contains `costmap`. At 100, every lower value is free, "
        "since it is only inflation. Otherwise, lower values over 25 are unknown.",
    )
    navigate_action: str = Field(
        default="navigate_to_pose", min_length=1, description="Nav2's NavigateToPose action."
    )
    plan_topic: str = Field(
        default="plan",
        min_length=1,
        description="Nav2's planned path, which is watched for keep-outs and drops.",
    )
    keepout_info_topic: str = Field(
        default="keepout_costmap_filter_info",
        min_length=1,
        description="What Nav2's stock keepout filter listens to, from Kilted on.",
    )
    behavior_tree: str = Field(
        default="", description="The tree that each goal names. Empty for Nav2's default."
    )
    odometry_topic: str = Field(
        default="/state_estimation", description="The panorama robot's pose in the map frame."
    )
    way_point_topic: str = Field(
        default="/way_point_with_heading", description="The panorama robot's Pose2D way points."
    )
    terrain_topic: str = Field(
        default="/terrain_map", min_length=1, description="The panorama base's own terrain map."
    )
    count_topic: str = Field(
        default="/numerical_response",
        min_length=1,
        description="Where the panorama robot publishes the answer to a count.",
    )
    object_topic: str = Field(
        default="/selected_object_marker",
        min_length=1,
        description="Where the panorama robot publishes the answer to a find.",
    )
    answer_by_s: float = Field(
        default=585.0,
        gt=0,
        description="The panorama robot answers its first question within this time of start-up.",
    )
    question_topic: str = Field(
        default="/challenge_question", description="The panorama robot's repeating question."
    )
    reliable_images: bool = Field(
        default=True,
        description="Subscribe to images reliably if the driver offers that, so that large frames"
        " are not lost. Set it to false if the driver is at the far end of a poor "
        "link.",
    )
    stale_s: float = Field(
        default=2.0,
        ge=0.5,
        description="A camera, pose, node or Nav2 that is silent for this long stops the robot. "
        "It is wall time, even in simulation.",
    )
    queue_limit: int = Field(
        default=20, ge=1, le=50, description="The most errands that may wait their turn."
    )
    runs_dir: str = Field(
        default="bags", min_length=1, description="Each mission's run folder goes in here."
    )
    place_dir: str = Field(
        default="",
        description="A folder that keeps the place: the map, things and names. With none, the "
        "mission node keeps it until it exits.",
    )

    def map_threshold(self) -> int:
        usual = COSTMAP_LETHAL if "costmap" in self.map_topic else _MAP_OCCUPIED
        return self.map_occupied_from or usual
