"""Which name was probably meant."""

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


def nearest(name: str, known: Iterable[str]) -> list[str]:
    """Up to three, with those that look alike first. Any two names of one letter are a slip apart."""
    near = {other for other in known if look_alike(name, other) or one_slip_apart(name, other)}
    alike = sorted(other for other in near if look_alike(name, other))
    return alike[:3] or sorted(other for other in near if len(name) + len(other) > 3)[:3]


def question(meant: Iterable[str | None]) -> str:
    names = " or ".join(filter(None, meant))
    return f" Is {names} meant?" if names else ""
