# A detector on this computer: no key, no GPU needed, and no picture leaves it.
# It needs the `local` extra. The first use fetches 1.4 GB of weights from Hugging Face.
backend: local
name: google/owlvit-base-patch32
verifier: google/siglip-base-patch16-224

# It is weaker than a large model, and says so in its scores.
sensor:
  unseen_px: 15
  small_px: 30
  small_recall: 0.35
  plain_px: 65
  recall: 0.72
  blind_share: 0.15
  sighting_share: 1.0  # a later leg's nouns are sought just as hard
  most_boxes: 20
  prior_odds: 0.07  # about those of a box at `min_score`
  score_weight: 1.3
  correlation: 0.85
  miss_log_odds: 0.2  # a miss says little, as the verifier sees only the likeliest boxes
  clear_miss_log_odds: 0.25
  miss_worth: 0.25
  crop_yes_log_odds: 0.3  # the model that names a crop has most often named that box already
  crop_no_log_odds: 0.7
  unconfirmed_log_odds: 2.5  # it gives many faint boxes from afar
  faint_belief: 0.2
  done_belief: 0.4
mission:
  max_model_calls: 200  # they cost nothing but time
