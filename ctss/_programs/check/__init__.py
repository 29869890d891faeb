"""Finds the faults in a program's sources, and the slips of whoever copied them."""
