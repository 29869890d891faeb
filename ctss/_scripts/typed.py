"""Lines as people type them today, made safe for CTSS and ELIZA.

To CTSS, ? and @ wipe the line, and " and # rub out a character. To ELIZA, brackets make lists, and a
leading + or * starts a lesson, and a number damages its lists. What is left is letters, periods, commas,
and digits, apostrophes and hyphens inside words.
"""

import re
import textwrap

from .._letters import LONGEST_WORD, plain, show
from .numerals import spell_numbers

MAX_CHARACTERS = 400
#: The original splits a sentence into an array of 100, where each punctuation mark takes a place.
MAX_WORDS = 90

_LOOKED_AT = 50 * MAX_CHARACTERS
_LONGEST_NOTICE = 80
_SMILEY = re.compile(r"(?<!\d)[:;=]['-]?[()]+(?!\w)|(?<!\S)(?:[:;]-?[DPpOo/|]|<3+)(?!\w)")
_UNPRINTABLE = re.compile(r"[^A-Za-z0-9 .,?!'-]")
_UNTEACHABLE = re.compile(r"[^A-Za-z0-9 .,'()=*/+-]")
_HARMLESS = '"()[]{}*_/'  # a sentence means the same without these
_WORD = re.compile(r"[A-Za-z0-9']+|\S")
_LONG_WORD = re.compile(rf"([A-Za-z0-9'-]{{{LONGEST_WORD}}})[A-Za-z0-9'-]+")


def clean(
    typed: str, teaching: bool = False, *, digits: bool = False, marks: bool = False
) -> tuple[str, str | None]:
    """Return the text to type, which may be empty, and a notice if something that matters was changed.

    With `digits`, numbers are not put into words. With `teaching` they are not either, and the marks that
    the 1965 teaching mode needs are kept: ( ) = * / +
    With `marks`, ? and ! are kept, for a script that spells them in its own way before they are typed.
    """
    notices = []
    text = plain(typed[:_LOOKED_AT])
    if not teaching:
        text = _SMILEY.sub(" ", text)
    if not (teaching or digits):
        text, spelled = spell_numbers(text)
        if spelled:
            notices.append(_spelling_notice(spelled))
    text = _repunctuate(re.sub(r"[.?!]+", _one_mark if marks and not teaching else ".", text))

    foreign = _UNTEACHABLE if teaching else _UNPRINTABLE
    if lost := [character for character in foreign.findall(text) if character not in _HARMLESS]:
        notices.append(f"Left out what ELIZA cannot read: {show(lost)}")
    text = foreign.sub(" ", text)

    if teaching:
        text, surplus = _drop_surplus_brackets(text)
        if surplus:
            notices.append("Left out a ) that closes nothing.")
    text, shortened = _LONG_WORD.subn(r"\1", text)
    if shortened:
        notices.append(f"Cut a long word to {LONGEST_WORD} characters.")

    whole = " ".join(text.split()) if teaching else _tidy(text)
    text = _shorten(whole)
    if text != whole or len(typed) > _LOOKED_AT:
        notices.append(f"Cut the line short: ELIZA takes {MAX_WORDS} words or {MAX_CHARACTERS} characters.")
    if not text and typed.strip() and not notices:
        notices.append("There are no words in that for ELIZA to read.")
    return text, " ".join(notices) or None


def fold(text: str, width: int) -> list[str]:
    """Break text at blanks into lines of at most `width`; only a word longer than that is split."""
    text = " ".join(text.split())
    return [text] if 0 < len(text) <= width else textwrap.wrap(text, width, break_on_hyphens=False)


def _spelling_notice(spelled: dict[str, str]) -> str:
    changes = ", ".join(f"{number} as {words}" for number, words in spelled.items())
    what = changes if len(changes) <= _LONGEST_NOTICE else "the numbers in words"
    return f"Typed {what}, since digits upset the 1965 program."


def _repunctuate(text: str) -> str:
    """Turn every pause within a sentence into a comma."""
    text = re.sub(r"(?<=\d):(?=\d)", " ", text)
    text = re.sub(r"[:;]|--+|(?<= )-(?= )", ", ", text)
    return text.replace("&", " and ")


def _tidy(text: str) -> str:
    """Drop quotation marks and loose hyphens, and close the gaps that dropped things left."""
    text = re.sub(r"(?<![A-Za-z0-9])['-]+|['-]+(?![A-Za-z0-9])", " ", text)
    text = re.sub(r" ?[.,?!](?: ?[.,?!])*", _one_mark, " ".join(text.split()))
    return re.sub(r"(?<=[.,?!])(?=[A-Za-z])", " ", text).strip(" ,")


def _one_mark(marks: re.Match[str]) -> str:
    return next(mark for mark in "?!.," if mark in marks[0])


def _drop_surplus_brackets(text: str) -> tuple[str, bool]:
    """An unmatched ) would end the input early, and the empty line after it would end ELIZA."""
    kept, depth = [], 0
    for character in text:
        if character == ")" and depth == 0:
            character = " "
        depth += (character == "(") - (character == ")")
        kept.append(character)
    balanced = "".join(kept)
    return balanced, balanced != text


def _shorten(text: str) -> str:
    for count, word in enumerate(_WORD.finditer(text), start=1):
        if count > MAX_WORDS or word.end() > MAX_CHARACTERS:
            return text[: word.start()].rstrip(" ,-")
    return text
