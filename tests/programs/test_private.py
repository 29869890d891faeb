"""Building from text in memory, on a private CTSS, as a page's workshop does."""

from datetime import datetime

import pytest

from ctss._errors import BuildError
from ctss._programs import steps
from ctss._programs.program import Program
from ctss._programs.workspace import PrivateWorkspace, program_in
from ctss._supervisor import private

MAIN = "\tSAY.(0)\n\tEND OF PROGRAM\n"


def say(words):
    return f"\tEXTERNAL FUNCTION (X)\n\tENTRY TO SAY.\n\tPRINT COMMENT ${words}$\n\tF'N\n\tE'N\n"


def workspace(system, user=None):
    return PrivateWorkspace(private.log_in(system._service.clean_disks(), datetime.now(), user))


def test_only_a_changed_module_is_compiled_again(system):
    own = workspace(system)
    assert steps.build(own, Program.of({"main.mad": MAIN, "say.mad": say("ONE")})).count("LENGTH") == 2
    with pytest.raises(BuildError) as raised:
        steps.build(own, Program.of({"main.mad": MAIN, "say.mad": say("T$WO")}))
    assert {(found.file, found.line) for found in raised.value.findings} == {("say.mad", 3)}
    assert steps.build(own, Program.of({"main.mad": MAIN, "say.mad": say("TWO")})).count("LENGTH") == 1
    assert "TWO" in own.type("r main")


def test_one_module_of_a_program_with_a_runcom_is_changed(system):
    own = workspace(system, "ELIZA")
    texts = {source.path: "\n".join(source.lines) for source in program_in(own).texts.values()}
    texts["eliza.mad"] = texts["eliza.mad"].replace("WHICH SCRIPT", "WHAT SCRIPT")
    assert steps.build(own, Program.of(texts)).count("LENGTH") == 1
    assert "WHAT SCRIPT" in own.type("r eliza")
