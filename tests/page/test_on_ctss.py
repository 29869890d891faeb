"""The page's socket with CTSS behind it."""

import json

import ctss
from ctss._home import logins
from ctss._server import hall


def dial(site):
    caller = site.call()
    caller.token = caller.ask("dial")["token"]
    caller.wait_for("state", state="command")
    return caller


def type_line(caller, text, state):
    assert caller.ask("send", text=text) == {"id": 1}
    caller.wait_for("state", state=state)


def test_the_real_login_is_on_the_paper(ctss_site):
    caller = ctss_site.call()
    assert caller.ask("hello")["versions"] == [1965, 1966]
    greeting = caller.start(1965, tape=100)
    opening = caller.started["opening"]
    assert [mark["text"] for mark in opening if mark["kind"] == "command"] == ["login v01", "r eliza", "100"]
    login = "".join(mark["text"] for mark in opening if mark["kind"] in ("system", "command"))
    assert (
        login.index("READY.") < login.index("login v01") < login.index("LOGGED IN") < login.index("r eliza")
    )
    assert login.endswith("WHICH SCRIPT DO YOU WISH TO PLAY\n100")
    assert greeting.startswith("HOW DO YOU DO")


def test_an_installed_tape_is_laid_open(ctss_site, system):
    opened = ctss_site.call().ask("script", tape=100)
    assert opened["text"] == system.get("eliza", ".TAPE.", "100")
    assert "MY" in [entry["word"] for entry in opened["dictionary"]["entries"]]


def test_a_plain_line_keeps_a_password_off_the_paper_even_if_it_is_typed_ahead(ctss_site, system):
    system._service.add_user("ADA", "QUINCE", 0)
    caller = dial(ctss_site)
    for line in ("login ada", "quince", "logout"):
        caller.ask("send", text=line)
    caller.wait_for("state", state="password")
    caller.wait_for("state", state="closed")
    assert caller.paper("typed") == ["login ada", "logout"]
    assert "LOGGED OUT" in "".join(caller.paper("printed"))
    assert "QUINCE" not in json.dumps(caller.events).upper()


def test_a_second_tab_takes_a_plain_line_over_with_its_paper(ctss_site):
    first, second = dial(ctss_site), ctss_site.call()
    line = second.ask("resume", token=first.token)["line"]
    first.wait_for("freed")
    assert ([mark["text"] for mark in line["paper"]], line["state"]) == (first.paper(), "command")
    assert "no line" in first.ask("send", text="listf")["error"]
    first.leave()
    type_line(second, "login visitor", "command")


def test_the_interrupt_and_quit_keys(ctss_site):
    caller = dial(ctss_site)
    type_line(caller, "login visitor", "command")
    type_line(caller, "r doctor", "input")
    assert "no key for" in caller.ask("send", text="☕")["error"]
    caller.ask("interrupt")
    while "INT." not in "".join(caller.paper("printed")):
        caller.wait_for("mark")
    caller.ask("quit")
    caller.wait_for("state", state="command")
    assert "QUIT" in "".join(caller.paper("printed"))


def test_an_abandoned_tab_frees_its_account_for_a_visitor_who_was_turned_away(ctss_site, monkeypatch):
    monkeypatch.setattr(logins, "VISITORS", ["V01"])
    monkeypatch.setattr(hall, "GRACE", 0)
    first, second = dial(ctss_site), dial(ctss_site)
    type_line(first, "login visitor", "command")
    second.ask("send", text="login visitor")
    assert "account is in use" in second.wait_for("mark", kind="fault")["text"]
    second.ask("watch", on=True)
    assert "V01" not in json.dumps(second.wait_for("panel", users=1))
    first.leave()
    second.wait_for("panel", users=0)
    type_line(second, "login visitor", "command")
    assert "LOGGED IN" in "".join(second.paper("printed"))


def test_a_server_that_has_joined_another_process_has_lamps_and_reasons(system, open_site):
    with ctss.System() as joined:
        assert not joined._ownership.is_owner
        site = open_site(joined._service)
        caller = site.call()
        caller.ask("watch", on=True)
        before = caller.wait_for("panel")
        caller.start(1965, tape=100)
        assert caller.say("I am tired")["why"]["keys"] == ["I"]
        while (after := caller.wait_for("panel"))["instructions"] < before["instructions"] + 100_000:
            pass
        assert after["lamps"]["ic"].strip("0")
        site.close()
