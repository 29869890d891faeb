"""Puts a program in an account of its own, and builds it there."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ..._digests import digest
from ..._disk import accounts
from ..._disk.accounts import is_ours
from ..._errors import AccountError, BuildError
from ..._findings import with_excerpts
from ..._notices import progress, warn
from ..._programs import steps
from ..._programs.check import checking
from ..._programs.failures import NO_SUCH_COMMAND
from ..._programs.folder import ProgramFolder, announce_short_names, find_folders, in_build_order
from ..._programs.program import MAKE, Program, uses_common_files
from ..._programs.workspace import program_in, read_if_any
from ..provenance import Build
from ..service import Service
from . import libraries, replacing
from .workspace import AccountWorkspace

_JOB = "build"


def build(service: Service, folder: ProgramFolder) -> str:
    """Returns what CTSS printed. Builds take turns, since they may share an account or a library."""
    with closing(service.wait_for_turn(_JOB)):
        user, program = _checked_account(service, folder), folder.program
        steps.check_cards(program)
        last, files = service.last_build(user), program.files
        replacing.check_name(folder, last)
        own = {name: program.texts[name].path for name in files if not program.texts[name].start}
        announce_short_names(own)
        if user not in service.accounts():
            _add_account(service, user, _privileges(program))
        progress(f"Building {user} from {len(files)} file{'s' * (len(files) != 1)}")
        replacing.make_way(service, folder, last)
        service.write(user, files, own, False)
        _record(service, folder)
        try:
            printed = _make(service, user, program)
        finally:
            _record(service, folder)
        service.publish(user)
        return printed


def build_all(service: Service, source: Path | None, user: str | None) -> Iterator[tuple[str, str]]:
    """What a user has named, or with no source the account's own files. Gives each account, and its log."""
    folders = find_folders(source) if source and not user else []
    folders = in_build_order(folders or ([ProgramFolder.read(source, user)] if source else []))
    before, built = libraries.digests(service), []
    try:
        for folder in folders:
            yield folder.account, build(service, folder)
            built.append(folder.account)
            if found := checking.of_slips(folder.program):
                warn(with_excerpts(found))
        if user and not folders:
            yield user.upper(), _build_again(service, user.upper())
            built.append(user.upper())
    finally:
        libraries.warn_of_stale_programs(service, before, built)


def _build_again(service: Service, user: str) -> str:
    """From the files that are in the account."""
    with closing(service.wait_for_turn(_JOB)):
        program = program_in(AccountWorkspace(service, user))
        if MAKE not in program.texts:
            raise BuildError(f"{user} has no MAKE RUNCOM. Name a folder or a source to build there.")
        printed = _make(service, user, program)
        service.publish(user)
        return printed


def saved_programs(service: Service, user: str) -> list[str]:
    """Those that the account's RUNCOM leaves."""
    workspace = AccountWorkspace(service, user)
    return steps.saved_programs(workspace, workspace.runcoms().commands)


def _record(service: Service, folder: ProgramFolder) -> None:
    """Note what was put in the account, with any RUNCOMs that the build wrote."""
    workspace, files = AccountWorkspace(service, folder.account), dict(folder.program.files)
    if MAKE not in files:
        written = (n for n in workspace.runcoms().texts if n == MAKE or n.name1.startswith("("))
        files |= {name: read_if_any(workspace, name) for name in written}
    digests = {name: digest(words) for name, words in files.items()}
    service.record_build(folder.account, Build(folder.name, folder.origin, digests))


def _checked_account(service: Service, folder: ProgramFolder) -> str:
    try:
        name = accounts.checked_name(folder.account)
    except AccountError as error:
        raise BuildError(f"{error} Choose one with --user NAME.") from None
    account = service.accounts().get(name)
    if is_ours(name) or (account and account.is_privileged):
        raise BuildError(f"{name} is one of the system's accounts. Choose another with --user NAME.")
    return name


def _privileges(program: Program) -> int:
    return accounts.COMMON_FILES if uses_common_files(program.commands) else accounts.NONE


def _add_account(service: Service, user: str, privileges: int) -> None:
    password = user if user in accounts.SHARED else accounts.easy_password()
    inherited = service.add_user(user, password, privileges)
    progress(f"Added the account {user}. Its password is {password.lower()}.")
    if inherited:
        warn(f"The new account {user} has the files ({inherited}) of a removed one of that name.")


def _make(service: Service, user: str, program: Program) -> str:
    tried: set[str] = set()
    while True:
        try:
            with AccountWorkspace(service, user, _privileges(program)) as workspace:
                printed = steps.make(workspace, program)
        except BuildError as error:
            missing = NO_SUCH_COMMAND.search(str(error))
            if not missing or missing[1] in tried or not _install_command(service, missing[1]):
                raise
            tried.add(missing[1])
        else:
            libraries.replace_published(service, user, program.commands, printed)
            return printed


def _install_command(service: Service, command: str) -> bool:
    """Run the system's own RUNCOM for a command, if it has one."""
    for account in service.accounts().values():
        if not account.is_privileged or is_ours(account.name):
            continue
        with AccountWorkspace(service, account.name) as workspace:
            runcoms = workspace.runcoms()
            for name, _ in runcoms.texts:
                if ["UPDATE", "2", command, "TSSDC."] in (words[:4] for words in runcoms.commands_of(name)):
                    warn(f"The command {command} is missing; running {account.name}'s {name} RUNCOM for it.")
                    steps.obey(workspace, runcoms, name)
                    return True
    return False
