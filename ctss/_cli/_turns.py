"""How `ctss eliza` prints a conversation: as text, as JSON or as a table."""

import json
import sys
from abc import ABC, abstractmethod

import click

from .._csv import csv_heading
from .._eliza.explain.card import reasons
from .._eliza.record import CSV_COLUMNS, Turn, to_csv, to_json
from .._home.conversation import Conversation
from .._notices import warn


class TurnPrinter(ABC):
    def __init__(self, why: bool) -> None:
        self._why = why

    @abstractmethod
    def begin(self, doctor: Conversation) -> None:
        """Before the first new turn. A conversation that has been resumed has earlier ones."""

    @abstractmethod
    def show(self, number: int, turn: Turn) -> None: ...


class AsText(TurnPrinter):
    def begin(self, doctor: Conversation) -> None:
        click.echo(doctor.greeting, err=bool(doctor.turns))
        for turn in doctor.turns:
            click.echo(f"> {turn.say}\n{turn.reply}", err=True)

    def show(self, number: int, turn: Turn) -> None:
        if turn.reply:
            click.echo(turn.reply)
        if self._why and turn.reply:
            for name, value in reasons(turn.why, turn.instructions, turn.seconds):
                click.echo(f"    {name:9} {value}")
        if turn.notice:
            warn(f"[{turn.notice}]")


class AsJson(TurnPrinter):
    def begin(self, doctor: Conversation) -> None:
        names = "greeting", "version", "script", "system"
        account = {"account": doctor.account} if doctor.account else {}
        click.echo(json.dumps({name: getattr(doctor, name) for name in names} | account))

    def show(self, number: int, turn: Turn) -> None:
        fields = {name: value for name, value in to_json(turn).items() if name != "why"}
        click.echo(json.dumps(fields | ({"why": turn.why} if self._why else {})))


def table(doctor: Conversation) -> str:
    """The greeting is turn 0."""
    turns = enumerate([Turn("", doctor.greeting), *doctor.turns])
    return csv_heading(*CSV_COLUMNS) + "".join(to_csv(number, turn) for number, turn in turns)


class AsCsv(TurnPrinter):
    """In UTF-8, with the mark that tells Excel so."""

    def begin(self, doctor: Conversation) -> None:
        mark = "" if sys.stdout.isatty() else "\ufeff"
        click.echo((mark + table(doctor)).encode(errors="replace"), nl=False)

    def show(self, number: int, turn: Turn) -> None:
        click.echo(to_csv(number, turn).encode(errors="replace"), nl=False)
