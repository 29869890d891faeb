"""Does a host's part for one page, in its browser's worker, as `_server/page_socket.py` does on a server."""

import json
import tempfile
import time
import traceback
from collections.abc import Callable, Mapping
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from emu7094 import Disks, MediaError

from .._disk.layout import open_disks
from .._eliza.dialogue import Dialogue
from .._eliza.dialogues import Dialogues
from .._eliza.edition import Edition
from .._errors import DiskError, NotInstalledError
from .._page.line_session import LineSession
from .._page.messages import Facilities
from .._page.page import Page
from .._page.panel import FRAME, Panel
from .._supervisor.lamps import Reading
from .parts import Bytes

if TYPE_CHECKING:
    from .own_ctss import OwnCtss


class _DisksWanted(BaseException):
    """Only the page can reach the browser's storage, and only by waiting. It then asks again, with them."""


def opened(store: bytes) -> Disks:
    """The disks in a store's bytes, in memory."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "disks.sqlite")).write_bytes(store)
        try:
            with closing(open_disks(path)) as disks:
                return disks.fork()
        except MediaError as error:
            raise DiskError(str(error).replace(str(path), "This browser's copy of CTSS")) from None


class BrowserRoom:
    """It posts JSON: answers, events, and "disks" as "wanted" or "free". `save` is given a whole store."""

    def __init__(
        self,
        edition: Edition | None,
        is_kiosk: bool,
        authentic: bool,
        post: Callable[[str], object],
        save: Callable[[bytes], object],
    ) -> None:
        self._edition, self._is_kiosk, self._authentic = edition, is_kiosk, authentic
        self._post, self._save = post, save
        self.dialogues, self.panel, self._page = Dialogues(Dialogue, lambda: edition), Panel(), Page(self)
        self._own: OwnCtss | None = None
        self._offered: bytes | None = None
        self._next_frame = 0.0

    # For the worker

    def answer(self, request: str, disks: Bytes | None = None) -> None:
        """`disks` are the visitor's own, if they were wanted. They are empty if there are none yet."""
        self._offered = disks.to_bytes() if disks is not None else None
        try:
            answer = self._page.answer(json.loads(request))
        except _DisksWanted:
            answer = {"disks": "wanted"}
        except Exception as error:  # the worker goes on, so that the visitor can still save their files
            traceback.print_exception(error)
            answer = {
                "error": f"That met a fault in this site: {error!r}. Save your work, and reload the page."
            }
        if disks is not None and not self._own:
            self.tell({"disks": "free"})
        if self._own and not self._own.has_line:
            self._run_own()  # so the disks are saved and free by the time that the page is answered
        self.tell(answer)

    def step(self) -> float | None:
        """Work for a moment. Gives the seconds until there is more to do, or None if there will be none."""
        rests = [self._run_own(), self._show_panel() if self.panel.is_watched else None]
        return min((rest for rest in rests if rest is not None), default=None)

    def _run_own(self) -> float | None:
        """Once it has no line, the CTSS is let go, so that another tab may have its disks."""
        rest = self._own.step() if self._own else None
        if self._own and rest is None:
            self._own = None
            self.tell({"disks": "free"})
        return rest

    def _show_panel(self) -> float:
        if (now := time.monotonic()) >= self._next_frame:
            self._next_frame = now + FRAME
            shared, users = self._own.reading() if self._own else (Reading(), 0)
            self.tell(self.panel.read(shared, users, len(self.dialogues) + bool(self._own)))
        return self._next_frame - now

    # As a Room

    def facilities(self) -> Facilities:
        is_open = bool(self._edition) and not self._is_kiosk
        return {
            "lines": is_open,
            "workshop": is_open,
            "kiosk": self._is_kiosk,
            "transcripts": None,
            "authentic": self._authentic,
        }

    def tell(self, event: Mapping[str, object]) -> None:
        self._post(json.dumps(event))

    def show_panel(self, on: bool) -> None:
        self.panel.is_watched = on

    def seat(self) -> "nullcontext[None]":
        return nullcontext()

    def transcript(self, name: str | None) -> None:
        return None

    def dial(self) -> LineSession:
        return self.own_files().dial()

    def line(self, token: str) -> None:
        """A line goes with its worker."""

    def own_files(self) -> "OwnCtss":
        if not self._edition or self._is_kiosk:
            raise NotInstalledError("This site offers ELIZA alone, and no CTSS to log in to.")
        if not self._own:
            if self._offered is None:
                raise _DisksWanted
            from .own_ctss import OwnCtss  # most visitors only talk

            disks = opened(self._offered) if self._offered else self._edition.disks.fork()
            self._own = OwnCtss(disks, self._authentic, self._save)
        return self._own
