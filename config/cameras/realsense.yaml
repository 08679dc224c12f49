# Intel RealSense D400, with realsense2_camera's default names. Its depth is not aligned by default,
# so it is registered to colour here. Launch the driver with enable_sync:=true.
camera:
  color_topic: camera/camera/color/image_raw
  info_topic: camera/camera/color/camera_info
  depth_topic: camera/camera/depth/image_rect_raw
  depth_info_topic: camera/camera/depth/camera_info
  max_depth_m: 6.0
