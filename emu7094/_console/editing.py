"""Line editing, history and completion."""

from collections.abc import Callable, Iterable, Iterator

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from .commands.core import FORMATS
from .registers import REGISTERS
from .session import COMMANDS, full_name

_TAKES_FILES = ("do", "load", "mount", "restore", "save", "symbols", "write")
_KEYWORDS = {
    "examine": [*REGISTERS, *FORMATS],
    "deposit": [*REGISTERS],
    "delete": ["all"],
    "load": ["cards", "disk", "tape"],
    "mount": ["reader"],
    "unmount": ["reader"],
    "write": ["printer", "punch"],
    "switch": ["on", "off"],
    "trace": ["on", "off"],
}


class CommandCompleter(Completer):
    def __init__(self, symbols: Callable[[], Iterable[str]]) -> None:
        self._symbols = symbols

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        *earlier, word = document.text_before_cursor.lstrip().split(" ")
        name = full_name(earlier[0]) if earlier else "help"
        if name == "help":
            choices = {name: command.help.partition("\n")[0] for name, command in COMMANDS.items()}
        else:
            symbols = () if name in _TAKES_FILES else self._symbols()
            choices = dict.fromkeys([*_KEYWORDS.get(name, ()), *symbols], "")
        for choice, meaning in choices.items():
            if choice.lower().startswith(word.lower()):
                yield Completion(choice, -len(word), display_meta=meaning)
        if name in _TAKES_FILES:
            yield from PathCompleter(expanduser=True).get_completions(Document(word), complete_event)


def _history() -> History:
    try:
        file = platformdirs.user_state_path("emu7094", appauthor=False, ensure_exists=True) / "history"
        file.open("a").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)


def typed_lines(symbols: Callable[[], Iterable[str]]) -> Iterator[str]:
    editor: PromptSession[str] = PromptSession(
        "7094> ", history=_history(), completer=CommandCompleter(symbols), complete_while_typing=False
    )
    while True:
        try:
            yield editor.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
