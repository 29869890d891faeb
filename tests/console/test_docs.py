"""The examples in the documents are true."""

import doctest
import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def test_python_examples():
    failed, tried = doctest.testfile(str(DOCS / "console.md"), module_relative=False)
    assert tried and not failed


def test_the_first_console_example(do):
    example = re.search(
        "```console\n(. emu7094 console.*?)```", (DOCS / "console.md").read_text(), re.DOTALL
    )[1]
    _, *exchanges = example.split("7094> ")
    assert exchanges
    for exchange in exchanges:
        command, _, printed = exchange.partition("\n")
        assert do(command) == printed.rstrip("\n")
