"""The instructions, by the chapters of IBM's manual. Importing a module declares its instructions."""

from . import (  # noqa: F401
    compatibility,
    control,
    convert,
    double,
    fixed,
    floating,
    index,
    indicators,
    io,
    logic,
    shift,
    time_sharing,
    words,
)
