rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: {}
  duration:
    nanoseconds: 63000000001
  files:
  - duration:
      nanoseconds: 63000000001
    message_count: 2433
    path: bag_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1
  message_count: 2433
  relative_file_paths:
  - bag_0.mcap
  ros_distro: jazzy
  starting_time:
    nanoseconds_since_epoch: 1
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 1
    topic_metadata:
      name: /sightline/settings
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 793
    topic_metadata:
      name: /sightline/event
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 8
    topic_metadata:
      name: /sightline/status
      offered_qos_profiles: "- history: 1\n  depth: 1\n  reliability: 1\n  durability:\
        \ 1\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 631
    topic_metadata:
      name: /sightline/pose
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: geometry_msgs/msg/PoseStamped
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
  - message_count: 771
    topic_metadata:
      name: /tf
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 10
    topic_metadata:
      name: /sightline/step
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 14
    topic_metadata:
      name: /sightline/capture
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 126
    topic_metadata:
      name: /sightline/scan
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: sensor_msgs/msg/LaserScan
      type_description_hash: RIHS01_64c191398013af96509d518dac71d5164f9382553fce5c1f8cca5be7924bd828
  - message_count: 14
    topic_metadata:
      name: /sightline/view/camera_info
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: sensor_msgs/msg/CameraInfo
      type_description_hash: RIHS01_b3dfd68ff46c9d56c80fd3bd4ed22c7a4ddce8c8348f2f59c299e73118e7e275
  - message_count: 14
    topic_metadata:
      name: /sightline/view/image/compressed
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 14
    topic_metadata:
      name: /sightline/view/depth/compressedDepth
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: sensor_msgs/msg/CompressedImage
      type_description_hash: RIHS01_15640771531571185e2efc8a100baf923961a4d15d5569652e6cb6691e8e371a
  - message_count: 14
    topic_metadata:
      name: /sightline/view
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 17
    topic_metadata:
      name: /sightline/way_point
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: geometry_msgs/msg/PoseStamped
      type_description_hash: RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
  - message_count: 3
    topic_metadata:
      name: /sightline/request
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  - message_count: 3
    topic_metadata:
      name: /sightline/answer
      offered_qos_profiles: "- history: 1\n  depth: 100\n  reliability: 1\n  durability:\
        \ 2\n  deadline:\n    sec: 0\n    nsec: 0\n  lifespan:\n    sec: 0\n    nsec:\
        \ 0\n  liveliness: 1\n  liveliness_lease_duration:\n    sec: 0\n    nsec:\
        \ 0\n  avoid_ros_namespace_conventions: false\n"
      serialization_format: cdr
      type: std_msgs/msg/String
      type_description_hash: RIHS01_df668c740482bbd48fb39d76a70dfd4bd59db1288021743503259e948f6b1a18
  version: 8
