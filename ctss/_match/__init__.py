"""Which ELIZA wrote a transcript? Each is given its lines on the 7094, and the replies are compared."""
