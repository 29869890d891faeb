"""`ctss match`"""

import json
import sys
from pathlib import Path

import click

from .._home.conversation import Conversations
from .._match import match as matching
from .._match.transcript import MOST_BYTES
from .._saving import save
from ._options import UserPath


@click.command()
@click.argument("transcript")
@click.option(
    "--script", "scripts", metavar="FILE", multiple=True, help="Try this script too. Give any number."
)
@click.option(
    "--account", "accounts", metavar="NAME", multiple=True, help="Try the ELIZA built in this account too."
)
@click.option("--json", "as_json", is_flag=True, help="Print everything as one JSON object.")
@click.option(
    "--html", type=UserPath(dir_okay=False), help="Also write one page, with a figure, to this file."
)
def match(
    transcript: str, scripts: tuple[str, ...], accounts: tuple[str, ...], as_json: bool, html: Path | None
) -> None:
    """Find which ELIZA wrote TRANSCRIPT, and account for each reply that differs.

    Its lines are typed to every installed program, on every script. TRANSCRIPT is a printed conversation, one
    that was saved, or a CSV table; - is standard input.
    """
    data = sys.stdin.buffer.read(MOST_BYTES + 1) if transcript == "-" else matching.read_file(transcript)
    name = "the input" if transcript == "-" else Path(transcript).name
    found = matching.match(Conversations(), data, name, scripts, accounts)
    if html:
        save(html, found.to_html().encode(errors="replace"))
    click.echo(json.dumps(found.to_json()) if as_json else str(found))
