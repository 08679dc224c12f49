std_msgs/Header header
uint8 type
string filter_mask_topic
float32 base
float32 multiplier
