# The answer to a question. Only the fields of its kind are filled in.
uint8 NONE=0
uint8 COUNT=1
uint8 YES_OR_NO=2
uint8 OBJECT=3
uint8 TEXT=4
uint8 kind

uint32 count
bool yes
geometry_msgs/Pose pose  # the middle of the object's upright box
geometry_msgs/Vector3 size
string text
