"""Which name was probably meant."""

from collections import defaultdict
from collections.abc import Iterable

#: Characters that a worn ribbon, or a program that reads scans, makes alike.
_SHAPES = str.maketrans("0Q1L5286", "OOIISZBG")
_DIGITS = str.maketrans("OQILSZB", "0011528")


def as_number(name: str) -> str | None:
    """The number that a name may be a misreading of, as O is of 0, or I0 of 10."""
    is_likely = len(name) == 1 or any(character in "0123456789O" for character in name)
    number = name.translate(_DIGITS)
    return number if is_likely and number.isdigit() and name[0] in "OIL" else None


def look_alike(one: str, other: str) -> bool:
    return one != other and one.translate(_SHAPES) == other.translate(_SHAPES)


def one_slip_apart(one: str, other: str) -> bool:
    """A character changed, added or left out, or two exchanged."""
    same = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if same is None:
        return abs(len(one) - len(other)) == 1
    a, b = one[same:], other[same:]
    return a[1:] in (b[1:], b) or a == b[1:] or a[1::-1] + a[2:] == b


def _keys(name: str) -> set[str]:
    """Two names that look alike, or are a slip apart, share one of these."""
    shape = name[:8].translate(_SHAPES)
    return {shape, *(shape[:n] + shape[n + 1 :] for n in range(len(shape)))}


class Names:
    def __init__(self, known: Iterable[str]) -> None:
        self._index = defaultdict(list)
        for name in known:
            for key in _keys(name):
                self._index[key].append(name)

    def nearest(self, name: str) -> list[str]:
        """Up to three others, or only those that look alike. Names of one or two letters are all near."""
        near = sorted({other for key in _keys(name) for other in self._index.get(key, ())})
        alike = [other for other in near if look_alike(name, other)]
        slips = [other for other in near if one_slip_apart(name, other) and len(name + other) > 3]
        return (alike or slips)[:3]


def question(meant: Iterable[str | None]) -> str:
    names = " or ".join(filter(None, meant))
    return f" Is {names} meant?" if names else ""
