# Anthropic's Claude, through its OpenAI-compatible endpoint.
base_url: https://api.anthropic.com/v1/
name: claude-sonnet-4-5
api_key_env: ANTHROPIC_API_KEY
box_order: xyxy
box_scale: pixels
picture_max_pixels: 1000000  # under the size at which the server would shrink it again
response_format: none  # the endpoint ignores it, and the prompt states the form
token_field: max_tokens
