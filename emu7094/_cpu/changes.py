"""Lists the words in which two cores differ, and puts them back. Python would take twenty times as long.

The arguments are the host's addresses of arrays. A change is a word of core, with its place below it.
"""

from .state import CORE_B
from .table import compiled, read_host, write_host

_PLACE_BITS = 16
_PLACES = 2 * CORE_B


@compiled
def list_changes(core: int, original: int, changes: int, room: int) -> int:
    """Gives how many there are, which may be more than there was room for."""
    count = 0
    for place in range(_PLACES):
        word = read_host(core, place)
        if word != read_host(original, place):
            if count < room:
                write_host(changes, count, word << _PLACE_BITS | place)
            count += 1
    return count


@compiled
def apply_changes(core: int, changes: int, count: int) -> int:
    for n in range(count):
        change = read_host(changes, n)
        write_host(core, change & _PLACES - 1, change >> _PLACE_BITS)
    return count
