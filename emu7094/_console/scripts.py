"""Command files."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .._assembler.files import read_text
from .._errors import Error
from .session import UsageError, divide, full_name, split


class Interpreter:
    """Obeys `do` and notes `quit`, and hands every other line on."""

    def __init__(self, perform: Callable[[str], Iterable[str]]) -> None:
        self._perform = perform
        self._open: list[Path] = []
        self.has_quit = False

    def obey(self, line: str) -> Iterator[str]:
        if "\0" in line:
            raise Error("The command has a NUL in it, which no name may hold. Type it again.")
        word, arguments = divide(line)
        name = full_name(word)
        self.has_quit = name == "quit"
        try:
            path = split(arguments, 1, 1)[0] if name == "do" else ""
        except UsageError:
            path = ""
        yield from self.do(path) if path else self._perform(line)

    def do(self, path: str) -> Iterator[str]:
        lines, file = read_text(path).splitlines(), Path(path).resolve()
        if file in self._open:
            raise Error(f"{path} is already being obeyed, so this would never end. Remove the `do`.")
        self._open.append(file)
        try:
            for number, line in enumerate(lines, 1):
                try:
                    yield from self.obey(line)
                except Error as error:
                    raise Error(f"{path}: line {number}: {error}") from None
                if self.has_quit:
                    return
        finally:
            self._open.pop()
