"""Building on the stored system: accounts, keeping what is replaced, provenance and publishing."""
