import numpy as np
import pytest
from nav2_msgs.msg import CostmapFilterInfo
from nav_msgs.msg import OccupancyGrid
from support.live import until

from agent_node.ros.keepout import KeepoutMask
from agent_node.ros.mask_messages import filter_info, mask_message
from sightline.events import KeepOuts, Map
from sightline.geometry import Pose
from sightline.records import Zone
from sightline.ros.qos import latched
from sightline.settings import Settings
from sightline_sim.ros.live_graph import private_graph

INFO = "keepout_costmap_filter_info"
ZONE = Zone(text="the rug", polygon=((4, 4), (5, 4), (5, 5), (4, 5)))
IN_ZONE, SITES, SITES_NEXT = (4.5, 4.5), (0.5, 0.5), (1.5, 0.5)


class Filter:
    """As Nav2's: it listens where the last info says, and holds the last mask."""

    def __init__(self, node):
        self._node, self._subscription, self.mask = node, None, None
        node.create_subscription(CostmapFilterInfo, INFO, self._on_info, latched())

    def _on_info(self, info):
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._node.create_subscription(
            OccupancyGrid, info.filter_mask_topic, self._on_mask, latched(3)
        )

    def _on_mask(self, mask):
        self.mask = mask

    def bars(self):
        if self.mask is None:
            return None
        info = self.mask.info
        cells = np.argwhere(np.reshape(self.mask.data, (info.height, -1)) == 100)[:, ::-1]
        lethal = (cells + 0.5) * info.resolution + (info.origin.position.x, info.origin.position.y)
        spots = (IN_ZONE, SITES, SITES_NEXT)
        return {spot for spot in spots if (abs(lethal - spot).max(axis=1) < 0.1).any()}


def site_mask(column):
    cells = np.zeros((10, 20), np.int8)
    cells[:, column : column + 10] = 100
    return mask_message(Map(0.0, Pose(0.0, 0.0, 0.0), 0.1, cells), "map")


@pytest.mark.parametrize("topic", ["keepout_filter_mask", "their_own_mask"])
def test_the_sites_mask_is_kept_followed_and_put_back(topic):
    with private_graph("robot1") as (client, _):
        node = client.node
        infos = node.create_publisher(CostmapFilterInfo, INFO, latched())
        site = node.create_publisher(OccupancyGrid, topic, latched())
        infos.publish(filter_info("map", topic))
        site.publish(site_mask(0))
        nav2, ours = Filter(node), KeepoutMask(node, Settings())
        ours.set_zones(KeepOuts((ZONE,), (0.0, 3.0)))
        until(client, lambda: nav2.bars() == {SITES, IN_ZONE})
        site.publish(site_mask(10))
        until(client, lambda: nav2.bars() == {SITES_NEXT, IN_ZONE})
        ours.set_zones(KeepOuts((), (0.0, 3.0)))
        until(client, lambda: nav2.bars() == {SITES_NEXT})


def test_a_filter_that_the_site_does_not_feed_gets_the_zones():
    with private_graph("robot1") as (client, _):
        nav2, ours = Filter(client.node), KeepoutMask(client.node, Settings())
        ours.set_zones(KeepOuts((ZONE,), (0.0, 3.0)))
        until(client, lambda: nav2.bars() == {IN_ZONE})
        ours.set_zones(KeepOuts((), (0.0, 3.0)))
        until(client, lambda: nav2.bars() == set())
