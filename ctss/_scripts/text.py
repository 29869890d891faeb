"""From the bytes of a file to lines, and from a line to ELIZA's words."""

import re

from emu7094 import decode_text

from .._letters import LONGEST_WORD, plain, show
from .problems import MAX_BYTES, Problem, Refusal, error, warning

_PUNCTUATION = str.maketrans({":": ",", ";": ",", '"': " "})
_NOT_BCD = re.compile(r"[^A-Z0-9 ()=*/.,'+$?!-]")
_WORD = re.compile(r"[A-Z0-9'+$-]+|[?!]+|\S")
#: A word with _ in it, or one made only of symbols that BCD lacks.
_MARKER = re.compile(
    r"(?<![A-Z0-9'+$-])[A-Z0-9'+$-]*_[A-Z0-9'+$_-]*|(?<![^ (=])[^\w ()=*/.,'+$?!-]+(?![^ )])"
)


def text_of(data: bytes | str) -> str:
    """The text of a script file, with every line end made a line feed."""
    if len(data) > MAX_BYTES:
        raise Refusal(1, f"The file is over the limit of {MAX_BYTES // 1024} KB. Is it the right file?")
    text = data if isinstance(data, str) else decode_text(data, never_binary=True)
    # Bytes with a stray zero among them read as UTF-16 too, but then not one blank or bracket is left.
    is_misread = isinstance(data, bytes) and b"\0" in data and not re.search(r"[ (/]", text)
    if is_misread or "\0" in text.rstrip("\0"):
        raise Refusal(1, "This is not plain text: it has a zero byte. Save the script as text, in UTF-8.")
    if text.startswith("{\\rtf"):
        raise Refusal(1, "This is not plain text. Save the script as a text file, in UTF-8.")
    return re.sub(r"\r*\n|\r", "\n", text.replace("\ufeff", ""))


def words_of(text: str, line: int, problems: list[Problem], keep_markers: bool = False) -> list[str]:
    """Split text into capitalised words and marks. ? and ! are left for `sentence` to settle."""
    text = plain(text).upper().translate(_PUNCTUATION)
    words, start = [], 0
    for marker in _MARKER.finditer(text) if keep_markers else ():
        words += [*_bcd_words(text[start : marker.start()], line, problems), marker[0][:LONGEST_WORD]]
        start = marker.end()
    return words + _bcd_words(text[start:], line, problems)


def is_marker(word: object) -> bool:
    """Whether it is a symbol, such as _ or *, with which a script marks a place in the text for itself."""
    return isinstance(word, str) and (word in ("*", "/", "=") or bool(_NOT_BCD.search(word)))


def _bcd_words(text: str, line: int, problems: list[Problem]) -> list[str]:
    strange = _NOT_BCD.findall(text)
    if letters := [character for character in strange if character.isalpha()]:
        problems.append(
            error(line, f"A 7094 has no letter for {show(letters)}. Spell the words with A to Z.")
        )
    elif strange:
        problems.append(warning(line, f"Left out {show(strange)}, which a 7094 cannot print."))
    words = _WORD.findall(_NOT_BCD.sub(" ", text))
    for word in words:
        if len(word) > LONGEST_WORD and word[0] not in "?!":
            cure = f"is over the limit of {LONGEST_WORD} characters. Split the word."
            problems.append(error(line, f"{word[:LONGEST_WORD]}... {cure}"))
    return [word[:LONGEST_WORD] for word in words]


def sentence(words: list[str]) -> list[str]:
    """A 7094 has neither ? nor !, so each becomes a period, or nothing at the very end."""
    if words and words[-1][0] in "?!":
        words = words[:-1]
    return ["." if word[0] in "?!" else word for word in words]
