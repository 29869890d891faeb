"""What is tried on each platform, with the commands that a user would type."""

import os
import re
import shutil
import subprocess
import sys
import threading
import urllib.request
from collections.abc import Callable
from pathlib import Path

from ..caller import Caller
from .pythons import PATIENCE, CheckError, Python

_TRANSLATED = str(Path(__file__).with_name("translated.py"))
_PROGRAM = str(Path(__file__).parents[1] / "benchmark" / "mandelbrot.fap")
_LINE, _REPLY = "Men are all alike.", "IN WHAT WAY"


def _expect(pattern: str, printed: str) -> re.Match[str]:
    if not (found := re.search(pattern, printed)):
        raise CheckError(f"{pattern!r} is not in:\n{printed}")
    return found


def set_up(python: Python) -> None:
    python.set_up()


def conformance_cases(python: Python) -> None:
    _expect('"passed": true', python.run("-m", "emu7094", "conformance", "--json"))


def _translation(python: Python, instructions: int, setting: str = "auto", program: str = _PROGRAM) -> None:
    """Most of the run must be translated, and it must end as it does on this computer."""
    arguments = [_TRANSLATED, program, str(instructions)]
    share, digest = python.run(*arguments, EMU7094_TRANSLATE=setting).split()[:2]
    here = os.environ | {"EMU7094_TRANSLATE": "never"}
    _expect(digest, subprocess.check_output([sys.executable, *arguments], env=here, text=True))
    if float(share) < 0.5:
        raise CheckError(f"Only {float(share):.0%} of the instructions were translated.")


def forced_translation(python: Python) -> None:
    _translation(python, 100_000, "always")


def translation_from_cold(python: Python) -> None:
    _translation(python, 30_000_000)


def translation_from_the_cache(python: Python) -> None:
    """The run is too short to be translated on the spot."""
    _translation(python, 1_000_000)


def background_translation(python: Python) -> None:
    """A long loop goes to another process, which leaves its translation for the next start."""
    (source := python.scratch / "long.fap").write_text(
        "GO NOP\n" + " ACL ONE\n" * 300 + " TRA GO\nONE DEC 1\n"
    )
    python.run(_TRANSLATED, str(source), "30000000")
    _translation(python, 1_000_000, program=str(source))


def stand_alone_conversation(python: Python) -> None:
    _expect('"reply": "[A-Z]', python.run("-m", "ctss", "eliza", "--json", typing=f"{_LINE}\n"))


def taking_back(python: Python) -> None:
    """The turn is taken again from a checkpoint, which the compiled core has made and restored."""
    talk = "import ctss; d = ctss.System().eliza(); r = [d.say('my dog') for _ in range(20)]; d.rewind()"
    _expect("True", python.run("-c", f"{talk}; print(d.say('my dog') == r[-1])"))


def conversation_on_ctss(python: Python) -> None:
    _expect(_REPLY, python.run("-m", "ctss", "eliza", "--script", "200", typing=f"{_LINE}\n"))


def serve_and_join(python: Python) -> None:
    with python.start("-m", "ctss", "serve", "--port", "0", "--web-port", "0") as server:
        (watchdog := threading.Timer(PATIENCE, server.kill)).start()
        try:
            port, url = _addresses(server)
            with urllib.request.urlopen(url, timeout=PATIENCE) as page:
                _expect("ELIZA", page.read().decode())
            caller = Caller(port, patience=PATIENCE)
            caller.login("eliza", "eliza")
            caller.eliza()
            _expect(_REPLY, caller.say(_LINE))
            caller.close()
            _expect("Łódź", python.run("-m", "ctss", "disk", "backup", "Łódź.sqlite"))
        finally:
            watchdog.cancel()


def _addresses(server: "subprocess.Popen[str]") -> tuple[int, str]:
    assert server.stdout and server.stderr
    printed = ""
    for line in server.stdout:
        printed += line
        if url := re.search(r"http://\S+", line):
            return int(_expect(r"telnet \S+ (\d+)", printed)[1]), url[0]
    raise CheckError(printed + server.stderr.read())


def debugger(python: Python) -> None:
    """The server has just been killed, so this also starts from disks that were not shut down."""
    printed = python.run("-m", "ctss", "debug", "eliza", "eliza", "--json", typing="next\nback\n")
    _expect(r'"next", "stop": "step", "file": "eliza.mad".*\n.*"back", "stop": ', printed)


def in_order(kit: str | None) -> list[Callable[[Python], None]]:
    def install(python: Python) -> None:
        assert kit
        archive = shutil.make_archive(str(python.scratch / "kit"), "tar", kit) if Path(kit).is_dir() else kit
        python.run("-m", "ctss", "install", "--kit", archive)

    translations = [
        forced_translation,
        translation_from_cold,
        translation_from_the_cache,
        background_translation,
    ]
    with_kit = [install, conversation_on_ctss, serve_and_join, debugger]
    stand_alone = [stand_alone_conversation, taking_back]
    return [set_up, conformance_cases, *translations, *stand_alone, *(with_kit if kit else [])]
