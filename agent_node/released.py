"""Released names that the mission no longer uses. `sightline.moved` keeps their old paths."""

from agent_node.sensor_model import DEFAULT_SENSOR

MOST_PICTURES = DEFAULT_SENSOR.most_pictures
PIXELS_PER_RADIAN = DEFAULT_SENSOR.focal_px
SEARCH_REACH = DEFAULT_SENSOR.search_range_m
SPOT_M = DEFAULT_SENSOR.same_spot_m
