"""The libraries that programs publish in the common files."""

from collections.abc import Container

from ..._digests import digest
from ..._disk.accounts import is_ours
from ..._disk.names import FileName
from ..._errors import BuildError
from ..._notices import warn
from ..._programs.failures import NOT_UPDATED
from ..._programs.program import Commands, libraries_loaded
from ..._programs.workspace import LIBRARIES, read_if_any
from ..service import Service
from .workspace import AccountWorkspace


def digests(service: Service) -> dict[str, str]:
    """A digest of each library in the common files."""
    common = AccountWorkspace(service, LIBRARIES)
    return {
        name.name1: digest(read_if_any(common, name)) for name in common.directory() if name.name2 == "BSS"
    }


def replace_published(service: Service, user: str, commands: Commands, printed: str) -> None:
    """So that a library can be built twice, though its RUNCOM does not first delete the old one."""
    for draft1, draft2, name1, name2 in NOT_UPDATED.findall(printed):
        name = FileName(name1, name2)
        if not draft1 or ["UPDATE", "4", *name] not in commands:
            raise BuildError(
                f"UPDATE did not copy {name} to the common files. Delete any old copy there first."
            )
        service.delete(LIBRARIES, [FileName(draft1, draft2)])
        service.write(LIBRARIES, {name: service.read(user, name)})
        warn(f"UPDATE does not replace a file, so the build has replaced {name} in the common files.")


def warn_of_stale_programs(service: Service, before: dict[str, str], built: Container[str]) -> None:
    """A saved program holds its own copy of what it loaded. `before` is what `digests` gave."""
    changed = {name for name, now in digests(service).items() if before.get(name, now) != now}
    for name in service.accounts() if changed else ():
        if name in built or is_ours(name):
            continue
        if stale := changed & libraries_loaded(AccountWorkspace(service, name).runcoms().commands):
            warn(
                f"The program in {name} still has the old {' and '.join(sorted(stale))}. "
                f"To give it the new: ctss build --user {name.lower()}"
            )
