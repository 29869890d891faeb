"""A template that comes from the cache is the machine that was put there."""

import pytest

import ctss
from ctss._eliza import template
from ctss._home.conversation import Conversations
from ctss._scripts.script import parse_script

LINES = ["My mother hates me.", "I am 25 years old", "Perhaps"]
SCRIPT = "(HELLO) (SAY ((0 SAY 0) (3))) (NONE ((0) (NO)))"


@pytest.fixture
def cache(tmp_path, monkeypatch, home):
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "made"


@pytest.fixture
def boots(monkeypatch):
    booted, log_in = [], template.private.log_in
    monkeypatch.setattr(
        template.private, "log_in", lambda *disks, **files: booted.append(1) or log_in(*disks, **files)
    )
    return booted


def talk(script=200):
    """As a new process would."""
    conversations = Conversations()
    with conversations.start(conversations.select(script)) as doctor:
        said = [doctor.greeting, *map(doctor.say, LINES)]
        return said, doctor.turns, doctor.eliza_after(len(LINES)).guest.machine


def test_the_second_start_boots_nothing_and_ends_in_the_same_state(cache, boots):
    (*first, machine), (*second, other) = talk(), talk()
    assert (len(boots), first, machine.differences(other)) == (1, second, [])
    assert cache.stat().st_mode & 0o77 == 0


def test_a_damaged_file_or_that_of_another_script_is_ignored(cache, boots):
    said = talk()[0]
    [file] = cache.glob("*/template_*")
    file.write_bytes(file.read_bytes()[:-1000])
    assert talk()[0] == said
    talk(100)
    [other] = {*cache.glob("*/template_*")} - {file}
    other.replace(file)
    assert (talk()[0], len(boots)) == (said, 4)


def test_a_script_that_has_been_replaced_is_loaded_afresh(cache):
    before = talk()[0]
    with ctss.System() as system:
        system.put("eliza", ".tape.", "200", "\n".join(parse_script(SCRIPT, "echo").cards(1965)))
    assert talk()[0][0] == "HELLO" != before[0]


def test_a_script_of_ones_own_is_not_kept(cache):
    with ctss.System() as system, system.eliza(SCRIPT) as doctor:
        assert doctor.say("say secret") == "SECRET"
    assert not [*cache.glob("*/template_*")]
