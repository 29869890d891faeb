"""The stored system, and what the process that owns it does for everyone."""
