"""The topics that carry a mission's events, on the graph and in a bag."""

# Versioned JSON in std_msgs/String.
CAPTURE = "/sightline/capture"
VIEW = "/sightline/view"
REQUEST = "/sightline/request"
ANSWER = "/sightline/answer"
PARSE_REQUEST = "/sightline/parse_request"
PARSED = "/sightline/parsed"
STEP = "/sightline/step"
STATUS = "/sightline/status"
EVENT = "/sightline/event"  # every event with no topic of its own
SETTINGS = "/sightline/settings"

# An event's arrays. Its JSON record follows them.
PICTURE = "/sightline/view/image/compressed"
DEPTH = "/sightline/view/depth/compressedDepth"
SCAN = "/sightline/scan"
CLOUD = "/sightline/cloud"
MAP = "/sightline/map"
TERRAIN = "/sightline/terrain"

# From the camera node: the pose, and then the odom frame's pose if there is one. A tick holds both.
LOCALISATION = "/sightline/localisation"

# For viewers and for scoring. A replay reads none of these.
POSE = "/sightline/pose"
WAY_POINT = "/sightline/way_point"
CAMERA_INFO = "/sightline/view/camera_info"
TF = "/tf"

VIEW_PARTS = (PICTURE, DEPTH, VIEW)  # subscribe to all three to receive views
LATCHED = (SETTINGS, STATUS, MAP)

STRING = "std_msgs/msg/String"
TYPES = {
    **dict.fromkeys((CAPTURE, VIEW, REQUEST, ANSWER, PARSE_REQUEST, PARSED), STRING),
    **dict.fromkeys((STEP, STATUS, EVENT, SETTINGS), STRING),
    PICTURE: "sensor_msgs/msg/CompressedImage",
    DEPTH: "sensor_msgs/msg/CompressedImage",
    SCAN: "sensor_msgs/msg/LaserScan",
    CLOUD: "sensor_msgs/msg/PointCloud2",
    MAP: "nav_msgs/msg/OccupancyGrid",
    TERRAIN: "nav_msgs/msg/OccupancyGrid",
    POSE: "geometry_msgs/msg/PoseStamped",
    WAY_POINT: "geometry_msgs/msg/PoseStamped",
    CAMERA_INFO: "sensor_msgs/msg/CameraInfo",
    TF: "tf2_msgs/msg/TFMessage",
}


def relative(topic: str) -> str:
    """The name for a node to use, so that it follows the node's namespace."""
    return topic.lstrip("/")
