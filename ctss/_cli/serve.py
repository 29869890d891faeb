"""`ctss serve`"""

import asyncio
import gc
import ipaddress
import sys
from collections.abc import Callable
from contextlib import ExitStack, nullcontext, suppress
from pathlib import Path
from typing import Any

import click

from .._eliza import bare
from .._eliza.dialogues import MOST_CONVERSATIONS
from .._home.conversation import Conversations
from .._home.ownership import lasting_service
from .._home.storage import Storage
from .._notices import progress, warn
from .._paths import user_path
from .._server.addresses import Network, PublicUrl
from .._server.limits import DEFAULTS, Kind, Limits
from .._server.site import Site
from .._server.transcripts import Transcripts
from ._listening import allow_open_files, is_loopback, listen
from ._options import UserPath, speed_option

_PORT, _COUNT = click.IntRange(0, 65535), click.IntRange(1)
_SPARE_FILES = 1024


def _each(parse: Callable[[str], object]) -> Callable[[Any, Any, tuple[str, ...]], tuple[object, ...]]:
    def convert(text: str) -> object:
        try:
            return parse(text)
        except ValueError as error:
            raise click.BadParameter(f"{text!r} will not do: {error}.") from None

    return lambda context, option, values: tuple(map(convert, values))


def _limit(what: str, kind: Kind) -> str:
    return (
        f"{what} for one address. If not given, {DEFAULTS[kind]:g}, with no limit for this computer itself."
    )


@click.command()
@click.option(
    "--port", type=_PORT, default=7094, show_default=True, help="For telnet; 0 takes any free port."
)
@click.option(
    "--web-port", type=_PORT, default=8094, show_default=True, help="For the browser; 0 takes any free port."
)
@click.option("--no-web", is_flag=True, help="Serve telnet only.")
@click.option(
    "--eliza-only", is_flag=True, help="Serve only ELIZA's page: no telnet, and no plain CTSS line."
)
@click.option("--no-workshop", is_flag=True, help="Let no visitor to the page build or run a program there.")
@click.option("--kiosk", is_flag=True, help="Serve a page that is only the typewriter, for an exhibit.")
@click.option("--open", "opens", is_flag=True, help="Open the page in a browser.")
@click.option("--host", "address", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--public-url",
    "public_urls",
    metavar="URL",
    multiple=True,
    callback=_each(PublicUrl.parse),
    help="An address at which visitors reach the page, such as https://school.example/eliza/.",
)
@click.option(
    "--trusted-proxy",
    "proxies",
    metavar="ADDRESS",
    multiple=True,
    callback=_each(lambda text: ipaddress.ip_network(text, strict=False)),
    help="A proxy, or a network of them, whose X-Forwarded-For is to be believed.",
)
@click.option(
    "--transcripts",
    metavar="FOLDER",
    type=UserPath(file_okay=False),
    help="Keep every conversation with ELIZA there. Visitors are told.",
)
@click.option(
    "--max-conversations",
    type=_COUNT,
    default=MOST_CONVERSATIONS,
    show_default=True,
    help="How many people may talk to ELIZA at once.",
)
@click.option("--lines-per-address", type=_COUNT, help=_limit("Lines to CTSS", "lines"))
@click.option("--conversations-per-address", type=_COUNT, help=_limit("Conversations", "conversations"))
@click.option(
    "--seconds-per-address",
    type=click.FloatRange(0, min_open=True),
    help=_limit("Seconds of the processor in each minute", "seconds"),
)
@speed_option
def serve(
    port: int,
    web_port: int,
    no_web: bool,
    eliza_only: bool,
    no_workshop: bool,
    kiosk: bool,
    opens: bool,
    address: str,
    public_urls: tuple[PublicUrl, ...],
    proxies: tuple[Network, ...],
    transcripts: Path | None,
    max_conversations: int,
    speed: str,
    **per_address: float | None,
) -> None:
    """Run CTSS for telnet and the browser, until Ctrl-C. With no CTSS, serve the stand-alone ELIZA."""
    for option, is_given in (
        ("--open", opens),
        ("serve with --eliza-only", eliza_only),
        ("serve with --kiosk", kiosk),
    ):
        if no_web and is_given:
            raise click.UsageError(f"With --no-web there is no page to {option}. Leave one of them out.")
    is_exposed, authentic, storage = not is_loopback(address), speed == "authentic", Storage()
    limits = Limits({kind: most for kind in DEFAULTS if (most := per_address[f"{kind}_per_address"])})
    kept = Transcripts(user_path(transcripts)) if transcripts else None
    sys.setswitchinterval(0.0005)  # the 7094's thread keeps Python's lock while it works the disks
    allow_open_files(2 * max_conversations + _SPARE_FILES)
    with ExitStack() as stack:
        service = stack.enter_context(lasting_service(storage, authentic)) if storage.is_installed else None
        conversations = Conversations(
            storage.home, authentic, max_conversations, lambda: nullcontext(service)
        )
        site = Site(
            service, conversations, limits, kept, public_urls, proxies, kiosk, eliza_only, not no_workshop
        )
        _prepare(site, is_exposed)
        gc.freeze()  # or each full collection looks through every module, while everyone waits
        with suppress(KeyboardInterrupt):
            asyncio.run(
                listen(site, address, None if eliza_only else port, None if no_web else web_port, opens)
            )


def _prepare(site: Site, is_exposed: bool) -> None:
    if is_exposed:
        warn(
            "Other computers can connect. Nothing is encrypted: anyone on the network can read what is typed."
        )
    elif site.public_urls and not site.proxies:
        warn("All who come through a proxy will count as one address. Name the proxy with --trusted-proxy.")
    if not site.service:
        return progress(bare.NOTICE)
    site.service.start()
    if (is_exposed or site.public_urls) and (replaced := site.service.lock_down()):
        warn(
            f"Replaced the published or obvious passwords of {', '.join(replaced)}. "
            "`ctss user list --passwords` shows them."
        )
