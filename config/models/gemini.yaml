# Google's Gemini, through its OpenAI-compatible endpoint.
base_url: https://generativelanguage.googleapis.com/v1beta/openai/
name: gemini-2.5-flash
api_key_env: GEMINI_API_KEY
box_order: yxyx
box_scale: thousandths
response_format: json_schema
token_field: max_tokens
max_tokens: 8192  # its thinking counts too
temperature: 0.5  # at 0 it can repeat one box for ever
reasoning_effort: low
