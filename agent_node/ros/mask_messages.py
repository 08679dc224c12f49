"""The two messages that a keepout filter of Nav2's listens to."""

import array

from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid

from sightline.events import Map
from sightline.ros.convert import header, pose_message

KEEPOUT_FILTER = 0


def filter_info(frame: str, mask_topic: str) -> CostmapFilterInfo:
    """The topic must be absolute, since costmaps have namespaces of their own."""
    return CostmapFilterInfo(
        header=header(0.0, frame),
        type=KEEPOUT_FILTER,
        filter_mask_topic=mask_topic,
        base=0.0,
        multiplier=1.0,
    )


def mask_message(mask: Map, frame: str) -> OccupancyGrid:
    message = OccupancyGrid(header=header(0.0, frame))
    message.info.resolution = float(mask.resolution)
    message.info.height, message.info.width = mask.cells.shape
    message.info.origin = pose_message(mask.origin._replace(yaw=0.0))  # Nav2 ignores a rotation
    message.data = array.array("b", mask.cells.tobytes())
    return message
