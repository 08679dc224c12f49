"""The graph's nodes, their liveness, signals, and what is installed."""
