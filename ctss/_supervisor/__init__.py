"""A running CTSS, from the operator's side: booting it, keeping time, and its typewriter lines."""
