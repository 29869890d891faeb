"""Putting small FAP programs into a machine."""

from emu7094 import assemble, text_to_words


def load(machine, source):
    """Leaves the machine at the program's start, and gives the program's symbols."""
    program = assemble(source)
    for address, word in program.words.items():
        machine.core[address] = word
    machine.start(program.start)
    return program.symbols


def on_cards(statements):
    """The source for statements that are parted by semicolons, and whose labels end in colons."""
    parts = (statement.rpartition(":") for statement in statements.split(";"))
    return "\n".join(f"{label.strip():7}{rest.strip()}" for label, _, rest in parts)


def order(text):
    """An order for the 7631, as the words of an OCT."""
    return ",".join(f"{word:o}" for word in text_to_words(text.ljust(12, "0")))


def addresses(access, track):
    """The home address of a track, and those of its two records."""
    return [0o67, *(text_to_words(f"{track:04}{record}{access}")[0] for record in range(2))]
