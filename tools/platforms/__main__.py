"""Run the product as it runs on other platforms, under Wine and qemu. See docs/conformance.md."""

import tempfile
import time
from pathlib import Path

import click

from . import checks
from .pythons import PLATFORMS, CheckError, Python, UnavailableError


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("names", nargs=-1, type=click.Choice([*PLATFORMS]))
@click.option("--kit", type=click.Path(exists=True, resolve_path=True), help="Also install, serve and debug.")
def main(folder: Path, names: tuple[str, ...], kit: str | None) -> None:
    passed = True
    for name in names or PLATFORMS:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            passed &= _check(name, PLATFORMS[name](folder, Path(scratch)), kit)
    raise SystemExit(not passed)


def _check(name: str, python: Python, kit: str | None) -> bool:
    """Each check builds on those before it, so the first failure is the last."""
    for check in checks.in_order(kit):
        started, title = time.monotonic(), check.__name__.replace("_", " ")
        try:
            check(python)
        except UnavailableError as error:
            click.echo(f"NOT TESTED ({name}): {error}")
            return True
        except (CheckError, OSError) as error:
            click.echo(f"{name:8} {title:28} FAILED\n{error}")
            return False
        click.echo(f"{name:8} {title:28} passed in {time.monotonic() - started:.0f} s")
    return True


main()
