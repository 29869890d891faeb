"""The `ctss` command. Each subcommand is the function of the same name in a module of the same name."""

import io
import logging
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Any

import click

import emu7094

from .._errors import Error


class _Commands(click.Group):
    """Imports a subcommand only when it is wanted, and shows our errors without a traceback."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__) if module.name[0] != "_")

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (Error, emu7094.Error) as error:
            raise click.ClickException("\n".join([str(error), *getattr(error, "__notes__", [])])) from None
        except OSError as error:
            if error.filename is None:
                raise
            raise click.ClickException(
                f"Cannot use {error.filename}: {error.strerror}. Check the name."
            ) from None


@click.group(cls=_Commands)
@click.version_option(package_name="emu7094")
def main() -> None:
    """CTSS and ELIZA on an emulated IBM 7094. Start with `ctss eliza`.

    The installed system is kept in $CTSS_HOME, or else in the platform's data folder.
    """
    for stream in (sys.stdout, sys.stderr):  # Windows gives a pipe its code page, which lacks most letters
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    log = logging.getLogger("ctss")
    log.setLevel(logging.INFO)
    log.handlers = [logging.StreamHandler()]
    for name in ("SIGTERM", "SIGHUP"):  # leave by way of the `with` blocks, which shut CTSS down
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
