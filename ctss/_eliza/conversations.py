"""Every pickled conversation names this function, so it must stay where it is."""

from importlib import import_module


def _unpickle(saved: object, home: str, authentic: bool) -> object:
    return import_module("ctss._home.conversation").unpickled(saved, home, authentic)
