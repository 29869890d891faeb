from pathlib import Path

import pytest

from ctss._scripts.problems import FaultyScript
from ctss._scripts.script import parse_script


def check_script(data, name):
    """Every error and warning, whether or not the script can be played."""
    try:
        return list(parse_script(data, name).problems)
    except FaultyScript as failure:
        return failure.problems


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def play():
    """Starts the stand-alone ELIZA on a script; the result answers a typed line, on one line."""
    from ctss._eliza.bare import BareEliza
    from ctss._scripts.typed import clean

    def start(script):
        eliza = BareEliza(script.cards(1966))

        def say(line):
            return " ".join(
                eliza.type(
                    script.as_typed(clean(line, digits=True, marks=script.hears_marks)[0] or ".")
                ).split()
            )

        say.greeting = " ".join(eliza.greeting.split())
        return say

    return start
