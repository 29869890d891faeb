import pytest

from emu7094 import Console, Machine

SUM = """\
       ORG     64
GO     AXT     10,1
LOOP   PXA     0,1
       ADD     SUM
       STO     SUM
       TIX     LOOP,1,1
DONE   HTR     GO
SUM    PZE
       END     GO
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working folder, with a program that adds up 10 to 1."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sum.fap").write_text(SUM)
    return tmp_path


@pytest.fixture
def machine():
    return Machine()


@pytest.fixture
def do(machine):
    """Gives commands to a console that has loaded the program."""
    console = Console(machine)
    console.execute("load sum.fap")
    return console.execute
