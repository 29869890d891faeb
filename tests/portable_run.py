"""Uses the portable half as a browser does, with all that a browser lacks made to fail.

Its argument, if it has one, is the folder of an installed system.
"""

import _thread
import pickle
import subprocess
import sys
import threading
import time
from contextlib import nullcontext
from datetime import datetime
from types import SimpleNamespace

import emu7094
from ctss._eliza.dialogue import Dialogue
from ctss._eliza.dialogues import Dialogues
from ctss._eliza.edition import Edition
from ctss._host import Host
from ctss._page.page import Page
from ctss._page.panel import Panel

HOST = Host(lambda: datetime(1966, 1, 1, 9), lambda key: None, lambda key, data: None)
FORBIDDEN = (
    "socket.",
    "subprocess.",
    "os.fork",
    "os.posix_spawn",
    "os.exec",
    "os.system",
    "fcntl.",
    "msvcrt.",
)
READ_SYSTEM = """
import pickle, sys
from ctss._home.ownership import connect
with connect(sys.argv[1]) as service:
    pickle.dump((service.catalog(), service.clean_disks()), sys.stdout.buffer)
"""


def refuse(*arguments):
    raise AssertionError(f"The portable half has used what a browser lacks: {arguments}")


edition = None
if sys.argv[1:]:
    catalog, disks = pickle.loads(subprocess.check_output([sys.executable, "-c", READ_SYSTEM, sys.argv[1]]))
    edition = Edition(catalog, disks, lambda: None, HOST)
emu7094.Machine().run(1)  # the host finds the compiled core
_thread.start_new_thread = threading.Thread.start = time.sleep = refuse
sys.addaudithook(lambda event, arguments: event.startswith(FORBIDDEN) and refuse(event))

room = SimpleNamespace(
    dialogues=Dialogues(Dialogue, lambda: edition),
    panel=Panel(),
    seat=nullcontext,
    transcript=lambda name: None,
)
page = Page(room)


def ask(action, **fields):
    answer = page.answer({"do": action, **fields})
    assert "error" not in answer, answer
    return answer


ask(
    "start",
    version=1965 if edition else 1966,
    name="echo",
    text="(HI) (SAY ((0 SAY 0) (3))) (NONE ((0) (NO)))",
)
assert ask("type", text="say cheese")["turn"]["why"]["parts"][2] == "CHEESE"
assert ask("script", tape=300)["dictionary"]
print("talked")
assert ask("think", turn=1, move="step")["frames"]
print("watched")
if edition:
    from ctss._debugger.session import Debugger, start

    assert Debugger(start(disks, "doctor", "doctor", HOST)).execute("next")["file"] == "doctor.mad"
    print("debugged")
assert not [name for name in sys.modules if name.startswith(("ctss._home", "ctss._server", "ctss._cli"))]
