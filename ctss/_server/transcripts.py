"""Keeps visitors' conversations, if the server was asked to: a JSON file for each, and one table of all."""

import re
import secrets
import threading
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from .._eliza.conversation import Conversation
from .._eliza.record import CSV_COLUMNS, Record, csv_row, to_csv
from .._errors import Error, FileError
from . import log

NOTICE = "This server keeps a transcript of each conversation with ELIZA, which whoever runs it can read."
NOTICE_FOR_A_LINE = "This server keeps transcripts of its ELIZA page, but not of lines to CTSS such as this."
TABLE = "turns.csv"
_NAME = re.compile(r"eliza-\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{16}")


class Transcripts:
    """For any thread. Several servers may share the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._lock = folder, threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.append("")
        except OSError as error:
            raise FileError(
                f"Cannot keep transcripts in {folder}: {error.strerror}. Choose another."
            ) from None

    def append(self, rows: str) -> None:
        with (
            self._lock,
            (self.folder / TABLE).open("a", encoding="utf-8", errors="replace", newline="") as file,
        ):
            heading = "" if file.tell() else "\ufeff" + csv_row("conversation", "time", *CSV_COLUMNS)
            file.write(heading + rows)


class Transcript:
    """Of one conversation. If turns are taken back it goes on in a new file, so none is lost."""

    def __init__(self, transcripts: Transcripts, name: str | None = None) -> None:
        """With `name`, it carries on a file that this or another server began."""
        self._transcripts = transcripts
        self.name = name if name and _NAME.fullmatch(name) else _new_name()
        self._kept: list[str] | None = None

    @property
    def _path(self) -> Path:
        return self._transcripts.folder / f"{self.name}.json"

    def keep(self, conversation: Conversation) -> None:
        """After each new turn. A full disk is logged, and does not end the conversation."""
        turns = conversation.turns
        if self._kept is None:
            self._kept = []
            with suppress(Error):
                self._kept = [turn.say for turn in Record.read(self._path).turns]
        if [turn.say for turn in turns[: len(self._kept)]] != self._kept:
            self.name, self._kept = _new_name(), []
        start = csv_row(self.name).rstrip() + f",{datetime.now():%Y-%m-%d %H:%M:%S},"
        rows = [start + to_csv(n + 1, turns[n]) for n in range(len(self._kept), len(turns))]
        try:
            conversation.save(self._path)
            self._transcripts.append("".join(rows))
        except (Error, OSError) as error:
            return log.fault(error, "keeping a transcript")
        self._kept = [turn.say for turn in turns]


def _new_name() -> str:
    """Nobody can guess another's, so nobody can add to it."""
    return f"eliza-{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(8)}"
