"""Tables for spreadsheets, in which text stays text.

What a spreadsheet takes for a formula, a number, a date or a truth value depends on its maker and language.
So every text gets the apostrophe that marks it as text, unless it is of a form that can be nothing else.
"""

import re

_MARK = "'"
_PHRASE = re.compile(r"[^\W\d_]+[ ,.!?'-]\D*")  # not one bare word, which may mean "true" in some language
_ENGLISH_VALUES = ("true", "false", "inf", "infinity", "nan")


class Word(str):
    """A heading, keyword or account: one word that was not typed freely, and that is read as it stands."""


def _cell(value: object) -> str:
    if value is None or value == "":
        return ""
    if not isinstance(value, str):
        return str(value)
    if isinstance(value, Word) and value.isalpha() and value.lower() not in _ENGLISH_VALUES:
        return value
    text = value if _PHRASE.fullmatch(value) and value == value.strip() else _MARK + value
    # Always in quotes: Gnumeric takes whatever punctuation follows a closing quote for the separator.
    return '"' + text.replace('"', '""') + '"'


def csv_row(*cells: object) -> str:
    return ",".join(map(_cell, cells)) + "\r\n"


def csv_heading(*names: str) -> str:
    return csv_row(*map(Word, names))


def unmarked(cell: str) -> str:
    """The text of a cell that `csv_row` wrote."""
    return cell.removeprefix(_MARK)
