"""Which remembered object a phrase means, and how sure that is."""
