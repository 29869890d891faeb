"""A name that no file can have is an error like any other."""

import pytest

from emu7094 import Console, Error, Machine

COMMANDS = [
    *("load {}", "symbols {}", "do {}", "save {}", "restore {}"),
    *("mount A1 {}", "mount reader {}", "mount C {}", "mount C {} 0=1302"),
    *("write A2 {}", "write punch {}", "write printer {}"),
]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("name", "cause"), [("x" * 5000, "too long"), ("a\0b", "NUL")], ids=["long", "nul"])
def test_an_impossible_name_is_refused(command, name, cause):
    console = Console(Machine())
    console.execute("mount A2")
    with pytest.raises(Error, match=cause):
        console.execute(command.format(name))
