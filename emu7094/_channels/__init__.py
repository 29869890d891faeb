"""The data channels, which move words between core and the devices."""
