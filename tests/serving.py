"""A `ctss serve` of the test's own, callers for it, and what it keeps."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

from tools.caller import Caller


def logged_turns(folder):
    with (folder / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


class Server:
    def __init__(self, stack, *options):
        self._stack = stack
        self.process = subprocess.Popen(
            [sys.executable, "-m", "ctss", "serve", "--port", "0", *options],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])},
        )
        stack.callback(self.process.communicate)
        stack.callback(self.process.kill)
        ready = self.process.stdout.readline()
        assert ready, self.process.stderr.read()
        self.port = int(re.match(r"Ready: telnet \S+ (\d+)", ready)[1])

    def call(self):
        caller = Caller(self.port)
        self._stack.callback(caller.socket.close)
        return caller

    def stop(self, signal):
        self.process.send_signal(signal)
        self.process.wait(30)
        errors = self.process.stderr.read()
        assert "Traceback" not in errors, errors
        return errors
