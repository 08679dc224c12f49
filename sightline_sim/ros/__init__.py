"""The simulators as nodes."""
