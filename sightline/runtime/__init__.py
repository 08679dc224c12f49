"""The graph's nodes, their liveness, and signals."""
