"""Today's letters and marks, spelled with the few that a 7094 has.

Scripts and typed lines both pass through here, so that a typed word meets its keyword.
"""

import re
import unicodedata
from functools import lru_cache

#: The original compares at most six machine words of six characters.
LONGEST_WORD = 36

_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|O[A-Z])")  # colours and cursor keys

# Letters that Unicode does not take apart, and marks with a plain twin.
_SPELLINGS = {
    **dict(zip("ØøĐđÐðŁłĦħı", "OoDdDdLlHhi", strict=True)),
    **dict(zip("ÆæŒœẞßÞþ", ["AE", "ae", "OE", "oe", "SS", "ss", "TH", "th"], strict=True)),
    **dict.fromkeys("`\u00b4\u02b9\u02bb\u02bc\u2018\u2019\u201a\u201b\u2032", "'"),
    **dict.fromkeys("\u00ab\u00bb\u201c\u201d\u201e\u201f\u2033\u2039\u203a", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    **dict.fromkeys("\u2012\u2013\u2014\u2015", " - "),
    **dict.fromkeys("\u00a1\u00bf", " "),
    "\u00b5": "u",
    "\u2026": "...",
    "\u203d": "?",
    "\u3001": ",",
    "\u3002": ".",
}


def plain(text: str) -> str:
    """Spell text in ASCII where that loses no meaning; other alphabets and symbols stay as they are."""
    return "".join(map(_spell, _TERMINAL_CODE.sub("", text)))


@lru_cache(maxsize=1024)
def _spell(character: str) -> str:
    if character in _SPELLINGS:
        return _SPELLINGS[character]
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):  # loose accents, soft hyphens, zero-width marks
        return ""
    if category == "Cc" or category[0] == "Z":
        return " "
    if category == "Nd":
        return str(unicodedata.digit(character))
    if category[0] in "LP":
        pieces = unicodedata.normalize("NFKD", character)
        bare = "".join(_SPELLINGS.get(piece, piece) for piece in pieces if not unicodedata.combining(piece))
        if bare.isascii():
            return bare
    return character


def show(characters: list[str]) -> str:
    """List the first few distinct characters, in a form that is safe to print."""
    distinct = list(dict.fromkeys(characters))
    shown = " ".join(c if c.isprintable() else f"U+{ord(c):04X}" for c in distinct[:8])
    return shown + (" ..." if len(distinct) > 8 else "")
