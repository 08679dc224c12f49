# A detector on this computer: no key, no GPU needed, and no picture leaves it.
# It needs the `local` extra. The first use fetches 1.4 GB of weights from Hugging Face.
kind: local
name: google/owlvit-base-patch32
verifier: google/siglip-base-patch16-224
