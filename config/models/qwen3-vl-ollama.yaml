# Qwen3-VL on Ollama, which drops pictures in silence at its default 4096 tokens. Start it with:
#   OLLAMA_CONTEXT_LENGTH=16384 ollama serve, and then: ollama pull qwen3-vl:8b-instruct
# Checked on 2026-12-25 against public start commands, and not by a call.
base_url: http://localhost:11434/v1
name: qwen3-vl:8b-instruct
box_key: bbox_2d
box_order: xyxy
box_scale: thousandths
picture_multiple: 32  # its patch size, so that the server does not resize
picture_max_pixels: 1200000  # a smaller one is enlarged to 1024 tokens anyway
response_format: json_schema
token_field: max_tokens
concurrent_calls: 1  # more would queue, or share its context
