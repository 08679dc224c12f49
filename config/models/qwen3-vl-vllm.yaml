# Qwen3-VL on vLLM 0.11 or later. Start it with:
#   vllm serve Qwen/Qwen3-VL-8B-Instruct --max-model-len 16384 --limit-mm-per-prompt '{"image":6}'
# Checked on 2026-12-25 against the model's page and vLLM's guide, and not by a call.
base_url: http://localhost:8000/v1
name: Qwen/Qwen3-VL-8B-Instruct
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 1000000
response_format: json_schema
token_field: max_tokens
