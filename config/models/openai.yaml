# OpenAI's GPT models. They have no box convention of their own, so run `sightline doctor`.
base_url: https://api.openai.com/v1
name: gpt-5
api_key_env: OPENAI_API_KEY
box_order: xyxy
box_scale: thousandths
response_format: json_schema
token_field: max_completion_tokens
max_tokens: 8192  # its reasoning counts too
temperature: 1.0  # reasoning models take no other
reasoning_effort: low
