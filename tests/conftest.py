"""What all tests share. None of them touches the user's installed system: each gets a copy."""

import json
import logging
import os
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from datetime import datetime
from functools import partialmethod
from pathlib import Path

import pytest
from click.testing import CliRunner

import ctss
from ctss._cli import main
from ctss._disk.layout import open_disks
from ctss._home.building.build import build
from ctss._home.install.install import install
from ctss._home.installation import Installation
from ctss._home.storage import Storage
from ctss._programs.folder import ProgramFolder
from emu7094._paths import cache_home
from tests.serving import Server

ROOT = Path(__file__).parents[1]
INSTALLED = Storage()  # before any test changes CTSS_HOME
NEEDS = {"kit": "kit", "shared": "shared", "outside": "decks"}
NEEDS |= dict.fromkeys(["pristine", "system", "ctss_site"], "ctss")
NEEDS |= dict.fromkeys(["browser", "chromium", "firefox"], "browser")


def pytest_addoption(parser):
    cached = cache_home() / "kit"
    parser.addoption(
        "--kit",
        default=os.environ.get("CTSS_KIT") or (str(cached) if cached.exists() else None),
        help="Test installing from this kit, and run the system tests on the result. "
        f"By default it is $CTSS_KIT, or else {cached}.",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is marked with what its fixtures need, so `-m "not ctss"` runs what needs no kit."""
    for item in items:
        chosen = item.callspec.params.values() if hasattr(item, "callspec") else ()
        used = {*item.fixturenames, *(value for value in chosen if isinstance(value, str))}
        for marker in {NEEDS[fixture] for fixture in used & NEEDS.keys()}:
            item.add_marker(marker)


def pytest_unconfigure(config):
    """The very last lines say what was not tested."""
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter and reporter.stats and not config.option.collectonly:
        reasons = Counter(r.longrepr[2].removeprefix("Skipped: ") for r in reporter.stats.get("skipped", []))
        for reason, count in reasons.most_common():
            reporter.write_line(f"NOT TESTED ({count} skipped): {reason}", yellow=True)
        if not reasons:
            reporter.write_line("Nothing was skipped.")


@pytest.fixture(scope="session")
def kit(request):
    return request.config.getoption("--kit") or pytest.skip(
        "installing from a real kit: name one in $CTSS_KIT, or put it in the cache folder as `kit`"
    )


@pytest.fixture(scope="session")
def shared():
    """The folder of reference transcripts and published scripts."""
    folder = ROOT.parent / "shared"
    return (
        folder
        if (folder / "transcripts").is_dir()
        else pytest.skip("published scripts and transcripts: there is no ../shared beside the checkout")
    )


@pytest.fixture(autouse=True)
def _nothing_installed(tmp_path, monkeypatch):
    monkeypatch.setenv("CTSS_HOME", str(tmp_path / "home"))


@pytest.fixture(scope="session")
def pristine(request, tmp_path_factory):
    """A system as it was when installed, with today's eliza_src built on it."""
    storage = Storage(tmp_path_factory.mktemp("pristine"))
    if source := request.config.getoption("--kit"):
        install(source, storage)
    elif INSTALLED.as_installed.exists():
        for store in (storage.disks, storage.as_installed):
            shutil.copyfile(INSTALLED.as_installed, store)
        shutil.copytree(INSTALLED.home / "tapes", storage.home / "tapes")
        with ctss.System(storage.home) as system:
            build(system._service, ProgramFolder.read(ROOT / "eliza_src", "DOCTOR"))
    else:
        pytest.skip("all that runs CTSS or the 1965 ELIZA: no system is installed, and no kit is named")
    return storage.home


@pytest.fixture
def home(pristine, tmp_path):
    """A copy of the installed system, which CTSS_HOME names."""
    return shutil.copytree(pristine, tmp_path / "home")


@pytest.fixture
def system(home, monkeypatch):
    """That copy, opened at noon on the day that it was installed: LISTF's order depends on the date."""
    disks = open_disks(home / "disks.sqlite")
    noon = datetime.fromisoformat(json.loads(disks.labels["kit"])["installed"]).replace(hour=12)
    disks.close()
    offset = noon - datetime.now()
    at_noon = partialmethod(Installation.__init__, now=lambda: datetime.now() + offset)
    monkeypatch.setattr(Installation, "__init__", at_noon)
    with ctss.System() as system:
        yield system


@pytest.fixture
def command():
    """Runs `ctss ARGUMENTS` in a process of its own, and checks its exit status."""

    def run(*arguments, typing="", status=0):
        result = subprocess.run(
            [sys.executable, "-m", "ctss", *map(str, arguments)],
            input=typing,
            capture_output=True,
            encoding="utf-8",
            timeout=150,
            env=os.environ | {"PYTHONPATH": str(ROOT)},
        )
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    """As `command`, but in this process, which is much quicker, and working in tmp_path."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    log = logging.getLogger("ctss")
    monkeypatch.setattr(log, "handlers", [])

    def run(*arguments, typing="", status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), input=typing, catch_exceptions=False)
        log.handlers = []
        assert result.exit_code == status, result.output
        return result

    yield run
    log.setLevel(logging.NOTSET)


@pytest.fixture
def digits(monkeypatch):
    """Numbers reach ELIZA as they are typed, for tests of the 1965 program's bug."""
    monkeypatch.setattr("ctss._scripts.typed.spell_numbers", lambda text: (text, {}))


@pytest.fixture
def serve():
    """Starts a server on whatever CTSS_HOME holds."""
    with ExitStack() as stack:
        yield lambda *options, web=False: Server(stack, *options, *([] if web else ["--no-web"]))


@pytest.fixture
def server(home, serve):
    return serve()
