"""Photos, bags and tour folders, read as views."""
