# A detector on this computer: no key, no GPU needed, and no picture leaves it.
# It needs the `local` extra. The first use fetches 1.4 GB of weights from Hugging Face.
kind: local
name: google/owlvit-base-patch32
verifier: google/siglip-base-patch16-224

# It is weaker than a large model, and says so in its scores.
sensor:
  prior_odds: 0.2  # of its boxes, one in six is right
  recall: 0.7
  small_recall: 0.35
  plain_px: 45
  sighting_share: 1.0  # a later leg's nouns are sought just as hard
  most_boxes: 20
  correlation: 0.6
  crop_yes_log_odds: 0.3  # the model that names a crop has most often named that box already
  crop_no_log_odds: 0.7
  done_belief: 0.4
mission:
  max_model_calls: 200  # they cost nothing but time
