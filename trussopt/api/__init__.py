"""`optimize` and its siblings."""
