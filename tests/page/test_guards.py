"""What the server refuses."""

import re

import aiohttp
import pytest
from aiohttp import WSCloseCode

from ctss._server import page_socket
from ctss._server import web as server


def test_the_page_needs_only_its_own_files(site):
    response, html = site.get("/")
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "*" not in policy
    wanted, fetched = set(re.findall(r'(?:src|href)="static/([^"]+)"', html)), set()
    while wanted:
        fetched.add(name := wanted.pop())
        response, text = site.get(f"/static/{name}")
        assert response.status == 200, name
        assert not re.search(r"https?://(?!www.w3.org/2000/svg)|innerHTML", text), name
        wanted |= set(re.findall(r'"\./([\w.-]+)"', text)) - fetched
    assert fetched | {"index.html"} == {path.name for path in server._STATIC.iterdir()}


@pytest.mark.parametrize("path", ["/static/..%2Fserver.py", "/static/", "/server.py", "/static/nothing.js"])
def test_no_other_file_is_served(site, path):
    response, _ = site.get(path)
    assert response.status == 404
    assert response.headers["X-Content-Type-Options"] == "nosniff"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8094", 200),
        ("[::1]:8094", 200),
        ("museum.example", 403),
        ("localhost.example", 403),
        ("127.0.0.1.example", 403),
        ("[", 403),
    ],
)
def test_it_answers_only_to_its_own_names(site, host, status):
    assert site.get("/", Host=host)[0].status == status


@pytest.mark.parametrize("origin", ["http://museum.example", "null", "http://127.0.0.1", ""])
def test_another_sites_page_gets_no_socket(site, origin):
    with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
        site.call(headers={"Origin": origin})
    assert refusal.value.status == 403


def test_its_own_page_gets_one(site):
    hello = site.call(origin=site.url).ask("hello")
    offered = {"ctss": False, "lines": False, "workshop": True, "versions": [1966], "tapes": [300]}
    assert hello == {"id": 1, "authentic": False, "kiosk": False, "transcripts": None} | offered


@pytest.mark.parametrize("text", ["hello", "[]", "[" * 100_000], ids=["text", "list", "deep"])
def test_what_is_not_a_request_closes_the_socket(site, text):
    caller = site.call()
    site.run(caller.socket.send_str(text))
    assert caller.close_code() == WSCloseCode.POLICY_VIOLATION


def test_an_oversized_message_closes_the_socket(site):
    caller = site.call()
    with pytest.raises((TypeError, ConnectionError)):  # no answer comes
        caller.ask("script", name="big", text="x" * page_socket.LONGEST_MESSAGE)
    assert caller.close_code() in (WSCloseCode.MESSAGE_TOO_BIG, WSCloseCode.ABNORMAL_CLOSURE)


@pytest.mark.parametrize(
    ("action", "details", "complaint"),
    [
        ("fly", {}, "not understood"),
        (["type"], {}, "not understood"),
        ("type", {"text": 5}, "not understood"),
        ("type", {"text": "hello"}, "Start a conversation"),
        ("type", {"text": "x" * 2001}, "Split it"),
        ("start", {"version": 1966, "tape": "pyproject.toml"}, "not understood"),
        ("start", {"version": 1966, "tape": True}, "not understood"),
        ("start", {"version": 1966, "tape": 7}, "There is no script 7"),
        ("start", {"version": 1984, "tape": 300}, "no ELIZA of 1984"),
        ("start", {"version": 1965, "tape": 300}, "ctss install"),
        ("start", {"version": 1966, "name": "mine", "text": "(HI) (A"}, "mine, line 1: error"),
        ("script", {"tape": 100}, "There is no script 100"),
        ("dial", {}, "ctss install"),
    ],
)
def test_a_bad_request_is_explained_and_the_socket_goes_on(site, action, details, complaint):
    caller = site.call()
    assert complaint in caller.ask(action, **details)["error"]
    assert caller.ask("hello")["tapes"] == [300]


def test_a_scripts_name_and_text_never_name_a_file(site, tmp_path, garden):
    (path := tmp_path / "garden").write_text(garden)
    caller = site.call()
    assert caller.ask("script", name=str(path), text=str(path))["dictionary"] is None
    assert "error" in caller.ask("start", version=1966, name=str(path), text=str(path))


def test_a_flood_is_refused_and_then_cut_off_while_others_are_served(site):
    caller, answers = site.call(), []
    with pytest.raises(TypeError):  # the socket closes
        for _ in range(100 * page_socket.MOST_TOKENS):
            answers.append(caller.ask("watch", on=False).get("error"))
    assert not any(answers[: page_socket.MOST_TOKENS])
    assert any(answer and "Wait a moment" in answer for answer in answers)
    assert caller.close_code() == WSCloseCode.POLICY_VIOLATION
    assert site.call().start()


def test_the_longest_message_is_not_taken_for_a_flood(site):
    caller = site.call()
    caller.ask("hello")
    assert "error" not in caller.ask(
        "start", version=1966, tape=300, more="x" * (page_socket.LONGEST_MESSAGE - 200)
    )


def test_a_page_too_many_is_told_to_try_later(site, monkeypatch):
    monkeypatch.setattr(server, "SPARE_PAGES", 0)
    site.conversations.most = 1
    first = site.call()
    assert "error" not in first.ask("hello")
    assert site.call().close_code() == WSCloseCode.TRY_AGAIN_LATER


def test_a_page_that_has_gone_to_sleep_is_not_logged_as_a_flood(site, monkeypatch):
    refusals = []
    monkeypatch.setattr(server.log, "refusal", lambda *what: refusals.append(what))
    with monkeypatch.context() as patch:  # the next page must not have to answer so soon
        patch.setattr(server, "_HEARTBEAT", 0.1)
        assert site.call(autoping=False).close_code()
    assert "error" not in site.call().ask("hello") and refusals == []
