import numpy as np
import pytest
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from support.live import until

from agent_node.ros.keepout import KeepoutMask
from sightline.events import KeepOuts, Map
from sightline.geometry import Pose
from sightline.records import Zone
from sightline.ros.qos import latched
from sightline.runtime import nodes
from sightline.settings import Settings
from sightline_sim.ros.live_graph import private_graph

ZONE = Zone(text="the rug", polygon=((0, 0), (2, 0), (2, 2), (0, 2)))


def grid(rows):
    return Map(0.0, Pose(-1.0, -2.0, 0.0), 0.1, np.zeros((rows, 40), np.int8))


def test_the_mask_follows_the_zones_the_robot_and_the_maps_grid():
    with private_graph("robot1") as (client, _):
        mask, infos, masks = KeepoutMask(client.node, Settings()), [], []
        client.node.create_subscription(
            CostmapFilterInfo, nodes.KEEPOUT_INFO, infos.append, latched()
        )
        client.node.create_subscription(OccupancyGrid, nodes.KEEPOUT_MASK, masks.append, latched())

        def after(change, argument):
            masks.clear()
            change(argument)
            until(client, lambda: masks and infos)
            return masks[0]

        first = after(mask.set_grid, grid(50))
        assert (infos[0].type, infos[0].base, infos[0].multiplier) == (0, 0.0, 1.0)
        assert infos[0].filter_mask_topic == "/robot1/sightline/keepout_mask"
        assert (first.info.origin.position.y, first.info.resolution) == pytest.approx((-2.0, 0.1))
        # Nav2 could not drive it out, so a zone that holds the robot waits until it has left.
        assert set(after(mask.set_zones, KeepOuts((ZONE,), (1.0, 1.0))).data) == {-1}
        assert set(after(mask.set_robot, (2.5, 1.0)).data) == {-1, 100}
        grown = after(mask.set_grid, grid(60))
        assert (grown.info.height, grown.data[30 * 40 + 20]) == (60, 100)
        assert set(after(mask.set_zones, KeepOuts((), (2.5, 1.0))).data) == {-1}
