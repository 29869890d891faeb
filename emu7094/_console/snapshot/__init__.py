"""The whole machine as plain data, and the file that holds it."""
