"""Accounts for a class, from a list of its people."""
