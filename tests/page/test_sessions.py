"""Conversations over the socket, with the stand-alone ELIZA."""

import base64
import json
import threading

import ctss
from ctss._eliza.bare import BareEliza
from ctss._server import page_socket
from ctss._slices import pause


def test_replies_are_those_of_the_python_api(site):
    lines = ["I am tired of my job.", "Why do you ask?", "Café ☕ <b>", "Nothing", "*free"]
    caller = site.call()
    with ctss.System() as system, system.eliza() as doctor:
        assert caller.start() == doctor.greeting
        for line in lines:
            assert caller.say(line)["reply"] == doctor.say(line)
    assert caller.say("☕ <b>")["notice"] == "Left out what ELIZA cannot read: ☕ < >"
    assert not caller.events


def test_a_blank_line_is_no_turn(site):
    caller = site.call()
    caller.start()
    assert caller.ask("type", text=" ") == {"id": 1, "turn": None, "number": 0, "transcript": None}


def test_visitors_do_not_see_each_other(site):
    one, other = site.call(), site.call()
    one.start()
    other.start()
    other.ask("watch", on=True)
    assert other.wait_for("panel")["visits"] == 2
    assert "ZEPPELIN" in json.dumps(one.say("My zeppelin is missing"))
    while not other.wait_for("panel")["lamps"]["ic"].strip("0"):
        pass
    turns = [other.say(line) for line in ("one", "two", "three", "four")]  # a memory would have come back
    assert "ZEPPELIN" not in json.dumps([turns, other.events]).upper()
    assert not site.call().ask("resume", token="a guess")["line"]


def test_a_full_server_says_so_until_an_abandoned_tab_is_given_up(site):
    site.conversations.most = 1
    first, second = site.call(), site.call()
    first.start()
    assert "is full" in second.ask("start", version=1966, tape=300)["error"]
    assert first.start()  # starting again needs no second line
    first.leave()
    second.ask("watch", on=True)
    second.wait_for("panel", visits=0)
    assert second.start()


def test_a_silent_visitor_is_hung_up_on(site, monkeypatch):
    monkeypatch.setattr(page_socket, "IDLE", 0)
    caller = site.call()
    caller.start()
    caller.wait_for("freed")
    assert "no line" in caller.ask("type", text="hello")["error"]
    assert len(site.conversations) == 0


def test_a_farewell_ends_the_visit(site):
    caller = site.call()
    caller.start(name="rules", text="/spade/ => /shovel/")
    assert caller.say("bye")["ended"]
    assert len(site.conversations) == 0


def test_at_true_speed_the_page_is_told_how_long_to_wait(open_site):
    caller = open_site(authentic=True).call()
    assert caller.ask("hello")["authentic"]
    caller.start()
    assert caller.started["loading"]["seconds"] > caller.say("hello")["seconds"] > 0


def test_a_script_is_laid_open(site, garden):
    opened = site.call().ask("script", name="garden", text=garden)["dictionary"]
    entries = {entry["word"]: entry for entry in opened["entries"]}
    assert opened["greeting"] == "WELCOME TO THE SHED"
    assert (entries["MY"]["rank"], entries["MY"]["substitution"]) == (2, "YOUR")
    assert entries["MY"]["rules"][0] == {
        "pattern": "0 YOUR (/FLOWER) 0",
        "answers": ["HOW MUCH SUN DO YOUR 3 GET", "SO THE 3 4"],
    }
    assert (entries["ROSES"]["tags"], entries["DANDELIONS"]["link"]) == (["FLOWER"], "WEEDS")
    assert entries["MEMORY"]["remembers"] == "MY"
    assert entries["NONE"]["rules"][0]["answers"] == ["WHAT ELSE IS GROWING"]


def test_a_faulty_script_gets_messages_by_line(site, garden):
    opened = site.call().ask("script", name="garden", text=garden.replace("=WEEDS", "=WEED"))
    assert opened["dictionary"] is None
    assert (opened["problems"][0]["line"], opened["problems"][0]["severity"]) == (7, "error")


def test_a_page_carries_on_from_its_record_and_is_not_waited_for(site):
    caller = site.call()
    record = {"turns": [{"say": "one", "reply": "ONE"}]}
    echo = {"version": 1966, "name": "echo", "text": "(HI) (NONE ((0) (1) (AGAIN 1)))"}
    assert caller.start(**echo, record=record) == "HI"
    replayed = caller.ask("replay", **echo, record=record)["record"]
    assert replayed["turns"][0]["why"]["source"] == "NONE"
    assert caller.say("two")["reply"] == "AGAIN TWO"
    assert len(site.conversations) == 1
    watcher = site.call()
    watcher.ask("watch", on=True)
    caller.leave()
    watcher.wait_for("panel", visits=0)


def test_a_dropped_files_bytes_are_decoded_as_the_commands_do(site):
    def decode(data):
        return caller.ask("decode", base64=base64.b64encode(data).decode())

    caller = site.call()
    for encoding in ("utf-8-sig", "utf-16", "cp1252"):
        assert decode("(MÈRE)\r\n".encode(encoding))["text"] == "(MÈRE)\n"
    assert "not plain text" in decode(b"\x7fELF\0\1\2\3")["error"]


def test_a_class_in_step_gets_the_right_replies_and_can_look_back(site):
    lines = ["My job bores me.", "You are slow.", "Why?", "Nothing", "I am sad."] * 2
    with ctss.System() as system, system.eliza() as doctor:
        expected = [doctor.say(line) for line in lines]
    callers = [site.call() for _ in range(4)]
    for caller in callers:
        caller.start()

    async def type_together(line):
        for caller in callers:
            await caller.socket.send_json({"do": "type", "text": line})

    for line, reply in zip(lines, expected, strict=True):
        site.run(type_together(line))
        assert {caller._receive()["turn"]["reply"] for caller in callers} == {reply}
    for conversation in site.conversations._open:
        with conversation.fork() as other:
            other.rewind(1)
            assert other.say(lines[-1]) == expected[-1]


def test_a_reply_does_not_wait_for_turns_that_loop(site, monkeypatch):
    """The loops last until the other visitor has been answered."""
    looping, answered, run = [], threading.Event(), BareEliza.run

    def endless(eliza, limit):
        if eliza in looping or len(looping) < 4:
            looping.append(eliza)
            while not answered.is_set():
                pause()
        return run(eliza, limit)

    *loopers, other = callers = [site.call() for _ in range(5)]
    for caller in callers:
        caller.start()
    monkeypatch.setattr(BareEliza, "run", endless)
    for caller in loopers:
        site.run(caller.socket.send_json({"do": "type", "text": "Men are all alike."}))
    while len(looping) < 4:
        other.ask("script", tape=300)
    reply = other.say("Men are all alike.")["reply"]
    answered.set()
    assert {caller._receive()["turn"]["reply"] for caller in loopers} == {reply}


def test_the_lamps_are_lit_before_the_first_reply(site):
    caller = site.call()
    caller.ask("watch", on=True)
    caller.start()
    while sum(lamp != "0" for lamp in caller.wait_for("panel")["lamps"]["ic"]) < 8:
        pass


def test_a_dropped_transcript_is_matched(site, garden):
    text = base64.b64encode(b"> Rain\nWHAT ELSE IS GROWING\n").decode()
    caller, scripts = site.call(), [{"name": "garden", "text": garden}]
    answer = caller.ask("match", name="talk", base64=text, scripts=scripts)
    assert answer["ranking"]["candidates"][0]["script"] == "garden" and "<svg" in answer["html"]
    assert "not understood" in caller.ask("match", name="talk", base64=text, scripts=[{"text": 1}])["error"]
