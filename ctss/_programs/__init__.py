"""Builds a program folder under CTSS, with CTSS's own FAP and MAD. It knows no particular program."""
