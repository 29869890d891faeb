"""Puts a program in an account of its own, and builds it there."""

from contextlib import closing
from itertools import pairwise

from emu7094 import words_to_text

from .._disk import accounts, text
from .._disk.names import FileName
from .._disk.sources import LANGUAGES
from .._errors import AccountError, BuildError
from .._home.provenance import Build, digest
from .._home.service import Service
from .._home.users import is_ours
from .._notices import progress, warn
from . import libraries, recipe, replacing
from .failures import failure
from .folder import MAKE, ProgramFolder, announce_short_names
from .runcom import Commands, commands_of, logged_in, read_if_any, run

_SAVED_HEADER = 36  # words, before a SAVED file's core
_JOB = "build"


def build(service: Service, program: ProgramFolder) -> str:
    """Returns what the RUNCOM printed. Builds take turns, since they may share an account or a library."""
    with closing(service.wait_for_turn(_JOB)):
        return _put_and_build(service, program)


def build_again(service: Service, user: str) -> str:
    """From the files that are in the account."""
    with closing(service.wait_for_turn(_JOB)):
        return _run_make(service, user)


def _put_and_build(service: Service, program: ProgramFolder) -> str:
    user, files = _checked_account(service, program), program.files()
    modules = [] if MAKE in files else recipe.modules(files)
    for name in [*modules, *(FileName(words[1], words[0]) for words in program.commands if words[1:])]:
        if name in files and name.name2 in LANGUAGES and not "".join(text.from_cards(files[name])).strip():
            raise BuildError(f"{program.host_names[name]} is empty. Save the program in it, or remove it.")
    last = service.last_build(user)
    replacing.check_name(program, last)
    announce_short_names(program.paths)
    if user not in service.accounts():
        _add_account(service, user, accounts.COMMON_FILES if program.uses_common_files else accounts.NONE)
    progress(f"Building {user} from {len(files)} file{'s' * (len(files) != 1)}")
    replacing.make_way(service, program, files, last)

    def put(new: dict[FileName, list[int]]) -> None:
        files.update(new)
        service.write(user, new, program.host_names, False)  # `make_way` has kept what mattered
        service.record_build(
            user, Build(program.name, program.origin, {n: digest(w) for n, w in files.items()})
        )

    if MAKE in files:
        put(files)
    else:
        put(files | {MAKE: text.to_cards(recipe.compiling(modules))})
        run(service, user, MAKE.name1)
        put({name: text.to_cards(lines) for name, lines in recipe.runcoms(service, user, modules).items()})
    return _run_make(service, user)


def _add_account(service: Service, user: str, privileges: int) -> None:
    password = user if user in accounts.SHARED else accounts.easy_password()
    inherited = service.add_user(user, password, privileges)
    progress(f"Added the account {user}. Its password is {password.lower()}.")
    if inherited:
        warn(f"The new account {user} has the files ({inherited}) of a removed one of that name.")


def _run_make(service: Service, user: str) -> str:
    commands = commands_of(service, user)
    if not commands and MAKE not in service.directory(user):
        raise BuildError(f"{user} has no MAKE RUNCOM. Name a folder or a source to build there.")
    uses_common_files = any(words[0] in ("UPDATE", "COMFIL", "COPY") for words in commands)
    printed = run(service, user, MAKE.name1, accounts.COMMON_FILES if uses_common_files else accounts.NONE)
    _check_saved_programs(service, user, commands)
    libraries.replace_published(service, user, commands, printed)
    service.publish(user)
    return printed


def saved_programs(service: Service, user: str) -> list[str]:
    """Those that the account's RUNCOM leaves."""
    names = (words[1][-6:] for words in commands_of(service, user) if words[0] == "SAVE" and words[1:])
    present = service.directory(user)
    return [name for name in dict.fromkeys(names) if FileName(name, "SAVED") in present]


def _checked_account(service: Service, program: ProgramFolder) -> str:
    try:
        name = accounts.checked_name(program.account)
    except AccountError as error:
        raise BuildError(f"{error} Choose one with --user NAME.") from None
    account = service.accounts().get(name)
    if is_ours(name) or (account and account.is_privileged):
        raise BuildError(f"{name} is one of the system's accounts. Choose another with --user NAME.")
    return name


def _is_program(saved: list[int]) -> bool:
    """Not empty core, and not RUNCOM itself."""
    return bool(saved[0] & 0o77777) and " HAS BEEN RUN" not in words_to_text(saved[_SAVED_HEADER:])


def _check_saved_programs(service: Service, user: str, commands: Commands) -> None:
    """RUNCOM comes back into core after every third command, and for a remark.

    It knows to wait after LOAD, but not after L, and then SAVE saves RUNCOM. Typed by hand, the two work.
    """
    for load, save in pairwise([[""], *commands]):
        if save[0] != "SAVE" or not save[1:]:
            continue
        name = FileName(save[1][-6:], "SAVED")
        renamed = (
            FileName(*words[3:5]) for words in commands if words[:3] == ["RENAME", *name] and words[4:]
        )
        for file in (name, *renamed):
            saved = read_if_any(service, user, file)
            if not saved or _is_program(saved):
                continue
            if load[0] != "L":
                if saved[0] & 0o77777 and load[0].endswith("LOAD"):
                    continue  # a program that has those words of its own
                raise BuildError(
                    f"{file} does nothing: no program was in core at SAVE. Put LOAD just before it."
                )
            cure = "Put those two commands in a RUNCOM of their own, and run that from make.runcom."
            problem = f"RUNCOM took the program out of core between L and SAVE {name.name1}"
            with logged_in(service, user) as typist:
                if file != name or any(
                    failure(words, typist.type(" ".join(words))) for words in (load, save)
                ):
                    raise BuildError(f"{problem}, so {file} does nothing. {cure}")
            warn(f"{problem}, so both were typed again. For `runcom make` to work under CTSS: {cure}")
