# Gazebo's rgbd_camera sensor, with <topic>camera</topic>. If the sensor has no <optical_frame_id>,
# its images name the x-forward sensor frame: set frame_axes to body.
camera:
  color_topic: camera/image
  info_topic: camera/camera_info
  depth_topic: camera/depth_image
  frame_axes: optical
