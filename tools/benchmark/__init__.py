"""Runs us and our peers in turn on the same work, checks that the results agree, and prints ratios."""
