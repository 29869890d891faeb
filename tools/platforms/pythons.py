"""Another platform's Python, from conda-forge, with this checkout installed in it."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE

from .targets import APPLE

_ROOT = Path(__file__).parents[2]
_VERSION = "3.11"
PATIENCE = 1200  # seconds; under qemu, compiling the core takes minutes


class CheckError(Exception):
    pass


class UnavailableError(Exception):
    """This computer lacks what the checks need."""


class Python:
    _needs: tuple[str, ...]  # programs
    _name: str  # of its folder
    _conda: tuple[str, ...]  # micromamba's arguments
    _wheels: str  # uv's name for the platform

    def __init__(self, folder: Path, scratch: Path) -> None:
        """`folder` keeps what is downloaded. It works in `scratch`, with nothing cached or installed."""
        self.scratch, self._prefix, self._packages = (
            scratch,
            folder / self._name,
            folder / f"{self._name}-lib",
        )
        self._command: list[str] = []
        self._environment = os.environ | {
            "EMU7094_CACHE": str(scratch / "cache"),
            "CTSS_HOME": str(scratch / "home"),
            "PYTHONPATH": str(self._packages),
        }

    def set_up(self) -> None:
        if missing := [program for program in self._needs if not shutil.which(program)]:
            raise UnavailableError(f"install {' and '.join(missing)}")
        if not [*self._prefix.glob("conda-meta/python-*")]:
            create = ["micromamba", "create", "-qy", "-p", str(self._prefix), "-c", "conda-forge"]
            if complaint := _failure(
                [*create, f"python={_VERSION}", *self._conda], CONDA_OVERRIDE_GLIBC="2.28"
            ):
                raise UnavailableError(f"its Python could not be fetched. {complaint}")
        install = ["uv", "pip", "install", "--target", str(self._packages), "--reinstall-package", "emu7094"]
        install += ["--python-platform", self._wheels, "--python-version", _VERSION, str(_ROOT)]
        if complaint := _failure(install):
            raise CheckError(complaint)

    @contextmanager
    def start(self, *arguments: str, **variables: str) -> Iterator["subprocess.Popen[str]"]:
        """Wine's standard streams must be pipes. What still runs at the end of the block is killed."""
        with subprocess.Popen(
            [*self._command, *arguments],
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            cwd=self.scratch,
            env=self._environment | variables,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
        ) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)

    def run(self, *arguments: str, typing: str = "", **variables: str) -> str:
        """What it printed on both streams. It must succeed."""
        with self.start(*arguments, **variables) as process:
            try:
                printed = "".join(process.communicate(typing, PATIENCE))
            except subprocess.TimeoutExpired as error:
                raise CheckError(error) from None
        if process.returncode or "Traceback" in printed:
            raise CheckError(f"python {shlex.join(arguments)} ended with {process.returncode}:\n{printed}")
        return printed


def _failure(command: list[str], **variables: str) -> str:
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    return f"{shlex.join(command)}\n{done.stderr}" if done.returncode else ""


class Windows(Python):
    _needs = ("micromamba", "uv", "wine")
    _name, _conda, _wheels = "windows", ("--platform", "win-64"), "x86_64-pc-windows-msvc"

    def set_up(self) -> None:
        super().set_up()
        self._command = ["wine", str(self._prefix / "python.exe")]
        self._environment |= {
            "WINEPREFIX": str(self._prefix.with_name("wine")),
            "WINEPATH": f"Z:{self._prefix};Z:{self._prefix}/Library/bin",
            "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b",
            "WINEDEBUG": "-all",
            "LC_ALL": "C.UTF-8",  # or Wine cannot name a file in Polish
        }


class Arm64(Python):
    _needs = ("micromamba", "uv", "qemu-aarch64-static")
    _name, _wheels = "arm64", "aarch64-manylinux_2_28"
    _conda = ("--platform", "linux-aarch64", "sysroot_linux-aarch64=2.28")

    def set_up(self) -> None:
        """Python takes a script for `sys.executable`, so that its own children are emulated too."""
        super().set_up()
        script, root = self._prefix / "bin/emulated", self._prefix / "aarch64-conda-linux-gnu/sysroot"
        qemu = [
            "qemu-aarch64-static",
            "-cpu",
            "neoverse-n1",
            "-L",
            root,
            "-0",
            script,
            script.parent / "python",
        ]
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, qemu))} "$@"\n')
        script.chmod(0o755)
        self._command = [str(script)]


class Apple(Arm64):
    """Linux on arm64, with the machine code and the object files of Apple silicon. Nothing of macOS."""

    def set_up(self) -> None:
        super().set_up()
        (hooks := self.scratch / "hooks").mkdir()
        (hooks / "sitecustomize.py").write_text(
            f"from emu7094._cpu import host\nhost.this_computer = lambda: host.{APPLE!r}\n"
        )
        self._environment["PYTHONPATH"] += f":{hooks}"


PLATFORMS: dict[str, type[Python]] = {"windows": Windows, "arm64": Arm64, "apple": Apple}
