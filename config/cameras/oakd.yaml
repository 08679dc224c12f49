# Luxonis OAK-D, with version 2 of depthai_ros_driver, which aligns depth to colour by default.
camera:
  color_topic: oak/rgb/image_raw
  info_topic: oak/rgb/camera_info
  depth_topic: oak/stereo/image_raw
  max_depth_m: 8.0
