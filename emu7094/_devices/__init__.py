"""The units that hang on the channels."""
