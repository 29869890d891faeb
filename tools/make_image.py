"""Regenerate the stand-alone ELIZA's core image and source map from eliza_src: python -m tools.make_image

A copy of the installed CTSS compiles the sources, and its object decks are linked here. CTSS's loader would
leave words of its own in core; this way every word of the image comes from a card of one of our decks.
"""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from ctss import Error, System
from ctss._disk.names import FileName
from ctss._eliza.bare import IMAGE_FORMAT, IMAGE_NAME, MAP_NAME
from ctss._home.building.build import build
from ctss._home.computer import COMPUTER
from ctss._home.install.install import OUR_ACCOUNT
from ctss._programs.decks import MAIN, TTR, Deck, read_decks
from ctss._programs.folder import ProgramFolder
from ctss._programs.maps.mapping import map_core
from emu7094 import CORE_B
from tools._installed import copy_of_system

ROOT = Path(__file__).resolve().parent.parent
SOURCES = ROOT / "eliza_src"
IMAGE, MAP = ROOT / "disks" / IMAGE_NAME, ROOT / "disks" / MAP_NAME

ORIGIN = 0o144  # above the trap and interrupt cells
_WORDS_PER_ROW = 6


def image_sources(folder: Path = SOURCES) -> list[Path]:
    """The files that the image is made from: all the MAD and FAP but the run time for CTSS."""
    return sorted(p for p in folder.iterdir() if p.suffix in (".mad", ".fap") and p.name != "ctss.fap")


def module_names(folder: Path = SOURCES) -> list[str]:
    """The object decks to link. COMMON is only inserted in the others."""
    return [path.stem.upper() for path in image_sources(folder) if path.name != "common.mad"]


def digest(folder: Path = SOURCES) -> str:
    """The same whatever line ends the checkout has."""
    text = "".join(f"{path.name}\n{path.read_text(encoding='ascii')}\0" for path in image_sources(folder))
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def link(decks: Mapping[str, Deck]) -> tuple[int, dict[str, dict[int, int]]]:
    """The starting address, and each deck's words. No library is searched."""
    origins, entries, end = {}, {}, ORIGIN
    for name, deck in decks.items():
        origins[name] = end
        for entry, offset in deck.entries.items():
            if entry in entries:
                raise Error(f"{name} defines {entry}, as another deck does. Rename one.")
            entries[entry] = end + offset
        end += deck.length
    if end > min(deck.common for deck in decks.values()):
        raise Error(f"The program ends at {end:o}, inside common. Make it, or its list space, smaller.")
    if MAIN not in entries:
        raise Error("No deck is a main program. Add one to eliza_src.")
    modules = {}
    for name, deck in decks.items():
        words = modules[name] = deck.placed(origins[name])
        for address, needed in enumerate(deck.calls, origins[name]):
            if needed not in entries:
                raise Error(f"{name} calls {needed}, which is not in eliza_src. Write it, or do without it.")
            words[address] = TTR | entries[needed]
    return entries[MAIN], modules


def _linked(objects: Mapping[str, Sequence[int]]) -> tuple[int, dict[str, dict[int, int]]]:
    return link({name: read_decks(name, words)[0] for name, words in objects.items()})


def image_text(objects: Mapping[str, Sequence[int]], sources: str) -> str:
    start, modules = _linked(objects)
    lines = [
        "# Generated from eliza_src by tools/make_image.py. Do not edit.",
        IMAGE_FORMAT,
        f"sources {sources}",
        f"start {start:05o}",
    ]
    for name, words in modules.items():
        lines += ["", f"# {name}"]
        in_row = 0
        for address, word in words.items():
            if in_row == _WORDS_PER_ROW or address - 1 not in words:
                lines.append(f"{address:05o}")
                in_row = 0
            lines[-1] += f" {word:012o}"
            in_row += 1
    lines += ["", f"end {sum(map(len, modules.values()))}"]
    return "\n".join(lines) + "\n"


def compile_image(system: System) -> dict[Path, str]:
    """Build eliza_src afresh in its usual account, and link it. Gives the image's text, and its map's."""
    service = system._service
    build(service, ProgramFolder.read(SOURCES, OUR_ACCOUNT))
    objects = {name: service.read(OUR_ACCOUNT, FileName(name, "BSS")) for name in module_names()}
    words = {address: word for module in _linked(objects)[1].values() for address, word in module.items()}
    source_map = map_core(
        service.clean_disks(), OUR_ACCOUNT, [words.get(at, 0) for at in range(CORE_B)], COMPUTER
    )
    return {IMAGE: image_text(objects, digest()), MAP: source_map.to_json() + "\n"}


@click.command(help=__doc__)
def main() -> None:
    try:
        with tempfile.TemporaryDirectory() as scratch, System(copy_of_system(scratch)) as system:
            texts = compile_image(system)
    except Error as error:
        raise click.ClickException(str(error)) from None
    for path, text in texts.items():
        changed = not path.exists() or path.read_text(encoding="ascii") != text
        path.write_text(text, encoding="ascii", newline="\n")
        click.echo(f"{path.relative_to(ROOT)} {'has been rewritten' if changed else 'was up to date'}.")


if __name__ == "__main__":
    main()
