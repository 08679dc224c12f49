"""Photos and bags, read as views for `sightline look`."""
