"""Sources, checking them, and building them with CTSS's own MAD and FAP. It knows no particular program."""
