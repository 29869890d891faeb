"""The machine room in a browser: the page, and what it may ask."""
