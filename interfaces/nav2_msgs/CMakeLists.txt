cmake_minimum_required(VERSION 3.20)
project(nav2_msgs)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/NavigateToPose.action msg/CostmapFilterInfo.msg
  DEPENDENCIES geometry_msgs)
ament_package()
