"""One module for each command. Command NAME is the function NAME in the module NAME."""
