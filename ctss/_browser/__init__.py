"""The other host: a 7094 in each visitor's browser, and `ctss publish`, which writes the site."""
