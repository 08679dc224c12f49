"""`Ctx`, the one belief of a mission, and how events change it."""
