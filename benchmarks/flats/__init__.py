"""The parts of make_flats.py."""
