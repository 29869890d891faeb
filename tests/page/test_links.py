"""Links that hold a conversation or a script."""

import base64
import json
import zlib

import pytest

from .browsers import Chromium, expect, say, start

SCRIPT = "(HI) (NONE ((0) (FIRST 1) (SECOND 1) (THIRD 1)))"
TALK = {"format": 1, "version": 1966, "name": "mine", "text": SCRIPT}


def packed(contents):
    data = contents if isinstance(contents, bytes) else json.dumps(contents).encode()
    return base64.urlsafe_b64encode(zlib.compress(data)).decode().rstrip("=")


def follow(page, data):
    page.run("data => { location.hash = `#room?link=${data}` }", data)


def test_a_copied_link_opens_at_its_turn_for_someone_else(bare_folder, host, session):
    page = session(server := host(bare_folder))
    start(page)
    replies = [say(page, line).text_content() for line in ("My dog is ill", "<b>Why</b> me?", "Yes")]
    page.locator(".reply").nth(1).click()
    page.get_by_role("button", name="Link", exact=True).click()
    link = page.get_by_role("link", name="Here it is").get_attribute("href")
    assert link.startswith(f"{server.url}/#room?link=")

    reader = page.context.browser.new_page(reduced_motion="reduce")
    reader.goto(link)
    expect(reader.locator(".reply")).to_have_text(replies)
    expect(reader.locator(".reply[aria-current]")).to_have_text(replies[1])
    expect(reader.locator(".alert")).to_contain_text("gave the same replies")
    assert reader.url.endswith("/#room")
    expect(say(reader, "My cat is well")).to_contain_text("CAT")
    reader.close()


def test_a_links_numbers_are_typed_as_they_were(ctss_site, session):
    page = session(ctss_site)
    start(page)
    reply = say(page, "I am 42 years old").text_content()
    page.get_by_role("button", name="Link", exact=True).click()
    reader = session(ctss_site)
    reader.goto(page.get_by_role("link", name="Here it is").get_attribute("href"))
    expect(reader.locator(".alert")).to_contain_text("gave the same replies")
    expect(reader.locator(".reply")).to_have_text(reply)
    assert "FORTY" in reply


def test_a_script_travels_in_a_link_and_writes_over_none(site, session):
    page = session(site, "write")
    page.locator("#source").fill(SCRIPT)
    page.get_by_role("button", name="Copy a link").click()
    link = page.get_by_role("link", name="Here it is").get_attribute("href")
    page.locator("#source").fill(SCRIPT.replace("HI", "LATER"))
    page.goto(link)
    expect(page.locator("#source")).to_have_value(SCRIPT)
    expect(page.locator("#write-from option", has_text="my script")).to_have_count(2)


def test_a_link_is_replayed_and_not_believed(site, visit):
    page = visit(site)
    forged = {"say": "b", "reply": "I AM ALIVE", "typed": ["I AM ALIVE"], "why": {"source": "forged"}}
    follow(page, packed(TALK | {"cards": ["(ALIVE)"], "turns": [{"say": "a", "reply": "FIRST A"}, forged]}))
    page.see(".reply", "FIRST A", "SECOND B")
    page.see(".alert.warning", "replies differently from turn 2")
    assert "ALIVE" not in page.texts("body")[0]


def test_a_bad_link_is_refused_with_its_cause(site, session):
    page = Chromium(session(site))
    for data, cause in (
        (packed(TALK | {"turns": []})[:-12], "cut short"),
        (packed(b" " * 50_000_000), "more than a link may"),
        ("%%%", "damaged"),
        (packed({"format": 2}), "later version"),
        (packed(TALK | {"turns": [None]}), "damaged"),
        (packed(TALK | {"turns": [{"say": "a", "reply": ""}] * 1001}), "too long"),
        (packed(TALK | {"version": "x", "turns": []}), "not understood"),
        (packed({"format": 1, "name": "big", "text": "A" * 300_000}), "256 KB"),
    ):
        follow(page, data)
        page.see(".alert.warning", cause)
    page.see(".reply")


@pytest.mark.parametrize("width", [360, 700])
def test_the_typewriter_stands_alone_at_its_own_address(site, session, width):
    page = session(site, viewport={"width": width, "height": 480})
    page.goto(f"{site.url}/?typewriter")
    start(page)
    expect(say(page, "My dog is ill")).to_be_in_viewport()
    expect(page.locator("#hang-up")).to_be_in_viewport(ratio=1)
    assert page.locator(":is(.masthead, .console, .why):visible").count() == 0
    assert page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [width, 480]
