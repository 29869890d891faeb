"""The page's main paths, in Chromium and in Firefox, on a server and on a published site."""

import asyncio
import json
import threading

from ctss._server import page_socket
from ctss._server.transcripts import Transcripts
from tests.serving import logged_turns

#: A line that was lost or doubled would put the count out.
COUNTER = "(HI) (NONE ((0) (FIRST 1) (SECOND 1) (THIRD 1) (FOURTH 1) (FIFTH 1) (SIXTH 1)))"


def start(page, script):
    page.drop({"mine": script})
    page.see("#start-script", "mine")
    page.click("#begin")
    page.see(".greeting", "")


def test_the_server_restarts_under_an_open_page(open_site, visit, monkeypatch, tmp_path):
    def restart():
        return open_site(port=site.port, transcripts=Transcripts(tmp_path / "kept"))

    async def hold_the_reply(self, *request):
        await answer(self, *request)
        is_taken.set()
        await asyncio.Event().wait()

    answer = page_socket.PageSocket._answer
    site, is_taken = open_site(transcripts=Transcripts(tmp_path / "kept")), threading.Event()
    page = visit(site)
    page.see("#transcripts:not([hidden])", "keeps a transcript")
    start(page, COUNTER)
    page.type("a\n")
    page.see(".reply", "FIRST A")

    with monkeypatch.context() as patch:  # the turn is taken, and the page never hears of it
        patch.setattr(page_socket.PageSocket, "_answer", hold_the_reply)
        page.type("b\n")
        assert is_taken.wait(60)
        site.close()
    page.see("#status", "Calling the machine")
    page.type("c\nd e")
    site = restart()
    page.see(".reply", "FIRST A", "SECOND B", "THIRD C")
    page.see(".alert")

    page.reload()
    page.see("#line:focus", "d e")
    page.type("\n")
    page.see(".reply", "FIRST A", "SECOND B", "THIRD C", "FOURTH D E")
    rows = logged_turns(tmp_path / "kept")
    assert [row["reply"] for row in rows] == ["FIRST A", "SECOND B", "THIRD C", "FOURTH D E"]
    assert len({row["conversation"] for row in rows}) == 1

    page.click("#take-back")
    page.see("#line:focus", "d e")
    page.type("\n")
    page.see(".branch ~ .reply", "FOURTH D E")
    [again] = logged_turns(tmp_path / "kept")[len(rows) :]
    assert (again["reply"], again["parent"]) == ("FOURTH D E", rows[0]["conversation"])


def test_a_line_is_taken_back_and_the_branches_are_compared(either_site, visit, monkeypatch):
    monkeypatch.setattr(page_socket, "IDLE", 0.5)  # so that the server hangs up between some of these lines
    page = visit(either_site)
    start(page, COUNTER)
    page.type("a\nb\nc\n")
    page.see(".reply", "FIRST A", "SECOND B", "THIRD C")
    page.see("#users", "0" if hasattr(either_site, "conversations") else "1")
    page.type("d\n")
    page.see(".reply", "FIRST A", "SECOND B", "THIRD C", "FOURTH D")
    page.click(".said:nth-of-type(3) .retype")
    page.see("#line", "b")
    page.type("z\n")
    page.see(".reply", "FIRST A", "SECOND Z")
    page.click(".branch a")
    page.see(".answer.differs", "SECOND B", "SECOND Z", "THIRD C", "FOURTH D")
    page.click("#other-play")
    page.see("#branches thead th", "mine", "tape 300")
    page.see("#sheets h4", "tape 300", "mine", "mine")


def test_a_saved_conversation_resumes_when_it_is_dropped(either_site, visit):
    turns = [{"say": "a", "reply": "FIRST A", "why": None}, {"say": "b", "reply": "SECOND B"}]
    released = {"version": 1966, "script": "mine", "system": "stand-alone", "greeting": "HI", "turns": turns}
    page = visit(either_site)
    page.drop({"old.json": json.dumps(released), "cut.json": '{"version": 19'})
    page.see(".alert", "old.json was not taken. It was made with the script mine", "cut.json was not taken")
    page.drop({"old.json": json.dumps(released), "mine": COUNTER})
    page.see(".reply", "FIRST A", "SECOND B")
    page.type("c\n")
    page.see(".reply", "FIRST A", "SECOND B", "THIRD C")

    changed = released | {"format": 2, "script_text": COUNTER.replace("SECOND", "NEXT")}
    page.drop({"changed.json": json.dumps(changed)})
    page.see("#advice .fault", "At turn 2")
    page.type("x\n")
    page.see(".reply", "FIRST A", "SECOND B")
    page.see("#advice .fault", "At turn 2")
    page.click("#advice .offer")
    page.see(".reply", "FIRST A", "NEXT B", "THIRD X")


def test_dropped_scripts_are_compared_and_their_rules_are_linked(either_site, visit, garden):
    page = visit(either_site)
    page.see("#how-to-install:not([hidden])", "ctss install --kit KIT")
    page.click("[data-view=compare]")
    page.drop({"broken": "(HI) (A", "sun": garden, "empty": "", "rain": garden.replace("SUN", "RAIN")})
    page.see("#comparison :is(del, ins)", "SUN", "RAIN")
    page.see(".alert", "broken has", "empty was not taken")
    page.click(".alert a")
    page.see("#source", "(HI) (A")
    page.see("#verdict", "to mend first")
    page.see(".alert")

    page.run("address => { location.hash = address }", "#dictionary?script=file:rain&word=roses")
    page.see(".card.found h3", "ROSES")
    page.click(".card.found .key")
    page.reload()
    page.see(".card.found .sought", "HOW MUCH RAIN")
