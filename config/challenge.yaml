# The CMU VLN Challenge's robot. Its topics are the defaults of the `camera` and `graph` groups.
robot:
  kind: panorama
mission:
  time_limit_s: 570  # of the ten minutes, which run from start-up
  way_max_m: 5.0  # the base takes a long narrow way only for a way point beyond its far end
graph:
  base_frame: sensor
  stale_s: 4.0  # its simulator shares the machine
