"""The mission and watchdog nodes, and their adapters."""
