import json

import pytest
from click.testing import CliRunner

from emu7094._batch.diagnostics import cache_folder
from emu7094._cli import main


@pytest.fixture
def outside():
    """The path of a deck or tape in the cache folder. docs/conformance.md says where that is."""

    def find(name):
        path = cache_folder() / name
        return path if path.is_file() else pytest.skip(f"IBM's decks and tapes are not in {cache_folder()}")

    return find


@pytest.fixture
def emu7094():
    """Runs the command, and checks its exit status."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return json.loads(result.stdout) if "--json" in arguments and not status else result

    return run
