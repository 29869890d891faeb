"""An account of the stored system, as a place to build in."""

from collections.abc import Collection
from datetime import datetime
from typing import Self

from ..._disk import accounts
from ..._disk.filesystem import Entry
from ..._disk.masters import Files
from ..._disk.names import FileName
from ..._disk.sources import Source
from ..._errors import BuildError, TimedOutError
from ..._line import State
from ..._programs.program import Program
from ..._programs.workspace import MOST_WORK, WAITING, PrivateWorkspace, program_in
from ..._session import Typist
from ..._supervisor import private
from ..service import Service

_TIMEOUT = 900  # seconds; the SLIP library takes four minutes at a real 7094's speed


class AccountWorkspace:
    """It logs in when there is first something to type, and out at the end of a `with` block."""

    def __init__(self, service: Service, user: str, privileges: int = accounts.NONE) -> None:
        self._service, self._user, self._privileges = service, user, privileges
        self._typist: Typist | None = None

    def directory(self, user: str | None = None) -> dict[FileName, Entry]:
        return self._service.directory(user or self._user)

    def read(self, name: FileName, user: str | None = None) -> list[int]:
        return self._service.read(user or self._user, name)

    def source(self, name: FileName) -> Source:
        return self._service.source(self._user, name)

    def runcoms(self) -> Program:
        return program_in(self, ["RUNCOM"])

    def change(self, put: Files, delete: Collection[FileName] = ()) -> None:
        if delete:
            self._service.delete(self._user, list(delete))
        self._service.write(self._user, put, None, False)

    def type(self, command: str) -> str:
        if self._typist is None:
            self._typist = Typist(line := self._service.dial(True))
            line.log_in_as(self._user, self._privileges)
            self._typist.expect_login(self._typist.wait())
        try:
            printed = self._typist.type(command, timeout=_TIMEOUT, most_work=MOST_WORK)
        except TimedOutError:
            last = self._typist.printed[-800:]
            raise BuildError(f"`{command}` seems to loop. It last printed:\n{last}") from None
        if self._typist.state is State.COMMAND:
            return printed
        self.__exit__()
        return f"{printed}\n{WAITING}"

    def scratch(self) -> PrivateWorkspace:
        return PrivateWorkspace(private.log_in(self._service.clean_disks(), datetime.now(), self._user))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        typist, self._typist = self._typist, None
        if typist:
            typist.log_out()
