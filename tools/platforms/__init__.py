"""Runs the product for Windows, arm64 and Apple silicon, on Linux."""
