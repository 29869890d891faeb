"""Options that several commands have."""

import click

speed_option = click.option(
    "--speed", type=click.Choice(["full", "authentic"]), default="full", help="authentic is a real 7094's."
)
