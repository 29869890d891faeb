"""The console's commands, in the order that `help` lists them. Importing a module declares its commands."""

from . import core, execution, loading, units, various  # noqa: F401
