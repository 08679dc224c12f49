# Gazebo's rgbd_camera sensor, with <topic>camera</topic>. Give it an optical frame with
# <gz_frame_id>. If its images name the x-forward sensor frame instead, set frame_axes to body.
camera:
  color_topic: camera/image
  info_topic: camera/camera_info
  depth_topic: camera/depth_image
  frame_axes: optical
