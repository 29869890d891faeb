"""Keeps visitors' conversations, if the server was asked to: a JSON file for each, and one table of all."""

import csv
import io
import json
import os
import re
import secrets
import threading
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from .._csv import csv_heading, csv_row
from .._digests import digest
from .._eliza.record import CSV_COLUMNS, Record, to_csv, to_json
from .._errors import Error, FileError
from .._saving import PRIVATE, drafted
from . import log

NOTICE = "This server keeps a transcript of each conversation with ELIZA, which whoever runs it can read."
NOTICE_FOR_A_LINE = "This server keeps transcripts of its ELIZA page, but not of lines to CTSS such as this."
TABLE = "turns.csv"
_COLUMNS = ("conversation", "time", *CSV_COLUMNS, "version", "script", "parent")
_HEADING = ("\ufeff" + csv_heading(*_COLUMNS)).encode()
_NAME = re.compile(r"eliza-\d{4}-\d\d-\d\d-\d{6}-[0-9a-f]{16}")
_END = b"\n]}\n"  # of a conversation's file; each turn is written over it
_private = partial(os.open, mode=PRIVATE)


class Transcripts:
    """For any thread. Several servers may share the folder."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.lock = folder, threading.Lock()
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.append("")
            _upgrade(folder)
        except OSError as error:
            raise FileError(
                f"Cannot keep transcripts in {folder}: {error.strerror}. Choose another."
            ) from None

    def append(self, row: str) -> None:
        with open(self.folder / TABLE, "ab", opener=_private) as file:
            file.write((b"" if file.tell() else _HEADING) + row.encode(errors="replace"))


def _upgrade(folder: Path) -> None:
    """The first transcripts could be read by anyone, and their table lacked the last three columns."""
    with (folder / TABLE).open("rb") as file:
        if file.readline().strip().removeprefix(b"\xef\xbb\xbf") != ",".join(_COLUMNS[:-3]).encode():
            return
    with drafted(folder / TABLE, PRIVATE) as draft:
        text = (folder / TABLE).read_bytes().decode("utf-8-sig", "surrogateescape")
        _, *rows = csv.reader(io.StringIO(text, newline=""))
        csv.writer(table := io.StringIO()).writerows(row + [""] * (len(_COLUMNS) - len(row)) for row in rows)
        draft.write_bytes(_HEADING + table.getvalue().encode(errors="surrogateescape"))
    for path in folder.glob("eliza-*.json"):
        with suppress(PermissionError):
            path.chmod(PRIVATE)


class Transcript:
    """Of one conversation. If turns are taken back it goes on in a new file, whose parent is the old one."""

    def __init__(self, transcripts: Transcripts, name: str | None = None) -> None:
        """With `name`, it carries on a file that this or another server began."""
        self._transcripts, self._parent = transcripts, ""
        self.name = name if name and _NAME.fullmatch(name) else _new_name()
        self._left: tuple[int, int] | None = None  # the file's turns and bytes, after our last write

    @property
    def _path(self) -> Path:
        return self._transcripts.folder / f"{self.name}.json"

    def keep(self, record: Record, line: str | None = None) -> None:
        """Log the record's last turn, which has just been typed. A full disk is only logged.

        `line` is the page's name for it. A line that is sent again, its answer being lost, is logged once.
        """
        number, turn, now = len(record.turns), record.turns[-1], f"{datetime.now():%Y-%m-%d %H:%M:%S}"
        last_turn = json.dumps(to_json(turn) | ({"line": line} if line else {}))
        with self._transcripts.lock:
            try:
                if self._path.exists() and self._left == (number - 1, self._path.stat().st_size):
                    self._extend(b",\n" + last_turn.encode() + _END)
                elif self._find_file(record, line):
                    return
                else:
                    self._write_whole(record, last_turn)
                self._left = number, self._path.stat().st_size
                cells = self.name, now, to_csv(number, turn).removesuffix("\r\n")
                version = f"{record.version} changed" if record.change else record.version
                last = csv_row(version, record.script).removesuffix("\r\n"), self._parent
                self._transcripts.append(",".join([*cells, *last]) + "\r\n")
            except (Error, OSError) as error:
                log.fault(error, "keeping a transcript")

    def _extend(self, ending: bytes) -> None:
        with self._path.open("r+b", buffering=0) as file:
            start = file.seek(-len(_END), os.SEEK_END)
            try:
                if file.write(ending) != len(ending):
                    raise FileError("The disk is full.")
            except (Error, OSError):
                file.seek(start)
                file.write(_END)
                file.truncate()
                raise

    def _find_file(self, record: Record, line: str | None) -> bool:
        """Go to the file that the last turn belongs in, and its parent. True if it has the turn already."""
        while self._path.exists():
            with suppress(Error, ValueError):
                kept = Record.from_json(saved := json.loads(self._path.read_bytes()), self.name)
                is_logged = _course(kept) == _course(record) and saved["turns"][-1].get("line", "") == line
                if is_logged or _course(kept) == _course(replace(record, turns=record.turns[:-1])):
                    self._parent = saved.get("parent", "")
                    return bool(is_logged)
            self._parent, self.name = self.name, _child_name(self.name, line) if line else _new_name()
        return False

    def _write_whole(self, record: Record, last_turn: str) -> None:
        heading = replace(record, turns=[]).to_json() | ({"parent": self._parent} if self._parent else {})
        del heading["turns"]
        turns = ",\n".join([*(json.dumps(to_json(turn)) for turn in record.turns[:-1]), last_turn])
        with drafted(self._path, PRIVATE) as draft:
            draft.write_bytes(f'{json.dumps(heading)[:-1]}, "turns": [\n{turns}'.encode() + _END)


def _course(record: Record) -> object:
    return record.version, record.change, record.script, [(turn.say, turn.reply) for turn in record.turns]


def _child_name(parent: str, line: str) -> str:
    """Any server finds it again, though the page may never have been told it."""
    return parent[:-16] + digest(json.dumps([parent, line]).encode())


def _new_name() -> str:
    """Nobody can guess another's, so nobody can add to it."""
    return f"eliza-{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(8)}"
