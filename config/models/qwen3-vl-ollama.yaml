# Qwen3-VL on Ollama. Start it with OLLAMA_CONTEXT_LENGTH=16384: 4096 tokens are too few.
base_url: http://localhost:11434/v1
name: qwen3-vl:8b-instruct
api_key_env: SIGHTLINE_API_KEY  # only if the server asks for one
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 500000
response_format: json_schema
token_field: max_tokens
