"""The console's commands. Importing a module declares its commands."""

from . import core, execution, loading, units, various  # noqa: F401
