# Qwen3-VL on llama.cpp. It needs 1024 tokens of a picture to draw good boxes. Start it with:
#   llama-server -hf Qwen/Qwen3-VL-8B-Instruct-GGUF -c 16384 --image-min-tokens 1024 --alias qwen3-vl
# Checked on 2026-12-25 against public start commands, and not by a call.
base_url: http://localhost:8080/v1
name: qwen3-vl
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 1200000  # a token is 1024 pixels
response_format: json_schema
token_field: max_tokens
concurrent_calls: 1  # more would queue, or share its context
