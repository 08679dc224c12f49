# OpenAI's GPT models. They have no box convention of their own, so run `sightline doctor`.
# Its key is in OPENAI_API_KEY.
# Checked on 2026-12-25 against OpenAI's page for this model, and not by a call.
base_url: https://api.openai.com/v1
name: gpt-6.2-sol
box_order: xyxy
box_scale: thousandths
response_format: json_schema
token_field: max_completion_tokens
max_tokens: 8192  # its reasoning counts too
temperature: null  # reasoning models take none
reasoning_effort: low  # it refuses "none"
count_pictures: false  # it refuses what it cannot take, and drops nothing

# A large model sees better than the defaults assume. These stay below what one did in rendered
# homes (docs/benchmarks.md), since this model was not that one, and real pictures are harder.
sensor:
  small_recall: 0.8
  recall: 0.88
  sure_px_factor: 2.0
