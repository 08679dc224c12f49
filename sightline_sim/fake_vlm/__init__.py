"""The stand-in model, and its chat-completions server."""
