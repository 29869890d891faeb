"""Writes the host's text as a CTSS file, in the form that its name, or the file that it replaces, calls for.

A line that is as it was keeps its very words, with any tabs, nulls and blanks that the text does not show.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import get_args

from .._errors import FileError
from . import codes, sources, text
from .names import FileName
from .text import Form

LISTING = "BCD"  # the compilers write it line-marked, and wider than a card
LONGEST_TYPED = 359  # characters in a line; TYPSET loses any more
_MAILBOX, _FIB_OUTPUT = FileName("MAIL", "BOX"), FileName("$$$FIB", "OUTPUT")
_BY_SECOND_NAME: dict[str, Form] = {LISTING: "lines", "ASCII": "ascii"}


def from_text(content: str, name: FileName, source: str, form: Form | None, old: Sequence[int]) -> list[int]:
    content = "".join(line + "\n" for line in text.split_lines(content, source))
    if old and not form and text.to_text(old, name.name2) == content:
        return list(old)
    if text.HEADER.match(content):
        return _archive(content, source, form, old)
    before = [] if form else text.pieces(old, name.name2) or []
    forms = {piece.form for piece in before}
    if not form and (name == _MAILBOX or len(forms) > 1):
        return _mixed(content, source, before)
    if not form and (name.name2 == text.MEMO or name == _FIB_OUTPUT):
        form = "typset"
    form = form or (forms.pop() if forms else _BY_SECOND_NAME.get(name.name2, "cards"))
    if form == "ascii":
        _typed_lines(content, source, None)
        return codes.to_ascii(content)
    same = {piece.text[:-1]: piece.words for piece in before if piece.form == form}
    if form == "typset":
        lines = _typed_lines(content, source, LONGEST_TYPED)
        return [word for line in lines for word in same.get(line) or _marked_line(line, form, name.name2)]
    return _in_capitals(content, name.name2, source, form, same)


def _in_capitals(
    content: str, name2: str, source: str, form: Form, same: dict[str, Sequence[int]]
) -> list[int]:
    try:
        lines = sources.lay_out(text.host_lines(content, name2, source), name2, source)
    except FileError as error:
        if "no BCD code" in str(error) and name2 not in sources.LANGUAGES:
            raise FileError(f"{error}  For a document in both cases, add --typset or --ascii.") from None
        raise
    if form == "cards":
        for number, line in enumerate(lines, 1):
            if len(line) > (room := text.CARD_COLUMNS):
                raise FileError(f"{source}, line {number}, column {room + 1}: {sources.too_long(line, room)}")
        return text.to_cards(lines)
    old_lines = text.host_lines("".join(line.replace("\n", "\0") + "\n" for line in same), name2)
    same = dict(zip(old_lines, same.values(), strict=True))
    return [word for line in lines for word in same.get(line) or _marked_line(line, form, name2)]


def _typed_lines(content: str, source: str, longest: int | None) -> list[str]:
    lines = content.split("\n")[:-1]
    for number, line in enumerate(lines, 1):
        if foreign := set(line) - codes.TYPEWRITER_CHARACTERS:
            column = min(map(line.index, foreign))
            raise FileError(
                f"{source}, line {number}, column {column + 1}: CTSS's typewriters have no {line[column]!r}. "
                "Use plain ASCII."
            )
        if longest and len(line) > longest:
            raise FileError(
                f"{source}, line {number} has {len(line)} characters, and TYPSET takes {longest}. Split it."
            )
    return lines


def _marked_line(line: str, form: Form, name2: str) -> list[int]:
    """A word of nulls is added to a line that could otherwise be read in the other code."""
    if form == "lines":
        words, nulls = codes.to_six_bit(line or " "), codes.SIX_BIT_NULLS
    else:
        words, nulls = codes.to_twelve_bit(line or " "), codes.TWELVE_BIT_NULLS
    is_clear = text.evident_form(words) == form or (form, name2) == ("typset", text.MEMO)
    return text.marked(words if is_clear else words + nulls)


def _mixed(content: str, source: str, before: list[text.Piece]) -> list[int]:
    """As in a mailbox. A new line has six-bit characters if they will do."""
    same = {piece.text[:-1]: piece for piece in before if text.evident_form(piece.words[1:])}
    words: list[int] = []
    for line in _typed_lines(content, source, LONGEST_TYPED):
        fits = codes.CARD_CHARACTERS.issuperset(line) and not set(line) & set("?!")
        words += same[line].words if line in same else _marked_line(line, "lines" if fits else "typset", "")
    return words


def _archive(content: str, source: str, form: Form | None, old: Sequence[int]) -> list[int]:
    before = {header.group(1, 2): member for header, member in text.archived(old) or []}
    headers, words = list(text.HEADER.finditer(content)), []
    ends = [*(header.start() for header in headers[1:]), len(content)]
    for header, end in zip(headers, ends, strict=True):
        name, body = FileName(header[1].strip(), header[2].strip()), content[header.end() : end]
        where, was = f"{name} in {source}", before.get(header.group(1, 2), ())
        chosen = form or (None if was else _member_form(body, name, int(header[4])))
        member = from_text(body, name, where, chosen, was)
        words += text.archive_header(header, len(member)) + member
    return words


def _member_form(body: str, name: FileName, length: int) -> Form | None:
    """The length in its header shows a member's form, unless the member has been changed."""
    for form in get_args(Form):
        with suppress(FileError):
            words = from_text(body, name, str(name), form, ())
            if len(words) == length and text.to_text(words, name.name2) == body:
                return form  # type: ignore[no-any-return]
    return None
