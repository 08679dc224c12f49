"""A vision-language model behind a chat-completions server."""
