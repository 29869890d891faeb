"""Numbers in English words, as a person would read them out.

The 1965 program reads a digit as a number unless a letter leads up to it, and then takes the number's bits
for letters, or for the address of a list. So R2D2 is left alone, and 14B is not. No hyphen is added, since
that program splits words at them.
"""

import re

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = {10**12: "trillion", 10**9: "billion", 10**6: "million", 1000: "thousand", 100: "hundred"}
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}
_MONEY = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "\u00a3": ("pound", "pounds", "penny", "pence"),
    "\u20ac": ("euro", "euros", "cent", "cents"),
}
_SCALES = {"k": "thousand", "m": "million", "b": "billion", "bn": "billion"}
_UNITS = {"%": "percent", "\u00b0": "degrees"}
_MOST_DIGITS = 15

_ALONE, _END = r"(?<![A-Za-z0-9])", r"(?![A-Za-z0-9])"
_WHOLE = r"(?:[1-9]\d{0,2}(?:,\d{3})+(?!\d)|\d+)"
_AMOUNT = rf"(?:{_WHOLE}(?:\.\d+)*|(?<![^ (])\.\d+)"
_SIGNS = f"[{''.join(_MONEY)}]"
#: It is slow to compile, so that waits for a line with a digit.
_NUMBER = rf"""(?aix)
    (?P<minus>(?<![^ (])-)?
    (?: (?P<sign>{_SIGNS})\ ?(?P<sum>{_AMOUNT})(?:\ ?(?P<scale>k|m|bn?|thousand|[mb]illion|trillion){_END})?
      | (?P<hash>\#)?{_ALONE}
        (?: (?P<hour>[01]?\d|2[0-4])(?::|\.(?=\d\d\ ?[ap]\.?m\b))(?P<minute>[0-5]\d)(?!\d)
          | (?P<code>\d{{3}}(?:-\d{{3}})?-\d{{4}})(?!\d)
          | (?P<first>\d{{1,4}})-(?P<last>\d{{1,4}})(?!\w|[-.,:]\d)
          | (?<!/)(?P<above>[1-9])/(?P<below>[2-9]|10)(?![\w/])
          | (?P<place>{_WHOLE})(?:st|nd|rd|th){_END}
          | (?P<decade>\d{{1,3}}0)'?s{_END}
          | (?P<amount>{_AMOUNT})(?:\ ?(?P<unit>[%\u00b0]|{_SIGNS}(?!\ ?\d)))?
    )   )"""


def has_number(text: str) -> bool:
    """Whether the 1965 program would read a number in it."""
    return bool(re.search(f"{_ALONE}[0-9]", text))


def spell_numbers(text: str) -> tuple[str, dict[str, str]]:
    """The text with its numbers in words, and what each of them became."""
    spelled = {}

    def spell(number: re.Match[str]) -> str:
        words = "minus " * bool(number["minus"]) + "number " * bool(number["hash"]) + _read_out(number)
        spelled[number[0]] = words
        before, after = text[number.start() - 1 : number.start()], text[number.end() : number.end() + 1]
        return " " * before.isalnum() + words + " " * after.isalnum()

    return re.sub(_NUMBER, spell, text) if re.search("[0-9]", text) else text, spelled


def _read_out(number: re.Match[str]) -> str:
    if number["sign"]:
        return _money(number["sum"], number["sign"], (number["scale"] or "").lower())
    if number["hour"]:
        return _time(int(number["hour"]), int(number["minute"]), number.string[number.end() :][:8])
    if number["code"]:
        return digit_by_digit(number["code"].replace("-", ""))
    if number["first"]:
        is_date = number.string[number.start() - 1 : number.start()] == "-"
        return (" " if is_date else " to ").join(map(_year_or_amount, number.group("first", "last")))
    if number["above"]:
        return _fraction(int(number["above"]), int(number["below"]))
    if number["place"]:
        return _ordinal(_amount(number["place"]))
    if number["decade"]:
        return re.sub("y$", "ie", _year_or_amount(number["decade"])) + "s"
    if number["unit"] in _MONEY:
        return _money(number["amount"], number["unit"], "")
    if number["unit"]:
        return f"{_amount(number['amount'])} {_UNITS[number['unit']]}"
    return _year_or_amount(number["amount"])


def _cardinal(number: int) -> str:
    if number < len(_SMALL):
        return _SMALL[number]
    power = next((power for power in _POWERS if number >= power), 10)
    many, rest = divmod(number, power)
    words = f"{_cardinal(many)} {_POWERS[power]}" if power in _POWERS else _TENS[many - 2]
    return f"{words} {_cardinal(rest)}" if rest else words


def digit_by_digit(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _amount(written: str) -> str:
    whole, *decimals = written.replace(",", "").split(".")
    is_code = whole[:1] in "0" or len(whole) > (_MOST_DIGITS if "," in written else 7)
    return " point ".join(
        [digit_by_digit(whole) if is_code else _cardinal(int(whole)), *map(digit_by_digit, decimals)]
    ).strip()


def _year_or_amount(written: str) -> str:
    if not re.fullmatch(r"1[1-9]\d\d|20[1-9]\d", written):
        return _amount(written)
    century, year = divmod(int(written), 100)
    return f"{_cardinal(century)} {_two_figures(year) if year else 'hundred'}"


def _two_figures(number: int) -> str:
    return "oh " * (number < 10) + _cardinal(number)


def _time(hour: int, minute: int, following: str) -> str:
    if minute:
        return f"{_cardinal(hour)} {_two_figures(minute)}"
    is_told = re.match(r" ?(?:[ap]\.?m\b|o'clock)", following, re.IGNORECASE)
    return _cardinal(hour) + ("" if is_told else " o'clock")


def _ordinal(cardinal: str) -> str:
    *start, last = cardinal.split()
    return " ".join([*start, _ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def _fraction(above: int, below: int) -> str:
    if above >= below:
        return f"{_cardinal(above)} {_cardinal(below)}"
    if below == 10:  # a mark more often than a fraction
        return f"{_cardinal(above)} out of ten"
    part = {2: "half", 4: "quarter"}.get(below) or _ordinal(_cardinal(below))
    return f"{_cardinal(above)} {part}{'s' * (above > 1)}"


def _money(written: str, sign: str, scale: str) -> str:
    unit, units, coin, coins = _MONEY[sign]
    if scale:
        return f"{_amount(written)} {_SCALES.get(scale, scale)} {units}"
    whole, _, change = written.partition(".")
    if len(change) != 2:
        whole, change = written, "00"
    large = f"{_amount(whole or '0')} {unit if whole == '1' else units}"
    if change == "00" or not change.isdigit():
        return large
    small = f"{_cardinal(int(change))} {coin if change == '01' else coins}"
    return f"{large} {small}" if whole.strip("0") else small
