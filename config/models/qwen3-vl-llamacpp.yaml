# Qwen3-VL on llama.cpp. Start llama-server with --mmproj FILE and -c 16384.
base_url: http://localhost:8080/v1
name: qwen3-vl
api_key_env: SIGHTLINE_API_KEY  # only if the server asks for one
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 500000
response_format: json_schema
token_field: max_tokens
