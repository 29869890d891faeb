"""Options and kinds of argument that several commands have."""

import os
from pathlib import Path
from typing import Any

import click

KIT_HELP = "A folder, a tar or zip archive, or an https or git URL that holds CTSS's distribution tapes."
VERSIONS = click.Choice(["1965", "1966"])
speed_option = click.option(
    "--speed", type=click.Choice(["full", "authentic"]), default="full", help="authentic is a real 7094's."
)


class UserPath(click.Path):
    """With `~` expanded, which a shell leaves alone in quotes. It stays relative, for messages to show."""

    def __init__(self, **options: Any) -> None:
        super().__init__(path_type=Path, **options)

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111
