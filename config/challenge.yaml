# The CMU VLN Challenge's robot. Its topics are the defaults of the `camera` and `graph` groups.
robot:
  kind: panorama
  radius_m: 0.25
  step_m: 0.07  # lower obstacles, from 0.05 m, come from its terrain map: the lidar is too noisy
  speed_m_s: 0.7
mission:
  time_limit_s: 570  # of the ten minutes, which run from start-up
  way_max_m: 6.0  # the base moves a way point within 5 m, so a tight way takes a further one
  ask_while_driving: false  # finishing early only breaks a tie
graph:
  base_frame: sensor
  stale_s: 4.0  # its simulator shares the machine
