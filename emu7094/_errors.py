"""What the emulator raises. A message names the cause and the cure."""


class Error(Exception):
    """Something that the user can put right."""


class MediaError(Error):
    """A tape, a deck or a disk store that cannot be read or written."""
