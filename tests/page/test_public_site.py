"""Behind a proxy: public addresses, limits for each address, transcripts and the log."""

import json
import logging
from ipaddress import ip_network

import aiohttp
import pytest

import ctss
from ctss._page import eliza_session
from ctss._server.addresses import PublicUrl, visitor_address
from ctss._server.limits import Limits
from ctss._server.transcripts import Transcripts
from tests.serving import logged_turns

URL = PublicUrl.parse("https://School.example/fun/eliza")
LOOPBACK = (ip_network("127.0.0.1"),)
ECHO = {"version": 1966, "name": "echo", "text": "(HI) (NONE ((0) (1) (AGAIN 1)))"}


def sent_by(address):
    return {"headers": {"X-Forwarded-For": address}}


@pytest.mark.parametrize("prefix", ["", "/fun/eliza"])
@pytest.mark.parametrize("host", ["school.example", "school.example:443", "127.0.0.1:8094"])
def test_the_proxy_may_keep_or_change_the_host_and_the_path(open_site, prefix, host):
    site = open_site(public_urls=(URL,))
    site.url += prefix
    assert [site.get(path, Host=host)[0].status for path in ("", "/", "/static/main.js", "/healthz")] == [
        200
    ] * 4
    assert site.call(headers={"Host": host}, origin="https://school.example").start()
    assert site.get("/", Host="other.example")[0].status == 403
    with pytest.raises(aiohttp.WSServerHandshakeError):
        site.call(headers={"Host": host}, origin="https://school.example.other.example")


@pytest.mark.parametrize(
    "url", ["school.example", "ftp://x", "https://", "https://x/?a", "https://x:y/", "http://x/{a}"]
)
def test_a_bad_public_url_is_refused(invoke, url):
    assert "will not do" in invoke("serve", "--public-url", url, status=2).stderr


@pytest.mark.parametrize(
    ("peer", "forwarded", "visitor"),
    [
        ("192.0.2.1", ["192.0.2.9"], "192.0.2.1"),
        ("127.0.0.1", ["192.0.2.66, 192.0.2.9"], "192.0.2.9"),
        ("::ffff:127.0.0.1", ["192.0.2.66", "[2001:db8::1]:50, 127.0.0.1:9"], "2001:db8::1"),
        ("127.0.0.1", ["192.0.2.66, unknown"], "127.0.0.1"),
    ],
)
def test_only_a_named_proxy_is_believed(peer, forwarded, visitor):
    assert str(visitor_address(peer, forwarded, LOOPBACK)) == visitor


def test_health_is_whether_a_visitor_would_be_served(site):
    site.conversations.most = 1
    assert site.get("/healthz", Host="balancer")[0].status == 200
    visitor = site.call()
    visitor.start()
    assert site.get("/healthz")[0].status == 503


def test_one_address_cannot_take_every_conversation(open_site, caplog):
    caplog.set_level(logging.INFO, "ctss")
    site = open_site(limits=Limits({"conversations": 1}), proxies=LOOPBACK)
    first, second = (site.call(**sent_by(f"2001:db8::{n}")) for n in (1, 2))
    first.start()
    assert first.start()  # starting again needs no more
    assert "limit of conversations" in second.ask("start", **ECHO | {"name": "SECRET"})["error"]
    assert site.call(**sent_by("192.0.2.1")).start()
    first.ask("end")
    assert second.start()
    assert [line.split(" ", 1)[1] for line in caplog.messages] == [
        "refusal: 2001:db8::/64: its limit of conversations"
    ]


def test_one_address_cannot_take_the_processor(open_site):
    site = open_site(limits=Limits({"seconds": 1e-6}), proxies=LOOPBACK)
    greedy = site.call(**sent_by("192.0.2.1"))
    greedy.ask("script", **ECHO)
    assert "Try again in" in greedy.ask("script", **ECHO)["error"]
    assert "error" not in site.call(**sent_by("192.0.2.2")).ask("script", **ECHO)


def test_one_address_cannot_take_every_line_and_its_loop_is_stopped(system, open_site):
    system.put("guest", "loop", "fap", "\tCOUNT\t5\nHERE\tNOP\n\tTRA\tHERE\n\tEND\n")
    site = open_site(system._service, limits=Limits({"lines": 1, "seconds": 0.5}))
    first, second = site.call(), site.call()
    first.ask("dial")
    first.wait_for("state", state="command")
    second.ask("dial")
    assert "limit of lines" in second.wait_for("mark", kind="fault")["text"]
    for line in ("login guest", "system", "fap loop", "loadgo loop"):
        first.ask("send", text=line)
    while "has been stopped" not in first.wait_for("mark", kind="notice")["text"]:
        pass
    first.wait_for("state", state="command")
    assert "QUIT" in "".join(first.paper("printed"))


@pytest.mark.parametrize("mode", ["is_kiosk", "is_eliza_only"])
def test_eliza_alone_has_no_plain_line(system, open_site, mode):
    site = open_site(system._service, **{mode: True})
    assert "ELIZA alone" in site.call().ask("dial")["error"]


def test_a_replay_is_checked_and_bounded(site, monkeypatch):
    def start(*turns):
        record = {"turns": [{"say": say, "reply": reply} for say, reply in turns]}
        return site.call().ask("start", record=record, **ECHO)

    assert "error" not in start(("a", "A"), ("b", "AGAIN B"))
    assert start(("a", "A"), ("b", "B"))["turn"] == 2
    assert "too long" in start(*[("a", "A")] * 1001)["error"]
    monkeypatch.setattr(eliza_session, "MOST_INSTRUCTIONS", 100)
    assert "too long" in start(("a", "A"), ("b", "AGAIN B"))["error"]


def test_transcripts_are_kept_only_on_request_and_after_a_warning(open_site, tmp_path):
    assert open_site().call().ask("hello")["transcripts"] is None
    one, other = (open_site(transcripts=Transcripts(tmp_path / "kept")).call() for _ in range(2))
    one.start(**ECHO)
    assert "keeps a transcript" in one.ask("hello")["transcripts"]
    first = one.ask("type", text="=one")
    carried = {"record": {"turns": [first["turn"]]}, "transcript": first["transcript"]}
    for text in ("two", "other"):  # on another server; then again, with the second turn taken back
        other.ask("start", **ECHO, **carried)
        other.say(text)
    saved = sorted(
        [turn.say for turn in ctss.System().resume(path).turns] for path in tmp_path.glob("kept/*.json")
    )
    assert saved == [["=one", "other"], ["=one", "two"]]
    rows = [
        (row["conversation"] == first["transcript"], row["say"]) for row in logged_turns(tmp_path / "kept")
    ]
    assert rows == [(True, "'=one"), (True, "'two"), (False, "'other")]
    assert json.loads((tmp_path / "kept" / f"{first['transcript']}.json").read_text())["format"] == 3
