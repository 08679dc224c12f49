# Qwen2.5-VL on vLLM. Its boxes are in pixels of the picture after the server's resize. Start it with:
#   vllm serve Qwen/Qwen2.5-VL-7B-Instruct --max-model-len 16384 --limit-mm-per-prompt '{"image":6}'
# Checked on 2026-12-25 against Hugging Face's listings, and not by a call.
base_url: http://localhost:8000/v1
name: Qwen/Qwen2.5-VL-7B-Instruct
box_key: bbox_2d
box_order: xyxy
box_scale: pixels
picture_multiple: 28  # its patch size, so that the server does not resize
picture_max_pixels: 1003520  # no more than the server's max_pixels
response_format: json_schema
token_field: max_tokens
