# Google's Gemini, through its OpenAI-compatible endpoint. Its key is in GEMINI_API_KEY.
# Checked on 2026-12-25 against Google's deprecations page and release notes, and not by a call.
base_url: https://generativelanguage.googleapis.com/v1beta/openai/
name: gemini-3.8-flash
box_order: yxyx
box_scale: thousandths
response_format: json_schema
token_field: max_tokens
max_tokens: 8192  # its thinking counts too
temperature: null  # Google has deprecated it
reasoning_effort: low
count_pictures: false  # it refuses what it cannot take, and drops nothing

# A large model sees better than the defaults assume. These stay below what one did in rendered
# homes (docs/benchmarks.md), since this model was not that one, and real pictures are harder.
sensor:
  small_recall: 0.8
  recall: 0.88
  sure_px_factor: 2.0
