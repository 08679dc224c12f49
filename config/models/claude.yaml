# Anthropic's Claude, through its OpenAI-compatible endpoint. Its key is in ANTHROPIC_API_KEY.
# Checked on 2026-12-25 against Anthropic's Sonnet 5.6 migration guide, and not by a call.
base_url: https://api.anthropic.com/v1/
name: claude-sonnet-5-6
box_order: xyxy
box_scale: pixels
picture_max_pixels: 1000000  # under the size at which the server would shrink it again
response_format: none  # the endpoint ignores it, and the prompt states the form
token_field: max_tokens
max_tokens: 16000  # it always thinks, and that counts too
deadline_s: 90
temperature: null  # it answers 400 to one
count_pictures: false  # it refuses what it cannot take, and drops nothing

# A large model sees better than the defaults assume. These stay below what one did in rendered
# homes (docs/benchmarks.md), since this model was not that one, and real pictures are harder.
sensor:
  small_recall: 0.8
  recall: 0.88
  sure_px_factor: 2.0
