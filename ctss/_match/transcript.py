"""Reads a conversation as it is found: printed, saved by us, or in a table."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from .._csv import unmarked
from .._digests import digest
from .._eliza.record import Record
from .._errors import FileError
from .._slices import in_slices

MOST_BYTES, MOST_TURNS = 4_000_000, 2000
_HOW_TO_MARK = "Put > before each line that the person typed."
_ELIZA = {"eliza", "doctor", "computer", "machine", "therapist", "program", "bot", "e", "d", "c"}
_PERSON = {"you", "user", "patient", "person", "human", "me", "client", "subject", "p", "u"}
_ASIDES = {"note", "fault"}  # of our page's paper
#: A table's headings for what was typed and the reply, or else for the speaker and the words.
_COLUMNS = (
    _PERSON | {"say", "input", "prompt", "typed"},
    _ELIZA | {"reply", "response", "answer", "output"},
    {"speaker", "who", "role", "name"},
    {"text", "words", "message", "line"},
)
_NAME = re.compile(r"([^\W\d][\w.' -]{0,19}?) ?(?::|>)(?:\s+|$|(?=[^\W\d]))(.*)")
_STARTS = re.compile(r"(r|resume) +(eliza|doctor)\b.{0,6}", re.IGNORECASE)
_LOADS = re.compile(r"W +\d+\.\d|EXECUTION\.?|WHICH SCRIPT DO YOU WISH TO PLAY|\d{1,3}|")
_ENDS = re.compile(r"QUIT,?|R \d*\.\d+\+\d*\.\d+|logout")
_ORNAMENT = re.compile(r"\[.*\]|#.*|[-=*_~ ]{3,}|```.*|W +\d+\.\d")


class Exchange(NamedTuple):
    #: Of the file, or the turn's number if the file has no lines to speak of.
    line: int
    say: str
    reply: str


@dataclass(frozen=True)
class Transcript:
    name: str
    digest: str
    exchanges: list[Exchange]
    #: Whether more than its small letters shows that the first line was typed to ELIZA.
    is_marked: bool


class _Line(NamedTuple):
    number: int
    text: str
    is_elizas: bool = False
    #: Whether it is known to begin a speech, and is not the rest of a wrapped one.
    begins: bool = False


def read_transcript(text: str, name: str) -> Transcript:
    """ELIZA's greeting, and anything else before the first line that was typed, is left out."""
    lines = [_Line(n, " ".join(line.split())) for n, line in enumerate(in_slices(text.splitlines()), 1)]
    exchanges = _saved(text, name) or _table(text, name) or _paired(_spoken(_conversation_in(lines), name))
    if not any(exchange.reply for exchange in exchanges):
        raise FileError(f"{name} has no line with ELIZA's reply after it. {_HOW_TO_MARK}")
    if len(exchanges) > MOST_TURNS:
        raise FileError(f"{name} has over {MOST_TURNS:,} turns. Match a part of it.")
    if not exchanges[-1].reply:
        exchanges.pop()
    is_marked = not any(exchanges[0].say.startswith(line.text) for line in lines[exchanges[0].line - 1 :][:1])
    known_as = digest(text.encode(errors="replace"))
    return Transcript(name, known_as, exchanges, is_marked)


def _saved(text: str, name: str) -> list[Exchange]:
    """A saved conversation, or the lines that `ctss eliza --json` prints."""
    if not re.match(r'\s*\{\s*"', text):
        return []
    try:
        first, end = json.JSONDecoder().raw_decode(text := text.strip())
        rest = [json.loads(line) for line in text[end:].splitlines() if line.strip()]
    except (ValueError, RecursionError):
        raise FileError(f"{name} starts as JSON, but is damaged or cut short.") from None
    turns = [first] * ("say" in first) + rest if rest or "say" in first else first.get("turns")
    record = Record.from_json(
        {"format": first.get("format", 1), "version": 0, "script": 0, "turns": turns}, name
    )
    return [
        Exchange(n, " ".join(turn.typed or []) if turn.spelled else turn.say, turn.reply)
        for n, turn in enumerate(record.turns, 1)
        if turn.typed != []
    ]


def _table(text: str, name: str) -> list[Exchange]:
    """With a column for each speaker, or one for the speaker and one for the words."""
    for delimiter in ",;\t":
        rows = _rows(text, delimiter)
        with suppress(csv.Error):
            for _, row in islice(rows, 5):  # a title may come before the heading
                heading = [cell.lower() for cell in row]
                body = ((n, dict(zip(heading, cells, strict=False))) for n, cells in rows)
                say, reply, who, words = (
                    next((c for c in heading if c in names), None) for names in _COLUMNS
                )
                if say and reply:
                    return _in_columns(list(body), say, reply, name)
                if who and words:
                    named = [(_Line(n, c.get(words, "")), c.get(who, "").lower()) for n, c in body]
                    return _paired(_by_name(named, name))
    return []


def _rows(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
    for row in filter(any, in_slices(reader)):
        yield reader.line_num, [unmarked(cell).strip() for cell in row]


def _in_columns(rows: list[tuple[int, dict[str, str]]], say: str, reply: str, name: str) -> list[Exchange]:
    if len({cells.get("conversation") for _, cells in rows}) > 1:
        raise FileError(f"{name} holds several conversations. Give the rows or the JSON file of one.")
    if not any(cells.get(say) for _, cells in rows):
        raise FileError(f"{name} has nothing in its column {say!r}. Put there what was typed.")
    return [Exchange(n, c[say], c.get(reply, "")) for n, c in in_slices(rows) if c.get(say)]


def _conversation_in(lines: list[_Line]) -> list[_Line]:
    """Without CTSS's login and ready lines, an editor's brackets, or rules and headings."""
    start = next((n + 1 for n, line in enumerate(lines) if _STARTS.fullmatch(line.text)), 0)
    while start and start < len(lines) and _LOADS.fullmatch(lines[start].text):
        start += 1
    underlined = {line.number - 1 for line in lines[:6] if re.fullmatch("[-=]{3,}", line.text)}
    return [
        line
        for line in in_slices(lines[start:])
        if not (_ORNAMENT.fullmatch(line.text) or _ENDS.fullmatch(line.text) or line.number in underlined)
    ]


def _spoken(lines: list[_Line], name: str) -> Iterable[_Line]:
    if sum(line.text == "INPUT" for line in lines):
        return _by_prompt(lines)
    filled = [line for line in lines if line.text]
    found = [_NAME.fullmatch(line.text) for line in in_slices(filled)]
    counts = Counter(match[1].lower() for match in found if match)
    names = {
        who for who, count in counts.items() if who in _ELIZA | _PERSON or count > max(1, len(filled) / 8)
    }
    if any(line.text.startswith(">") for line in filled):
        return _by_mark(
            [(line._replace(text=line.text.lstrip("> ")), line.text[0] == ">") for line in in_slices(filled)]
        )
    if not names:
        return _by_case(lines, name)
    named = [
        (line._replace(text=match[2]), match[1].lower())
        if match and match[1].lower() in names | _ASIDES
        else (line, "")
        for line, match in in_slices(zip(filled, found, strict=True))
    ]
    if len(names) == 1:
        return _by_mark([(line, bool(who)) for line, who in named if who not in _ASIDES], names <= _ELIZA)
    return _by_name(named, name)


def _has_small_letters(lines: Iterable[_Line]) -> bool:
    return any(line.text != line.text.upper() for line in lines)


def _by_prompt(lines: Sequence[_Line]) -> Iterator[_Line]:
    """The 1965 program prints INPUT, and reads until an empty line. A copy may have lost its empty lines."""
    runs = [list(run) for _, run in groupby(lines, lambda line: line.text == "INPUT")]
    for run in runs[runs[0][0].text != "INPUT" :]:
        if run[0].text != "INPUT":
            filled = [line for line in run if line.text]
            gaps = (n for n in range(1, len(filled)) if filled[n].number > filled[n - 1].number + 1)
            small = [n + 1 for n, line in enumerate(filled) if _has_small_letters([line])]
            typed = next(gaps, small[-1] if small and small[-1] < len(filled) else 1)
            yield from (line._replace(is_elizas=n >= typed, begins=n == 0) for n, line in enumerate(filled))


def _by_mark(marked: Sequence[tuple[_Line, bool]], marks_eliza: bool = False) -> Iterator[_Line]:
    """One speaker's lines are marked. Where case tells the two apart, a line without may be a wrapped one."""
    with_mark, without = (
        [line for line, is_marked in marked if is_marked == wanted] for wanted in (True, False)
    )
    is_by_case = sum(_has_small_letters([line]) for line in without) < len(without) / 2
    marks_eliza |= not is_by_case and not _has_small_letters(with_mark)
    is_persons = False
    for line, is_marked in marked:
        was_persons = is_persons
        if marks_eliza:
            is_persons = not is_marked and (
                was_persons or _has_small_letters([line]) or not _has_small_letters(without)
            )
        else:
            is_persons = is_marked or (was_persons and is_by_case and _has_small_letters([line]))
        if is_persons or marks_eliza or not is_by_case or not _has_small_letters([line]):
            yield line._replace(is_elizas=not is_persons)


def _by_name(named: Sequence[tuple[_Line, str]], name: str) -> Iterator[_Line]:
    """A line with no name goes on from the one before."""
    names = {who for _, who in named} - _ASIDES - {""}
    if not names:
        raise FileError(f"{name} names no speaker. Say who speaks in each row.")
    in_capitals = {who for who in names if not _has_small_letters(line for line, by in named if by == who)}
    choices = (names & {"eliza"}, names & _ELIZA, names - _PERSON, in_capitals)
    if (eliza := next((choice for choice in choices if len(choice) == 1), None)) is None:
        number = next(line.number for line, who in named if who in names)
        raise FileError(
            f"{name}, line {number}: cannot tell which of {', '.join(sorted(names))} is ELIZA. Call it ELIZA."
        )
    speaker = ""
    for line, who in named:
        speaker = who or speaker
        if speaker in names:
            yield line._replace(is_elizas=speaker in eliza, begins=bool(who))


def _by_case(lines: Sequence[_Line], name: str) -> Iterator[_Line]:
    """ELIZA prints only capitals. Two paragraphs in a row from one speaker are a doubt, but at the start."""
    filled, spoken, has_reply = [line for line in lines if line.text], list[_Line](), False
    after_gap = {line.number for before, line in pairwise(lines) if not before.text}
    is_double_spaced = all(line.number in after_gap for line in filled[1:])
    for line in in_slices(filled):
        has_letters, last = line.text.lower() != line.text.upper(), spoken[-1] if spoken else None
        is_elizas = not _has_small_letters([line]) if has_letters else not (last is None or last.is_elizas)
        if last and last.is_elizas == is_elizas and line.number in after_gap:
            if not has_reply:
                spoken.clear()  # a title
            elif not is_double_spaced or len(last.text) < 40:
                raise FileError(f"{name}, line {line.number}: cannot tell who says this. {_HOW_TO_MARK}")
        has_reply |= bool(last and is_elizas and not last.is_elizas)
        spoken.append(line._replace(is_elizas=is_elizas))
    if len({line.is_elizas for line in spoken}) == 1 and len(filled) > 1:
        raise FileError(f"{name}, line {filled[1].number}: cannot tell who says this. {_HOW_TO_MARK}")
    yield from spoken


def _paired(spoken: Iterable[_Line]) -> list[Exchange]:
    turns: list[tuple[int, list[str], list[str]]] = []
    for line in in_slices(spoken):
        if not line.is_elizas and (line.begins or not turns or turns[-1][2]):
            turns.append((line.number, [], []))
        if turns:
            (turns[-1][2] if line.is_elizas else turns[-1][1]).append(line.text)
    joined = (Exchange(n, " ".join(said).strip(), " ".join(reply)) for n, said, reply in in_slices(turns))
    return [exchange for exchange in joined if exchange.say]
