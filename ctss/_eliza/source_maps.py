"""The source map of the ELIZA that visitors are given, with or without CTSS."""

import threading
from contextlib import suppress
from functools import cache

from emu7094 import Disks

from .._errors import Error
from .._paths import data_folder
from .._programs.maps.cache import cached
from .._programs.maps.mapping import map_master_copy
from .._programs.maps.model import SourceMap
from .bare import MAP_NAME
from .original_core import InstalledDisks
from .pool import Pool

_MAPS: Pool[SourceMap] = Pool(4)
_MAKING = threading.Lock()  # so that a class that asks all at once makes one


@cache
def stand_alone_map() -> SourceMap:
    path = data_folder("disks") / MAP_NAME
    try:
        return SourceMap.from_json(path.read_text(encoding="ascii"))
    except OSError as error:
        raise Error(f"Cannot read {MAP_NAME}: {error.strerror}. Reinstall the package.") from None


def installed_map(disks: Disks, account: str, program_digest: str, installed: InstalledDisks) -> SourceMap:
    """Whoever logs in to the account can change its remarks, so the sources as installed are tried first.

    A map that lacks some source is not kept on disk, for the source may be put back.
    """
    lacking = [SourceMap([], {}, [])]

    def make() -> str:
        for with_sources in (installed, lambda: disks):
            with suppress(Error):
                if sources := with_sources():
                    lacking.append(made := map_master_copy(disks, account, sources, only_main=False))
                    if not made.warnings and all(m.language or m.is_library for m in made.modules):
                        return made.to_json()
        raise Error(f"{account} lacks some of its program's source.")

    with _MAKING:
        if (found := _MAPS.get(program_digest)) is None:
            try:
                found = cached(f"visitors {program_digest}", make, SourceMap.from_json)
            except Error:
                found = max(lacking, key=lambda one: (len(one.statements), len(one.modules)))
            _MAPS.keep(program_digest, found)
        return found
