"""Generated referring sentences, with the object that each means."""
