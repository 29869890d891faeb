"""The result of matching, as programs and notebooks get it."""

import os
from collections.abc import Iterable
from typing import Any

from emu7094 import decode_text

from .._eliza.dialogues import Dialogues
from .._eliza.selection import ScriptChoice, read_choice
from .._errors import FileError
from .._paths import read_at_most, user_path
from . import report
from .ranking import Data, rank
from .transcript import MOST_BYTES, read_transcript


class Match:
    """Get one from `System.match`."""

    def __init__(self, ranking: Data) -> None:
        self._ranking = ranking

    @property
    def candidates(self) -> list[Data]:
        """Best first."""
        return list(self._ranking["candidates"])

    @property
    def verdict(self) -> str:
        return str(self._ranking["verdict"])

    def to_json(self) -> Data:
        return self._ranking

    def to_html(self) -> str:
        return report.as_html(self._ranking)

    def to_svg(self) -> str:
        return report.as_svg(self._ranking)

    _repr_svg_ = to_svg

    def __str__(self) -> str:
        return report.as_text(self._ranking)

    def __repr__(self) -> str:
        return f"<Match: {self.verdict}>"


def match(
    dialogues: Dialogues[Any],
    data: bytes | str,
    name: str,
    scripts: Iterable[ScriptChoice] = (),
    accounts: Iterable[str] = (),
) -> Match:
    if len(data) > MOST_BYTES:
        raise FileError(f"{name} is over {MOST_BYTES // 10**6} MB. Match a part of it.")
    text = data if isinstance(data, str) else decode_text(data)
    if "\0" in text:
        raise FileError(f"{name} is not plain text. Save it as text.")
    chosen = [script for script in map(read_choice, scripts) if script is not None]
    return Match(rank(dialogues, read_transcript(text, name), chosen, list(accounts)))


def read_file(path: str | os.PathLike[str]) -> bytes:
    return read_at_most(user_path(path), MOST_BYTES)
