# The CMU VLN Challenge's robot. Its topics are the defaults of the `camera` and `graph` groups.
robot:
  kind: panorama
mission:
  time_limit_s: 570  # of the ten minutes, which run from start-up
graph:
  base_frame: sensor
  reliable_images: true  # its publishers are reliable, and a panorama is 3.7 MB
  stale_s: 4.0  # its simulator shares the machine
