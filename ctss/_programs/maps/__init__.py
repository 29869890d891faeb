"""Source maps: where each statement and variable of a MAD or FAP program is, once it has been loaded."""
