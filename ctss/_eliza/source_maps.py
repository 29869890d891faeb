"""Source maps of the ELIZAs that visitors are given, with or without CTSS."""

from contextlib import suppress
from functools import cache, partial

from .._errors import Error
from .._paths import data_folder
from .._programs.maps.model import SourceMap
from .._store import MACHINE, STORE
from .bare import MAP_NAME
from .edition import Edition

_SIZE = 4 * MACHINE  # bytes, roughly


def source_map(edition: Edition | None, account: str, only_main: bool = False) -> SourceMap:
    """A whole program's takes a second or so to make. Its main program's takes much less."""
    if edition is None:
        return stand_alone_map()
    if built := edition.built:
        from .._programs.maps.mapping import map_program  # slow to import

        make = partial(map_program, edition.disks, built.account, built.name, edition.host, only_main)
        return STORE.made((edition, only_main), make, _SIZE)
    return STORE.made(
        (edition, account, only_main), partial(_installed_map, edition, account, only_main), _SIZE
    )


@cache
def stand_alone_map() -> SourceMap:
    path = data_folder("disks") / MAP_NAME
    try:
        return SourceMap.from_json(path.read_text(encoding="ascii"))
    except OSError as error:
        raise Error(f"Cannot read {MAP_NAME}: {error.strerror}. Reinstall the package.") from None


def _installed_map(edition: Edition, account: str, only_main: bool) -> SourceMap:
    """Whoever logs in to the account can change its sources, so those as installed are tried first.

    A map that lacks some source is not cached, for the source may be put back.
    """
    key = f"map {edition.catalog.programs.get(account)} {only_main}"
    if kept := edition.host.read_cache(key):
        return SourceMap.from_json(kept.decode())
    from .._programs.maps.mapping import map_master_copy  # slow to import

    lacking = [SourceMap([], {}, [])]
    for with_sources in (edition.as_installed, lambda: edition.disks):
        with suppress(Error):
            if sources := with_sources():
                lacking.append(
                    made := map_master_copy(edition.disks, account, sources, edition.host, only_main)
                )
                wanted = [made.main] if only_main else [m for m in made.modules if not m.is_library]
                if not made.warnings and all(module and module.language for module in wanted):
                    edition.host.write_cache(key, made.to_json().encode())
                    return made
    return max(lacking, key=lambda one: (len(one.statements), len(one.modules)))
