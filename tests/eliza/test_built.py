"""An ELIZA that was built in an account is a first-class one, and is always named as what it is."""

import json
import pickle
import shutil

import pytest

import ctss
from ctss._page.think.turn import WatchedTurn
from ctss._paths import data_folder

SCRIPT = "(HI) (SAY ((0 SAY NOW) (AT ONCE))) (NONE ((0) (NO)))"


@pytest.fixture
def changed(system, invoke, tmp_path):
    """Our own program, with another of its built-in replies."""
    source = shutil.copytree(data_folder("eliza_src"), tmp_path / "mine") / "answer.mad"
    source.write_text(source.read_text().replace("$HMMM$", "$OH DEAR$"))
    invoke("build", "mine")
    return system


def test_it_talks_rewinds_explains_saves_and_is_matched(changed, invoke, tmp_path):
    doctor = changed.eliza(SCRIPT, account="mine")
    assert (doctor.say("say it"), doctor.why["source"], doctor.account) == ("OH DEAR", "BUILT-IN", "MINE")
    assert changed.eliza(SCRIPT).say("say it") == "HMMM"
    assert "No rule fitted" in " ".join(scene.text for scene in WatchedTurn(doctor, 1).scenes)
    doctor.say("say now")
    doctor.rewind()
    doctor.save(saved := tmp_path / "talk.json")
    for again in (changed.resume(saved), pickle.loads(pickle.dumps(doctor))):
        assert (again.account, again.say("say now")) == ("MINE", "AT ONCE")
    found = changed.match(saved, scripts=[SCRIPT], accounts=["mine"]).candidates[0]
    assert (found["account"], found["matched"]) == ("MINE", 1)
    result = invoke("eliza", "--account", "mine", "--json", typing="Men are all alike.")
    assert "built in the account MINE" in result.stderr
    assert json.loads(result.stdout.splitlines()[0])["account"] == "MINE"
    with pytest.raises(ctss.ScriptError, match="Leave the version out"):
        changed.eliza(account="mine", version=1965)


def test_weizenbaums_own_account_is_of_the_1965_kind(system):
    doctor = system.eliza(200, account="eliza")
    assert (doctor.version, doctor.say("Men are all alike."), doctor.why["keys"][0]) == (
        1965,
        "IN WHAT WAY",
        "ALIKE",
    )


@pytest.mark.parametrize(("account", "words"), [("nobody", "no account"), ("v01", "no saved program")])
def test_an_account_with_no_program(system, account, words):
    with pytest.raises(ctss.Error, match=words):
        system.eliza(account=account)


def test_with_no_ctss_there_are_no_accounts():
    with pytest.raises(ctss.NotInstalledError):
        ctss.System().eliza(account="mine")
