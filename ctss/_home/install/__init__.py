"""Installing CTSS from a kit that the user brings."""
