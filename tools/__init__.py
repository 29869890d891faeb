"""For developers. Run each with `python -m tools.NAME` from the top of the checkout."""
