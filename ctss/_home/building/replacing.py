"""What a build does to the files that are already in its account."""

from ..._digests import digest
from ..._disk.names import FileName
from ..._disk.sources import LANGUAGES
from ..._errors import BuildError
from ..._notices import warn
from ..._paths import for_shell
from ..._programs.folder import ProgramFolder
from ..._programs.program import MAKE, Program
from ..._programs.steps import PRODUCTS
from ..master_copies import has_master
from ..provenance import Build
from ..service import Service


def check_name(program: ProgramFolder, last: Build | None) -> None:
    """Six characters cannot tell homework1 from homework2."""
    if last is None or program.is_account_chosen or last.origin == program.origin:
        return
    if last.name.casefold() != program.name.casefold():
        raise BuildError(
            f"{program.name} would be built in the account {program.account}, which holds what was built "
            f"from {last.origin}. Give it another account with --user NAME, or replace that with "
            f"--user {program.account.lower()}."
        )


def make_way(service: Service, program: ProgramFolder, last: Build | None) -> None:
    """Delete what the folder no longer has. First keep a copy, if the folder is not where it came from."""
    user, files = program.account, program.program.files
    present = {name for name, entry in service.directory(user).items() if not entry.target}
    earlier = set(last.files) if last else _presumed_earlier(program.program, present)
    gone = {name for name in (earlier & present) - files.keys() if not has_master(user, name)}
    at_stake = {name: digest(service.read(user, name)) for name in gone | (files.keys() & present)}
    at_stake = {name: old for name, old in at_stake.items() if name in gone or old != digest(files[name])}
    if last and last.origin == program.origin:
        at_stake = {name: old for name, old in at_stake.items() if old != last.files.get(name)}
        what = f"{', '.join(map(str, sorted(at_stake)))}, which had been changed in the account {user}"
    else:
        what = (
            f"what was built in {user} from {last.origin}"
            if last
            else f"files that were in the account {user}"
        )
    if at_stake and (folder := service.keep(user, present)):
        kept = for_shell(folder)
        back = (
            f"ctss build {kept} --user {user.lower()}"
            if MAKE in present
            else f"ctss put {user.lower()} {kept}"
        )
        warn(f"This replaces {what}. A copy is kept. To go back to it: {back}")
    # The other sources' objects go too, lest a RUNCOM that has stopped compiling one still load it.
    compiled = {name.name1 for name in earlier if name.name2 in LANGUAGES}
    service.delete(user, [*gone, *(n for n in present if n.name1 in compiled and n.name2 in PRODUCTS)])


def _presumed_earlier(program: Program, present: set[FileName]) -> set[FileName]:
    """Where there is no record of a build: of what one may have left, only what this would use."""
    if MAKE not in present:
        return set()
    named = {word for words in program.commands for word in words}
    compiled = (name for name in present if name.name2 in LANGUAGES and name.name1 in named)
    return {MAKE, *program.inserted, *compiled}
