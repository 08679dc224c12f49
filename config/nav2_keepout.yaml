# Merge these lines into your Nav2 parameters, and Nav2 itself keeps out of Sightline's zones.
# If a costmap has filters already, add these two to its list. In a namespace, put it in front of
# the topic. From Kilted on, Nav2's stock filter is fed too, and none of this is needed.
# docs/keep_outs.md says which releases apply a new zone at once.
global_costmap:
  global_costmap:
    ros__parameters:
      filters: ["sightline_keepout", "sightline_inflation"]
      sightline_keepout:
        plugin: "nav2_costmap_2d::KeepoutFilter"
        filter_info_topic: "/sightline/keepout_info"
      # Filters run after the costmap's own inflation. Without this one the path hugs the zone,
      # and the controller gives up with error 104.
      sightline_inflation:
        plugin: "nav2_costmap_2d::InflationLayer"
        cost_scaling_factor: 3.0
        inflation_radius: 0.7
# The controller may leave the planned path, and the recoveries have none: they use this costmap.
local_costmap:
  local_costmap:
    ros__parameters:
      filters: ["sightline_keepout", "sightline_inflation"]
      sightline_keepout:
        plugin: "nav2_costmap_2d::KeepoutFilter"
        filter_info_topic: "/sightline/keepout_info"
      sightline_inflation:
        plugin: "nav2_costmap_2d::InflationLayer"
        cost_scaling_factor: 3.0
        inflation_radius: 0.7
