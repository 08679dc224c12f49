# Qwen2.5-VL on vLLM. Its boxes are in pixels of the picture after the server's resize.
base_url: http://localhost:8000/v1
name: Qwen/Qwen2.5-VL-7B-Instruct
api_key_env: SIGHTLINE_API_KEY  # only if the server asks for one
box_key: bbox_2d
box_order: xyxy
box_scale: pixels
picture_multiple: 28  # its patch size, so that the server does not resize
picture_max_pixels: 1003520  # no more than the server's max_pixels
response_format: json_schema
token_field: max_tokens
