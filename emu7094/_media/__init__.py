"""Tapes, cards and disks, and the host files that hold them."""
