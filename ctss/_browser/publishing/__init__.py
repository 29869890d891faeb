"""Writes a site, on a computer. None of this goes to the browser."""
