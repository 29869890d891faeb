"""Reads the data file of elizabot.js as the lines of a key:/decomp:/reasmb: file.

It is JavaScript, but is never run. Only lists, tables, strings and numbers are read from it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..._letters import plain
from ..problems import MAX_DEPTH, Problem, Refusal, warning
from .dialects import Line

_SIGN = re.compile(r"\belizaKeywords[\"']?\s*[=:]")
_TOKEN = re.compile(
    r"""(?P<blank>\s+|//[^\n]*|/\*.*?(?:\*/|\Z))
      | (?P<string>"(?:\\.|[^\\"\n])*"|'(?:\\.|[^\\'\n])*'|`[^\\`$]*`)
      | (?P<regex>/(?:\\.|[^\\/\n]){1,200}+/[a-z]*)
      | (?P<number>-?[0-9]+)
      | (?P<name>[\w$]+)
      | (?P<mark>["'][^\n]*|.)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_SAYINGS = {"elizaInitials": "initial", "elizaFinals": "final", "elizaQuits": "quit"}
_PAIRS = {"elizaPres": "pre", "elizaPosts": "post"}
_NAMES = (*_SAYINGS, *_PAIRS, "elizaSynons", "elizaKeywords", "elizaPostTransforms")


@dataclass
class _Value:
    line: int
    kind: str  # a group of _TOKEN, or "list"
    text: str = ""
    items: list["_Value"] = field(default_factory=list)  # a table's names and values come in turn


def is_data_file(lines: list[str]) -> bool:
    return any(_SIGN.search(line) for line in lines if not line.lstrip().startswith((";", "#")))


def labelled_lines(lines: list[str], problems: list[Problem]) -> Iterator[Line]:
    data = _assignments(_tokens("\n".join(lines)), problems)
    if "elizaKeywords" not in data:
        raise Refusal(1, "elizaKeywords is never given a list. Write var elizaKeywords = [ ... ];")
    synonyms = _pairs(data.get("elizaSynons"))
    for name, value in data.items():
        if name in _SAYINGS:
            yield from ((each.line, _SAYINGS[name], _string(each)) for each in value.items)
        elif name in _PAIRS:
            for old, new in _pairs(value):
                if _is_one_word(old, problems):
                    yield old.line, _PAIRS[name], f"{_string(old)} {_string(new)}"
        elif name == "elizaSynons":
            for root, others in synonyms:
                words = [
                    each for each in (root, *_list(others, '["word", ...]')) if _is_one_word(each, problems)
                ]
                yield root.line, "synon", " ".join(map(_string, words))
        elif name == "elizaKeywords":
            roots = {root.text for root, _ in synonyms}
            for keyword in value.items:
                yield from _keyword(keyword, roots)
        elif value.items:
            cause = "These last changes to a reply are not made, as ELIZA has no regular expressions."
            problems.append(warning(value.line, f"{cause} If they matter, reword the replies."))


def _keyword(keyword: _Value, roots: set[str]) -> Iterator[Line]:
    form = '["key", rank, [["pattern", ["reply", ...]], ...]]'
    word, rank, rules = _list(keyword, form, length=3)
    if not re.fullmatch("-?[0-9]+", rank.text):
        raise Refusal(rank.line, f"A whole number is needed here, as the rank. Write {form}.")
    yield word.line, "key", f"{_string(word)} {rank.text}"
    for rule in _list(rules, form):
        pattern, replies = _list(rule, '["pattern", ["reply", ...]]', length=2)
        # To elizabot.js, @ before a word that has no synonyms is just that word.
        text = re.sub(r"@([\w'-]+)", lambda found: found[0 if found[1] in roots else 1], _string(pattern))
        yield pattern.line, "decomp", text
        yield from ((reply.line, "reasmb", _string(reply)) for reply in _list(replies, '["reply", ...]'))


def _list(value: _Value, form: str, length: int | None = None) -> list[_Value]:
    if value.kind != "list" or len(value.items) < (length or 0):
        raise Refusal(value.line, f"A list is needed here. Write {form}.")
    if length and len(value.items) > length:
        raise Refusal(value.items[length].line, f"This is one item too many for {form}. Add a ] before it.")
    return value.items


def _pairs(value: _Value | None) -> list[tuple[_Value, _Value]]:
    items = value.items if value else []
    if len(items) % 2:
        raise Refusal(
            items[-1].line, "The words of this list go in pairs, and one is left over. Add its twin."
        )
    return list(zip(items[::2], items[1::2], strict=True))


def _string(value: _Value) -> str:
    if value.kind != "string":
        raise Refusal(value.line, "Words in quotation marks are needed here. Count the brackets before it.")
    return plain(value.text).strip()


def _is_one_word(value: _Value, problems: list[Problem]) -> bool:
    if len(words := _string(value).split()) != 1:
        cause = f'"{" ".join(words)}" is ignored, as ELIZA looks for one word here.'
        problems.append(warning(value.line, f"{cause} Put a phrase in a pattern of its own."))
    return len(words) == 1


def _tokens(text: str) -> list[_Value]:
    """In reverse, to be taken from the end. An empty mark stands for the end of the file."""
    tokens, line = [], 1
    for found in _TOKEN.finditer(text):
        if found.lastgroup == "string":
            tokens.append(_Value(line, "string", _ESCAPE.sub(_unescape, found[0][1:-1])))
        elif found.lastgroup != "blank":
            tokens.append(_Value(line, str(found.lastgroup), found[0]))
        line += found[0].count("\n")
    return [_Value(tokens[-1].line if tokens else 1, "mark"), *reversed(tokens)]


def _unescape(found: re.Match[str]) -> str:
    if code := found[1] or found[2]:
        return chr(int(code, 16))
    return " " if found[3] in "nrt" else found[3].strip("\n")


def _is_at(tokens: list[_Value], *marks: str) -> bool:
    return tokens[-1].kind == "mark" and tokens[-1].text in marks


def _assignments(tokens: list[_Value], problems: list[Problem]) -> dict[str, _Value]:
    data = {}
    while tokens[1:2]:
        name = tokens.pop()
        if name.text not in _NAMES:
            continue
        if _is_at(tokens, "=", ":"):
            tokens.pop()
            if _is_at(tokens, "[", "{"):
                data[name.text] = _value(tokens, depth=1)
        elif _is_at(tokens, ".", "["):
            cure = f"Put all of {name.text} in its list."
            problems.append(warning(name.line, f"This is ignored, as the file is read and never run. {cure}"))
    return data


def _value(tokens: list[_Value], depth: int) -> _Value:
    first = tokens[-1]
    if not _is_at(tokens, "[", "{"):
        if first.kind in ("mark", "name"):
            raise _not_data(first)
        return tokens.pop()
    if depth > MAX_DEPTH:
        raise Refusal(first.line, f"Lists are nested deeper than the limit of {MAX_DEPTH}. Add a ] before.")
    is_table, items = tokens.pop().text == "{", []
    end = "}" if is_table else "]"
    while not _is_at(tokens, end):
        if _is_at(tokens, ","):
            tokens.pop()
            continue
        if is_table and tokens[-1].kind in ("name", "string"):
            name = tokens.pop()
            if not _is_at(tokens, ":"):
                raise _not_data(tokens[-1])
            items.append(_Value(tokens.pop().line, "string", name.text))
        items.append(_value(tokens, depth + 1))
        if _is_at(tokens, "", ";"):
            raise Refusal(first.line, f"This {first.text} is never closed. Add a {end} where it should end.")
        if not _is_at(tokens, ",", end):
            raise _not_data(tokens[-1])
    tokens.pop()
    return _Value(first.line, "list", items=items)


def _not_data(token: _Value) -> Refusal:
    return Refusal(
        token.line,
        f"{plain(token.text[:30]) or 'The end of the file'} is not expected here. The file is data, never "
        "run, so write only lists, numbers and words in quotation marks, with commas between them.",
    )
