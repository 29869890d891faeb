"""Translates a textbook rule file, with lines of the form `/regex/ && $1 => /reply/`, into a script.

The textbook's Perl tries every rule in turn, while ELIZA goes by keywords. So all the rules are
kept in order under one entry, and a word from each rule is made a keyword that links to it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from ctss._eliza.letters import plain
from ctss._eliza.scripts.model import Dictionary, Entry, Link, Rule, Template, Term, Word
from ctss._eliza.scripts.problems import MAX_CELLS, MAX_TERMS, Problem, Refusal, error, warning
from ctss._eliza.scripts.regex import Kind, NoEquivalent, Piece, Row, rows_of
from ctss._eliza.scripts.text import sentence, words_of

FAREWELLS = ("BYE", "BYEBYE", "BYE-BYE")

# What the textbook's program prints of its own accord.
_GREETING = "I AM ELIZA , A PSYCHIATRIST . PLEASE SAY SOMETHING TO ME . SAY BYE TO FINISH ."
_FALLBACK = "PLEASE GO ON"
_FAREWELL = "THANKS . SEE YOU AGAIN SOON"

_MAX_LINE = 500
_MAX_REFUSALS = 20
_HUB = "RULES"
_RESERVED = ("NONE", "MEMORY")
_REPEATS = 2  # how many earlier places a greedy gap can skip, of the words that follow it
_LONGEST_ROW = MAX_TERMS // 2  # a gap takes up to two terms
_RULE = re.compile(
    r"m?/(?P<regex>(?:\\.|[^\\/])*)/(?P<flags>[a-z]*)(?P<tests>(?:\s*(?:&&|and)\s*\$\d\d?)*)"
    r"\s*=>\s*/(?P<reply>(?:\\.|[^\\/])*)/(?P<reply_flags>[a-z]*)\s*;?\s*(?:#.*)?"
)
_CAPTURE = re.compile(r"(?<!\\)(?:\$(\d\d?)|\$\{(\d\d?)\}|\\([1-9]))")
_CODE = re.compile(r"(?<!\\)(?:[$@][\w{$]|\$[&`'])")


def is_rule_file(lines: list[str]) -> bool:
    """Whether a rule comes before any list."""
    starts = (found[1] for line in lines if (found := re.match(r"\s*(\(|m?/)", plain(line))))
    return next(starts, "(") != "("


def translate(lines: list[str], problems: list[Problem]) -> Dictionary:
    rules: list[Rule] = []
    size = refusals = 0
    for number, line in enumerate((plain(line).strip() for line in lines), start=1):
        if not line or line[0] in "#;":
            continue
        try:
            added = _translate_line(line, number, problems)
        except NoEquivalent as reason:
            problems.append(error(number, str(reason)))
            refusals += 1
            if refusals == _MAX_REFUSALS:
                raise Refusal(number, "Gave up here. Mend the rules above, and check again.") from None
            continue
        rules += added
        size += sum(len(rule.pattern) + len(str(rule.answers[0]).split()) for rule in added)
        if size > MAX_CELLS:
            raise Refusal(number, f"The rules so far fill the limit of {MAX_CELLS} list cells. Remove some.")
    return _dictionary(rules, problems)


def _dictionary(rules: list[Rule], problems: list[Problem]) -> Dictionary:
    fallback = Rule((0,), (_saying(_FALLBACK),))
    for place, rule in enumerate(rules):
        if rule.pattern == (0,):
            if later := [other.line for other in rules[place:] if other.line != rule.line]:
                problems.append(warning(later[0], f"Line {rule.line} matches everything first. Put it last."))
            rules, fallback = rules[:place], rule
            break

    entries = {_HUB: Entry(_HUB, rules=(*rules, fallback))}
    for word in FAREWELLS:
        entries[word] = Entry(word, rules=(Rule((word, 0), (_saying(_FAREWELL),)),), link=Link(_HUB))
    for rule in rules:
        word = max(_keywords(rule.pattern), key=len)  # the longest is the likeliest to pick the right clause
        entries.setdefault(word, Entry(word, link=Link(_HUB), line=rule.line))
    return Dictionary(_saying(_GREETING), tuple(entries.values()), fallback)


def _saying(text: str) -> Template:
    return Template(tuple(text.split()))


def _keywords(pattern: tuple[Term, ...]) -> list[str]:
    return [term for term in pattern if isinstance(term, str) and term not in _RESERVED]


def _translate_line(text: str, line: int, problems: list[Problem]) -> list[Rule]:
    if len(text) > _MAX_LINE:
        raise NoEquivalent(f"The rule is over the limit of {_MAX_LINE} characters. Shorten or split it.")
    rule = _RULE.fullmatch(text)
    if not rule:
        raise NoEquivalent("This is not a rule. Write /regex/ && $1 => /reply/, or start a comment with #.")
    if flags := set(rule["flags"] + rule["reply_flags"]) - {"i"}:
        raise NoEquivalent(f"The flag {min(flags)} has no equivalent: only i has. Remove it.")
    reply = _reply(rule["reply"], line, problems)
    tested = {int(number) for number in re.findall(r"\d+", rule["tests"])}
    captures = {word for word in reply if isinstance(word, int)}
    rules = []
    for row in rows_of(rule["regex"], tested | captures):
        if all(any(group in piece.groups for piece in row) for group in tested):
            rules += [_rule(variant, reply, line) for variant in _longest_first(_frame(row, tested))]
    for translated in rules:
        if translated.pattern == (0,) and captures:
            problems.append(
                warning(line, "With no keyword, ELIZA keeps only what follows the last . , or BUT.")
            )
    return list({rule.pattern: rule for rule in reversed(rules)}.values())[::-1]


def _reply(text: str, line: int, problems: list[Problem]) -> list[Word]:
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
    if not sentence(words) or words[0] in ("PRE", "NEWKEY"):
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
    if not _keywords(tuple(piece.text for piece in body if piece.text)):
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
    return Rule(tuple(term for term, _ in terms), (Template(tuple(words), line),), line)


def specific_first(script: Dictionary) -> Dictionary:
    """Reorder the rules for the 1965 program, whose patterns may stop short of the sentence's end.

    There (0 LOVE YOU) also takes "love you madly", so a later rule that asks for more goes before it.
    """
    hub = script.by_word[_HUB]
    waiting, rules = list(hub.rules), []
    while waiting:
        rule = waiting.pop(0)
        if isinstance(rule.pattern[-1], str):
            longer = [later for later in waiting if _covers((*rule.pattern, 1, 0), later.pattern)]
            waiting = [later for later in waiting if later not in longer]
            rules += longer
        rules.append(rule)
    entries = (replace(hub, rules=tuple(rules)) if entry is hub else entry for entry in script.entries)
    return replace(script, entries=tuple(entries))


def _covers(general: tuple[Term, ...], specific: tuple[Term, ...]) -> bool:
    """Whether every sentence that the specific pattern matches, the general one matches too."""
    reached = {0}
    for term in general:
        if term == 0:
            reached = set(range(min(reached), len(specific) + 1))
        else:
            fits = (n for n in reached if n < len(specific) and specific[n] != 0)
            reached = {n + 1 for n in fits if term in (1, specific[n])}
        if not reached:
            return False
    return len(specific) in reached
