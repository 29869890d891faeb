"""The errors that the package raises on purpose."""


class Error(Exception):
    """Something that the user can put right; the message gives the cause and the cure."""


class ScriptError(Error):
    """An ELIZA script that cannot be played."""
