"""Translates one line of a rule file into the patterns and replies that do the same."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from .._letters import plain
from .cascade import Alternative, Substitution
from .model import Rule, Template, Term, Word
from .problems import Problem, warning
from .regex import Kind, NoEquivalent, Piece, Row, rows_of
from .text import sentence, words_of
from .written import WrittenRule, in_capitals

_MAX_LINE = 500
_RESERVED = ("NONE", "MEMORY")
_REPEATS = 2  # how many earlier places a greedy gap can skip, of the words that follow it
_LONGEST_ROW = 15  # pieces; a longer row is not worth its cells
_RULE = re.compile(
    r"m?/(?P<regex>(?:\\.|[^\\/])*)/(?P<flags>[a-z]*)(?P<tests>(?:\s*(?:&&|and)\s*\$\d\d?)*)"
    r"\s*=>\s*/(?P<reply>(?:\\.|[^\\/])*)/(?P<reply_flags>[a-z]*)\s*;?\s*(?:#.*)?"
)
_SUBSTITUTION = re.compile(
    r"(?:\$\w+\s*=~\s*)?s(?P<mark>[/|!#,:])(?P<regex>(?:\\.|(?!(?P=mark))[^\\])*)(?P=mark)"
    r"(?P<reply>(?:\\.|(?!(?P=mark))[^\\])*)(?P=mark)(?P<flags>[A-Za-z]*)\s*;?\s*(?:#.*)?"
)
_START = re.compile(r"m?/.*=>|(?:\$\w+\s*=~\s*)?s([/|!#,:]).*\1")
_CAPTURE = re.compile(r"(?<!\\)(?:\$(\d\d?)|\$\{(\d\d?)\}|\\([1-9]))")
_CODE = re.compile(r"(?<!\\)(?:[$@][\w{$]|\$[&`'])")


def is_rule(line: str) -> bool:
    """Whether it was meant as one."""
    return bool(_START.match(line[: _MAX_LINE * 2]))


def keywords(pattern: tuple[Term, ...]) -> list[str]:
    return [term for term in pattern if isinstance(term, str) and term not in _RESERVED]


def translate_line(text: str, line: int, problems: list[Problem]) -> Substitution:
    if len(text) > _MAX_LINE:
        raise NoEquivalent(f"The rule is over the limit of {_MAX_LINE} characters. Shorten or split it.")
    found = _RULE.fullmatch(text) or _SUBSTITUTION.fullmatch(text)
    if not found:
        forms = "s/regex/reply/ or /regex/ && $1 => /reply/"
        raise NoEquivalent(f"This is not a rule. Write {forms}, or start a comment with #.")
    rule, is_substitution = {"tests": "", "reply_flags": ""} | found.groupdict(), found.re is _SUBSTITUTION
    if flags := set(rule["flags"] + rule["reply_flags"]) - set("giI" if is_substitution else "i"):
        raise NoEquivalent(f"The flag {min(flags)} has no equivalent. Remove it.")
    reply = _reply(rule["reply"], line, problems, may_be_empty=is_substitution)
    tested = {int(number) for number in re.findall(r"\d+", rule["tests"])}
    captures = {word for word in reply if isinstance(word, int)}
    rows = [
        (_frame(row, tested), "".join(piece.marks for piece in row))
        for row in rows_of(rule["regex"], tested | captures)
        if all(any(group in piece.groups for piece in row) for group in tested)
    ]
    last_mark = "".join(re.findall(r"[.?!](?=\s*$)", rule["reply"]))
    is_catch_all = any(len(row) == 1 and row[0].kind is Kind.GAP and not marks for row, marks in rows)
    hands_on = (
        is_substitution and not is_catch_all and any(_rewrites(row, reply, last_mark) for row, _ in rows)
    )
    found_ways: dict[object, Alternative] = {}
    for row, marks in rows:
        for variant in _longest_first(_with_words_at_blanks(row) if hands_on else row):
            keeps_start = _BEFORE in variant[0].groups and len(variant) > 1
            way = Alternative(_rule(variant, reply, line), keeps_start, _AFTER in variant[-1].groups, marks)
            found_ways.setdefault((way.rule.pattern, marks), way)
    ways = list(found_ways.values())
    if captures and any(way.rule.pattern == (0,) and not way.tests_mood for way in ways):
        problems.append(warning(line, "With no keyword, ELIZA keeps only what follows the last . , or BUT."))
    repeats = "g" in rule["flags"] and all(way.keeps_start for way in ways)
    pattern = f"{'s' * is_substitution}/{in_capitals(rule['regex'])}/{rule['flags']} {rule['tests'].strip()}"
    written = WrittenRule(pattern.strip(), [in_capitals(rule["reply"])])
    return Substitution(line, ways, hands_on, repeats, last_mark, written)


def _rewrites(row: Row, reply: list[Word], last_mark: str) -> bool:
    """Whether an s/ rule changes some words of a line, rather than answering it.

    It does if it leaves an end alone, or puts both back, or puts the start back and swaps the rest word
    for word.
    """
    if _BEFORE in row[0].groups or _AFTER in row[-1].groups:
        return True
    words = reply[:-1] if reply[-1:] == ["."] else reply
    if not words or words[0] not in row[0].groups:
        return False
    replaced = [piece for piece in row if words[0] not in piece.groups]
    is_swap = len(replaced) == len(words) - 1 and all(piece.text for piece in replaced) and last_mark != "?"
    return is_swap or words[-1] in row[-1].groups


def _with_words_at_blanks(row: Row) -> Row:
    """To a rewrite, `(.*) my` is not the first word, which a later rule may be waiting for."""
    return tuple(replace(piece, may_be_empty=False) if piece.is_spaced else piece for piece in row)


def _reply(text: str, line: int, problems: list[Problem], may_be_empty: bool) -> list[Word]:
    """The words of a reply, with the numbers of the captures among them."""
    if code := _CODE.search(_CAPTURE.sub(" ", text)):
        raise NoEquivalent(f"{code[0]} starts Perl, which is never run. Use only $1, $2 and so on.")
    for capture in _CAPTURE.finditer(text):
        before, after = text[: capture.start()][-1:], text[capture.end() :][:1]
        if before.isalpha() or after.isalnum():
            raise NoEquivalent(f"ELIZA cannot join {capture[0]} to other letters. Put a blank between them.")
    words = []
    for place, piece in enumerate(_CAPTURE.split(text)):
        if place % 4 == 0:
            piece = re.sub(r"\\[nt]|\\(?=\W)|[()=*/]", lambda found: "" if found[0] == "\\" else " ", piece)
            words += words_of(piece, line, problems)
        elif piece:
            words.append(f"#{piece}")
    if number := next(filter(str.isdigit, words), None):
        raise NoEquivalent(f"A script reads {number} in a reply as a part of the sentence. Spell it out.")
    if not (sentence(words) or may_be_empty) or words[:1] in (["PRE"], ["NEWKEY"]):
        raise NoEquivalent("The reply is empty, or starts with PRE or NEWKEY, which are commands. Reword it.")
    return [int(word[1:]) if word[0] == "#" else word for word in sentence(words)]


_BEFORE, _AFTER = -1, -2  # capture numbers for the text around the match, which Perl leaves in place


def _frame(row: Row, tested: set[int]) -> Row:
    """Make a row span the whole sentence, and have each tested gap hold a word."""
    body = []
    for piece in row:
        alone = any(sum(group in other.groups for other in row) == 1 for group in piece.groups & tested)
        if piece.kind not in (Kind.START, Kind.END):
            body.append(replace(piece, may_be_empty=False) if alone else piece)
    kinds = [piece.kind for piece in row]
    if kinds[:1] not in ([Kind.START], [Kind.GAP]):
        body.insert(0, Piece(Kind.GAP, groups=frozenset({_BEFORE}), may_be_empty=True, greedy=False))
    if kinds[-1:] != [Kind.END] and not (kinds[-1:] == [Kind.GAP] and row[-1].greedy):
        body.append(Piece(Kind.GAP, groups=frozenset({_AFTER}), may_be_empty=True))
    if all(piece.kind is Kind.GAP for piece in body) and len(body) == 1:
        return (replace(body[0], may_be_empty=True),)
    if not keywords(tuple(piece.text for piece in body if piece.text)):
        raise NoEquivalent("ELIZA needs a keyword to find a rule by. Add a word, or use /.*/ for everything.")
    return tuple(body)


def _longest_first(row: Row) -> Iterator[Row]:
    """Perl's .+ takes all it can and ELIZA's 0 the least, so first try rows that skip repeated words."""
    runs = {}
    for place, piece in enumerate(row):
        end = next((n for n in range(place + 1, len(row)) if row[n].kind is Kind.GAP), None)
        if piece.kind is Kind.GAP and piece.greedy and end and any(p.text for p in row[place + 1 : end]):
            runs[place] = row[place + 1 : end]
    most = _REPEATS if len(runs) <= 2 else 1 if len(runs) <= 3 else 0  # keeps to nine rows
    for counts in product(range(most, -1, -1), repeat=len(runs)):
        repeats = dict(zip(runs, counts, strict=True))
        pieces = []
        for place, piece in enumerate(row):
            pieces.append(piece)
            if repeats.get(place):
                skipped = [replace(word, groups=piece.groups) for word in runs[place]]
                pieces += [*skipped, replace(piece, may_be_empty=True)] * repeats[place]
        if len(pieces) <= _LONGEST_ROW or not any(counts):
            yield tuple(pieces)


def _rule(row: Row, reply: list[Word], line: int) -> Rule:
    terms: list[tuple[Term, frozenset[int]]] = []
    for piece in row:
        if piece.kind is Kind.WORD or (piece.kind is Kind.GAP and not piece.may_be_empty):
            terms.append((1, piece.groups))
        if piece.kind is Kind.TEXT:
            terms.append((piece.text, piece.groups))
        if piece.kind is Kind.GAP:
            terms.append((0, piece.groups))
    words: list[Word] = []
    for word in (_BEFORE, *reply, _AFTER):
        if isinstance(word, str):
            words.append(word)
        else:
            words += [part for part, (_, groups) in enumerate(terms, start=1) if word in groups]
    if not words:
        raise NoEquivalent("The reply is empty. Put words in it.")
    return Rule(tuple(term for term, _ in terms), (Template(tuple(words), line),), line)


def case_clashes(substitutions: list[Substitution], lines: list[str]) -> Iterator[Problem]:
    """Perl tells YOUR from your, and a cascade may count on that."""
    written: dict[str, tuple[str, int]] = {}
    for each in substitutions:
        if rule := _SUBSTITUTION.fullmatch(plain(lines[each.line - 1]).strip()):
            for word in () if "i" in rule["flags"].lower() else _spellings(rule["regex"]):
                spelling, line = written.get(word.upper(), (word, 0))
                if spelling != word:
                    cause = f"A 7094 has only capitals, so {word} also matches the {spelling} of line {line}."
                    yield warning(each.line, f"{cause} If it must not, put this rule first.", 1966)
            if each.hands_on:
                written |= {word.upper(): (word, each.line) for word in _spellings(rule["reply"])}


def _spellings(text: str) -> list[str]:
    return re.findall(r"[A-Za-z']+", re.sub(r"\\.|\[[^]]*\]", " ", text))
