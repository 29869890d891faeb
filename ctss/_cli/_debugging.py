"""The debugger at a terminal: completion, history and coloured source."""

import re
from collections.abc import Iterator

import platformdirs
from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from rich.console import Console
from rich.text import Text

from .._debugger import locations
from .._debugger.commands import ALIASES, COMMANDS, Commands
from .._debugger.report import Line, SourceLine

_REPEATED = {"step", "next", "stepi", "back", "reverse-next", "reverse-stepi", "continue", "up", "down"}
_MAD_WORDS = (
    r"\b(?:[A-Z]'[A-Z]|(?:OR )?WHENEVER|OTHERWISE|END OF \w+|THROUGH|FOR(?: VALUES OF)?|TRANSFER TO|CONTINUE"
    r"|EXECUTE|ENTRY TO|(?:EX|IN)TERNAL FUNCTION|FUNCTION RETURN|(?:PRINT|READ) \w+|NORMAL MODE IS|INTEGER"
    r"|BOOLEAN|FLOATING POINT|DIMENSION|VECTOR VALUES|PROGRAM COMMON|INSERT FILE)\b"
)
#: A later style is laid over an earlier one.
_STYLES = {
    "mad": {
        r"\b[A-Z]\w*\.(?=\()": "cyan",
        rf"{_MAD_WORDS}|\.[A-Z]{{1,3}}\.": "bold blue",
        r"^.{10}": "magenta",
        r"\$[^$]*\$": "not bold green",
        r"^.{10}R.*": "not bold dim default",
    },
    "fap": {r"^\S+": "magenta", r"(?<=^.{7})\S+": "bold blue", r"^\*.*": "not bold dim default"},
}


def coloured(line: Line) -> Text:
    if not isinstance(line, SourceLine):
        return Text(line)
    text = Text(line.text)
    for pattern, style in _STYLES.get(line.file.lower().rpartition(".")[2], {}).items():
        text.highlight_regex(pattern, style)
    return Text.assemble((line.margin, "bold yellow" if line.is_current else "dim"), text)


class CommandCompleter(Completer):
    def __init__(self, commands: Commands) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor.lstrip()
        if " " not in typed:
            word, choices = typed, {name: command.help for name, command in COMMANDS.items()}
        else:
            word, choices = re.split(r"[^\w.]", typed)[-1], dict.fromkeys(sorted(self._operands(typed)), "")
        for choice, meaning in choices.items():
            if choice.lower().startswith(word.lower()):
                yield Completion(choice, -len(word), display_meta=meaning)

    def _operands(self, typed: str) -> set[str]:
        name, source_map = _command_in(typed), self._commands.engine.map
        usage = COMMANDS[name].usage if name in COMMANDS else ""
        if " if " in typed.lower() or re.search("VARIABLE|EXPRESSION|LIST", usage):
            return self._commands.scope.names()
        if "PLACE" in usage:
            return {*source_map.sources, *locations.names(source_map)}
        return (
            set(source_map.sources) if "FILE" in usage else set(re.findall("[a-z]+", usage.partition(" ")[2]))
        )


def _command_in(line: str) -> str:
    word = re.split(r"[ /]", line.strip())[0].lower()
    return ALIASES.get(word, word)


def _history() -> History:
    try:
        file = platformdirs.user_state_path("emu7094", appauthor=False, ensure_exists=True) / "debug-history"
        file.open("a").close()
    except OSError:
        return InMemoryHistory()
    return FileHistory(file)


def converse(commands: Commands) -> None:
    """As in gdb, an empty line repeats a step."""
    output, notices = Console(soft_wrap=True), Console(stderr=True, soft_wrap=True)
    editor: PromptSession[str] = PromptSession(
        "(debug) ", history=_history(), completer=CommandCompleter(commands), complete_while_typing=False
    )
    notices.print(Text("`help` lists the commands. Tab completes, Ctrl-C stops a loop, and Ctrl-D leaves."))
    lines, again, printed = commands.position(), "", ["\n"]

    def hear(text: str) -> None:
        printed[0] = text
        print(text, end="", flush=True)

    commands.listen(hear)
    while not commands.has_quit:
        try:
            shown, lines = lines, []
            for line in shown:
                output.print(coloured(line))
            if typed := editor.prompt() or again:
                again = typed if _command_in(typed) in _REPEATED else "list" * (_command_in(typed) == "list")
                reply = commands.perform(typed)
                lines = reply.lines
                if not printed[0].endswith("\n"):
                    hear("\n")
                if "error" in reply.keys:
                    notices.print(Text(reply.keys["error"], "red"))
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
