# Qwen3-VL on vLLM. Let the server take 6 pictures in a prompt.
base_url: http://localhost:8000/v1
name: Qwen/Qwen3-VL-8B-Instruct
api_key_env: SIGHTLINE_API_KEY  # only if the server asks for one
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 1000000
response_format: json_schema
token_field: max_tokens
