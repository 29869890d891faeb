"""The Python API's entry point."""

import atexit
import os
import threading
import time
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ._arguments import checked
from ._disk import transfer
from ._disk.names import file_name
from ._eliza.dialogues import MOST_CONVERSATIONS
from ._eliza.record import Record
from ._errors import AccountError, HungUpError
from ._home.computer import COMPUTER
from ._home.conversation import Conversation, Conversations
from ._home.ownership import Ownership
from ._home.service import Service
from ._home.storage import Storage
from ._line import State, check_typable
from ._paths import user_path
from ._session import Session, Typist

if TYPE_CHECKING:
    from ._debugger.session import Debugger
    from ._match.match import Match


@dataclass(frozen=True)
class FileInfo:
    name1: str
    name2: str
    words: int
    records: int
    mode: int
    modified: datetime | None
    #: For a link, the directory and the two names of the file that it stands for.
    link: tuple[str, str, str] | None


class System:
    """The installed CTSS: booted when first needed, or joined if another process is running it.

    It may be used from many threads. With nothing installed, `eliza` still works, stand-alone.
    """

    @checked
    def __init__(
        self,
        home: str | os.PathLike[str] | None = None,
        *,
        speed: str = "full",
        max_conversations: int = MOST_CONVERSATIONS,
    ) -> None:
        """`home` is the system's folder, by default $CTSS_HOME. `speed` is "full" or "authentic"."""
        if speed not in ("full", "authentic"):
            raise ValueError(f'speed must be "full" or "authentic", not {speed!r}')
        self._storage, self._authentic = Storage(None if home is None else Path(home)), speed == "authentic"
        self._ownership = Ownership(self._storage, self._authentic) if self._storage.is_installed else None
        self._conversations = Conversations(
            self._storage.home, self._authentic, max_conversations, lambda: nullcontext(self._service_if_any)
        )
        self._closing = threading.Lock()
        self._is_closed = False
        atexit.register(self._close, wait_for_others=False)

    def __repr__(self) -> str:
        what = f"CTSS in {self._storage.home}" if self.installed else "no CTSS, only the stand-alone ELIZA"
        return f"<System: {what}{', closed' * self._is_closed}>"

    @property
    def installed(self) -> bool:
        """Whether there is a CTSS, or only the stand-alone ELIZA."""
        return self._ownership is not None

    @property
    def _service(self) -> Service:
        if self._is_closed:
            raise HungUpError("This System is closed. Open another.")
        if self._ownership is None:
            self._storage.require_installed()
            raise HungUpError("CTSS was installed after this System was opened. Open another.")
        return self._ownership.service

    @property
    def _service_if_any(self) -> Service | None:
        return self._service if self.installed or self._is_closed else None

    @checked
    def eliza(
        self,
        script: int | str | os.PathLike[str] | None = None,
        *,
        version: int | str | None = None,
        raw: bool = False,
        skip_loading: bool = False,
        account: str | None = None,
    ) -> Conversation:
        """Start a conversation, with a script's number, file or text. `raw` types each input as given."""
        began, conversations = time.monotonic(), self._conversations
        conversation = conversations.start(conversations.select(script, version, account), raw)
        if self._authentic and not skip_loading:
            time.sleep(max(0, began + conversation.template.cost.seconds - time.monotonic()))
        return conversation

    @checked
    def resume(
        self,
        path: str | os.PathLike[str],
        *,
        script: int | str | os.PathLike[str] | None = None,
        accept_changes: bool = False,
    ) -> Conversation:
        """Carry on a saved conversation. Raises ReplayError if ELIZA would now have answered differently."""
        return self._conversations.resume(Record.read(user_path(path)), script, accept_changes)

    @checked
    def match(
        self,
        transcript: str | os.PathLike[str],
        *,
        scripts: Iterable[int | str | os.PathLike[str]] = (),
        accounts: Iterable[str] = (),
    ) -> "Match":
        """Find which ELIZA wrote a transcript, which is a file's path, or else text of several lines."""
        from ._match.match import match, read_file  # most programs never need it

        if isinstance(scripts, str) or isinstance(accounts, str):
            raise TypeError("scripts and accounts must be lists, not str")
        if isinstance(transcript, str) and "\n" in transcript:
            return match(self._conversations, transcript, "the transcript", scripts, accounts)
        return match(self._conversations, read_file(transcript), Path(transcript).name, scripts, accounts)

    @checked
    def login(self, user: str, password: str | None = None) -> Session:
        """Log in. With no password you are let in as the disks' owner, even if the user is already on."""
        service = self._service
        if not user.isalnum():
            raise AccountError(f"{user!r} cannot be an account's name. `ctss user list` shows the accounts.")
        check_typable(user + (password or ""))
        line = service.dial(True)
        typist = Typist(line)
        try:
            typist.wait()
            if password is None and user.lower() != "visitor":
                line.log_in_as(user)
                printed = typist.wait()
            else:
                printed = typist.type(f"login {user}")
                printed = typist.type(password or "") if typist.state is State.PASSWORD else printed
            typist.expect_login(printed)
        except BaseException:
            line.close()
            raise
        return Session(typist, user.upper())

    @checked
    def build(self, source: str | os.PathLike[str], *, user: str | None = None) -> str:
        """Build a source, a folder or a printout, as `ctss build` does. Returns what CTSS printed.

        Raises BuildError, whose `findings` give the place of each fault.
        """
        from ._home.building.build import build_all  # most programs never need it

        return "\n".join(printed for _, printed in build_all(self._service, Path(source), user))

    @checked
    def debug(self, user: str, program: str) -> "Debugger":
        """The source debugger, on a copy of the system, before the first statement of PROGRAM SAVED."""
        from ._debugger.session import Debugger, start  # most programs never need it

        return Debugger(start(self._service.clean_disks(), user, program, COMPUTER))

    @checked
    def files(self, user: str) -> list[FileInfo]:
        """The files in a user's directory, by name."""
        return [
            FileInfo(
                *name,
                e.length,
                e.records,
                e.mode,
                e.modified,
                (e.target[0].name, *e.target[1]) if e.target else None,
            )
            for name, e in sorted(self._service.directory(user).items())
        ]

    @checked
    def get(self, user: str, name1: str, name2: str, *, binary: bool = False) -> str | bytes:
        """A text file as a string. Any other, or with `binary`, as bytes that `put` takes back exactly."""
        name = file_name(name1, name2)
        return transfer.to_host(self._service.read(user, name), name, binary)

    @checked
    def put(
        self,
        user: str,
        name1: str,
        name2: str,
        content: str | bytes | os.PathLike[str],
        *,
        kind: transfer.Kind | None = None,
    ) -> None:
        """Write or replace a file, from text, bytes or a path. Text takes the old file's form by default."""
        name = file_name(name1, name2)
        old = self._service.read_if_any(user, name) or ()
        source = str(content) if isinstance(content, os.PathLike) else str(name)
        data = transfer.read_host_file(user_path(content)) if isinstance(content, os.PathLike) else content
        self._service.write(user, {name: transfer.from_host(data, name, source, kind, old)})

    def close(self) -> None:
        """Leave. The owner of the disks waits for any processes that joined it, then shuts CTSS down."""
        self._close(wait_for_others=True)

    def _close(self, wait_for_others: bool) -> None:
        with self._closing:
            atexit.unregister(self._close)
            self._is_closed = True
            if self._ownership:
                self._ownership.close(wait_for_others)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *exception: object) -> None:
        self._close(wait_for_others=kind is None or issubclass(kind, Exception))
