"""Reads the lines of a key:/decomp:/reasmb: file.

What the file's own program passes over is a warning. What it obeys and ELIZA cannot is an error.
"""

import re
from dataclasses import dataclass, field, replace

from ..._letters import plain
from ..._slices import in_slices
from ..model import Link, OneOf, Template, Term, Word
from ..problems import (
    MAX_CELLS,
    MAX_NUMBER,
    MAX_TERMS,
    Problem,
    Refusal,
    carry_on_after,
    has_errors,
    warning,
)
from ..text import sentence, words_of
from ..translation import Words
from .dialects import Dialect, Line

FALLBACK_KEY = "XNONE"
#: The 1966 translation puts three terms of its own before each pattern.
MOST_TERMS = MAX_TERMS - 3

_LABELS = ("initial", "final", "quit", "pre", "post", "synon", "key", "decomp", "reasmb", "reasm_for_memory")
LABELLED = re.compile(rf"({'|'.join(_LABELS)})\s*:\s*(.*)", re.IGNORECASE)
_RESERVED = re.compile(r"[()=*/+]")  # a script's own marks, and the + of the translation's words


@dataclass
class Decomposition:
    pattern: tuple[Term, ...]
    line: int
    #: For each * and @, which of the pattern's terms it became. Those are numbered from 1.
    captures: list[list[int]]
    is_memory: bool = False  # its reply is put by, and the next decomposition is tried
    answers: list[Template | Link] = field(default_factory=list)


@dataclass
class Key:
    word: str
    rank: int
    line: int
    phrase: Words = ()  # the words to be typed, which `word` joins with hyphens
    decompositions: list[Decomposition] = field(default_factory=list)


@dataclass
class File:
    dialect: Dialect
    initial: Template = field(default=Template(("HELLO", ".")))
    final: Template = field(default=Template(("GOODBYE", ".")))
    quits: list[Words] = field(default_factory=list)
    pre: dict[str, Words] = field(default_factory=dict)
    post: dict[str, Words] = field(default_factory=dict)
    keys: dict[str, Key] = field(default_factory=dict)

    def after_pre(self, words: Words) -> Words:
        return tuple(new for word in words for new in self.pre.get(word, (word,)))


def labelled_lines(lines: list[str], problems: list[Problem]) -> list[Line]:
    entries = []
    for number, line in enumerate((plain(line).strip() for line in in_slices(lines)), start=1):
        if found := LABELLED.match(line):
            entries.append((number, found[1].lower(), found[2]))
        elif line and not line.startswith(("#", ";", "//")):
            cure = "Start it with key:, decomp:, reasmb: or the like, or with # if it is a comment."
            problems.append(warning(number, f"This line is ignored. {cure}"))
    return entries


def read(entries: list[Line], dialect: Dialect, problems: list[Problem]) -> File | None:
    """What the lines say, or None if they have errors."""
    reader = _Reader(File(dialect), problems)
    # Substitutions and synonyms hold throughout, wherever they stand.
    in_turn = sorted(entries, key=lambda entry: entry[1] not in ("pre", "post", "synon"))
    for number, label, text in in_slices(in_turn):
        try:
            reader.take(number, label, text)
        except Refusal as refusal:
            carry_on_after(refusal.problem, problems)
        if reader.least_cells > MAX_CELLS:
            raise Refusal(number, f"The script is far over the limit of {MAX_CELLS} list cells. Shorten it.")
    if has_errors(problems):
        return None
    reader.finish()
    return reader.file


def name_and_rank(key: str) -> tuple[str, int | None]:
    name, _, last = (whole := " ".join(key.split())).rpartition(" ")
    return (name, int(last)) if name and re.fullmatch("-?[0-9]{1,9}", last) else (whole, None)


class _Reader:
    def __init__(self, file: File, problems: list[Problem]) -> None:
        self.file, self._problems, self._line = file, problems, 0
        self.least_cells = 0  # an underestimate, by which to give up early on a huge file
        self._synonyms: dict[str, Words] = {}
        self._key: Key | None = None
        self._decomposition: Decomposition | None = None
        self._memory: Decomposition | None = None

    def take(self, line: int, label: str, text: str) -> None:
        self._line = line
        if label not in ("initial", "final", "synon"):
            self.least_cells += len(text.split()) + (2 if label.startswith(("reasm", "key")) else 8)
        match label:
            case "initial" | "final":
                if not getattr(self.file, label).line:
                    setattr(self.file, label, self._saying(text, is_greeting=label == "initial"))
            case "quit":
                if phrase := self.file.after_pre(self._names(text)):
                    self.file.quits.append(phrase)
            case "pre" | "post":
                self._substitution(getattr(self.file, label), text)
            case "synon":
                words = tuple(dict.fromkeys(self._names(text)))
                self._synonyms |= {word: words for word in words if word not in self._synonyms}
                self._synonyms.update(dict.fromkeys(words[:1], words))
            case "key":
                self._start_key(text)
            case "decomp":
                self._start_decomposition(text)
            case _:
                self._answer(text, for_memory=label != "reasmb")

    def _warn(self, message: str) -> None:
        self._problems.append(warning(self._line, message))

    def _words(self, text: str) -> list[str]:
        return words_of(_RESERVED.sub(" ", text), self._line, self._problems)

    def _names(self, text: str) -> Words:
        words = tuple(word for word in self._words(text) if word[0] not in ".,?!")
        return tuple(map(self._no_number, words))

    def _no_number(self, word: str) -> str:
        if word.isdigit():
            raise Refusal(self._line, f"ELIZA reads {word} as a count or a part of a sentence. Spell it out.")
        return word

    def _saying(self, text: str, is_greeting: bool) -> Template:
        words = sentence(self._words(text))
        if is_greeting:
            return Template(tuple(words), self._line)
        return self._template(list(map(self._no_number, words)))

    def _template(self, words: list[Word]) -> Template:
        if not words or words[0] in ("PRE", "NEWKEY"):
            raise Refusal(self._line, "The reply is empty, or starts with a command of ELIZA's. Reword it.")
        return Template(tuple(words), self._line)

    def _substitution(self, table: dict[str, Words], text: str) -> None:
        words = self._names(text)
        if len(words) < 2:
            self._warn("This line is ignored. Write a word, and then the words that replace it.")
        elif self.file.dialect.later_lines_stand or words[0] not in table:
            table[words[0]] = words[1:]

    def _start_key(self, text: str) -> None:
        # Until the key is known to be good, the lines after it go to one that is in no table.
        self._key, self._decomposition = Key("", 0, self._line), None
        dialect = self.file.dialect
        name, rank = name_and_rank(text)
        is_too_long = " " in name and not dialect.keys_may_be_phrases
        if not name or is_too_long or abs(rank or 0) > MAX_NUMBER:
            raise Refusal(self._line, f"A key is one word, and then perhaps a rank of up to {MAX_NUMBER}.")
        if not re.fullmatch(r"\w[\w' -]*", name):
            self._warn(f"No typed word can be {name}, so this key is ignored. Name a word.")
            return
        phrase = self._names(name.replace("_", "-"))
        if not phrase:  # its letters have been refused
            return
        word, rank = "-".join(phrase), dialect.default_rank if rank is None else rank
        first = self.file.keys.setdefault(word, Key(word, rank, self._line, phrase))
        if not first.decompositions or dialect.later_lines_stand:
            self._key = first
        else:
            self._warn(f"{name} is already a key, on line {first.line}, so this one is ignored.")

    def _start_decomposition(self, text: str) -> None:
        made = Decomposition((), self._line, [], is_memory=text.startswith("$"))
        self._decomposition, self._memory = made, None
        if self._key is None:
            raise Refusal(self._line, "This decomp: has no key: before it. Add one.")
        text = text.removeprefix("$").strip()
        if odd := re.search(r"[][()|\\#^${}+]|\.\*", text):
            raise Refusal(self._line, f"{odd[0]} has no equivalent in a pattern. Use words, * and @synonym.")
        if not text or re.search(r"[.,?!;:]", text):
            self._warn("This never matches, as a clause has words and no punctuation. Match one clause.")
            return
        dialect = self.file.dialect
        terms: list[Term] = [0] if dialect.looks_anywhere and text[0] != "*" else []
        for piece in re.finditer(r"\*+|@?[^\s*@]+", text):
            first = len(terms) + 1
            if piece[0][0] == "*":
                # Hayden's matches letters, so a * with a blank on each side has a word between them.
                is_spaced = re.fullmatch(r" \*+ ", text[max(piece.start() - 1, 0) : piece.end() + 1])
                terms += [1, 0] if is_spaced and dialect.star_needs_a_word else [0]
            elif piece[0][0] != "@":
                terms += self._names(piece[0])
                continue
            elif synonyms := self._synonyms.get("".join(self._names(piece[0][1:]))):
                terms.append(OneOf(synonyms))
                self.least_cells += len(synonyms)
            else:
                self._warn(f"This never matches, as no synon: line has {piece[0][1:]}. Add one.")
                return
            made.captures.append(list(range(first, len(terms) + 1)))
        if dialect.looks_anywhere and text[-1] != "*":
            terms.append(0)
        if not 0 < len(terms) <= MOST_TERMS:
            raise Refusal(self._line, f"A pattern takes 1 to {MOST_TERMS} terms. Let * stand for some.")
        made.pattern = tuple(terms)
        self._key.decompositions.append(made)

    def _answer(self, text: str, for_memory: bool) -> None:
        owner = self._decomposition
        if owner is None or self._key is None:
            raise Refusal(self._line, "This reply has no decomp: before it. Add one, such as decomp: *")
        if not owner.pattern:
            return
        if for_memory and self._memory is None:
            self._memory = replace(owner, is_memory=True, answers=[])
            self._key.decompositions.insert(-1, self._memory)
        answers = self._memory.answers if self._memory and for_memory else owner.answers
        key = r"\S.*" if self.file.dialect.keys_may_be_phrases else r"\S+"
        if found := re.fullmatch(rf"goto\s+({key})", text, re.IGNORECASE):
            answers.append(Link("-".join(self._names(found[1].replace("_", "-"))), self._line))
        else:
            answers.append(self._reply(text, owner.captures))

    def _reply(self, text: str, captures: list[list[int]]) -> Template:
        if joined := re.search(r"\w\([0-9]+\)|\([0-9]+\)'?\w", text):
            self._warn(f"ELIZA cannot join a part to other letters, so {joined[0]} gets a blank in it.")
        words: list[Word] = []
        *pieces, last = re.split(r"\(([0-9]{1,9})\)", text)
        for before, number in zip(pieces[::2], pieces[1::2], strict=True):
            words += ("." if word[0] in "?!" else self._no_number(word) for word in self._words(before))
            if 1 <= int(number) <= len(captures):
                words += captures[int(number) - 1]
            else:
                self._warn(f"({number}) is left out: the pattern has only {len(captures)} of * and @.")
        return self._template([*words, *map(self._no_number, sentence(self._words(last)))])

    def finish(self) -> None:
        """Drop what leads nowhere, and see that there is always an answer."""
        keys = self.file.keys
        for key in keys.values():
            for decomposition in key.decompositions:
                self._line = decomposition.line
                if not decomposition.answers:
                    self._warn("This decomp: has no reasmb: after it, and is ignored. Add one.")
                for link in [answer for answer in decomposition.answers if isinstance(answer, Link)]:
                    if link.word not in keys:
                        self._line = link.line
                        self._warn("This goto names no key, and is ignored. Add the key, or mend the name.")
                        decomposition.answers.remove(link)
            key.decompositions = [each for each in key.decompositions if each.answers]
        fallback = keys.setdefault(FALLBACK_KEY, Key(FALLBACK_KEY, 0, 0, (FALLBACK_KEY,)))
        if not any(each.pattern == (0,) and not each.is_memory for each in fallback.decompositions):
            self._line = fallback.line or 1
            self._warn("With no key: xnone and its decomp: *, a line without keys gets TELL ME MORE.")
            fallback.decompositions.append(
                Decomposition((0,), 0, [], answers=[Template(("TELL", "ME", "MORE"))])
            )
