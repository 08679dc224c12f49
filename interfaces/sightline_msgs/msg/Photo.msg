string of  # such as "the printer"
uint16 leg  # from 1
string file  # in the run folder
bool has_position
geometry_msgs/Point position  # of the thing
float64 age_s  # of one that an earlier mission took, or else NaN
sensor_msgs/CompressedImage image  # a JPEG
