"""The parts of `tours.py`."""
