"""The typewriter and its card, in Chromium."""

import json
import re

import ctss
from ctss._eliza.cost import Cost
from ctss._eliza.selection import our_script
from ctss._server import page_socket
from ctss._server import web as server
from ctss._server.addresses import PublicUrl
from ctss._server.transcripts import Transcripts

from .browsers import add_file, expect, saved, say, say_with_digits, start

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>"
#: Asks with a message of each size in bytes, on one socket. Most of the characters take two bytes.
ASK_WITH_SIZES = """async sizes => {
  const socket = new (await import("./static/socket.js")).Socket();
  await new Promise((onOpen) => socket.connect({ onOpen, onEvent() {}, onClose() {} }));
  const outcomes = [];
  for (const size of sizes) {
    const spare = size - JSON.stringify({ do: "hello", id: 1, padding: "" }).length;
    const padding = "é".repeat(spare >> 1) + "x".repeat(spare & 1);
    const asked = socket.ask("hello", { padding });
    outcomes.push(await asked.then(({ tapes }) => tapes, ({ message }) => message));
  }
  return outcomes;
}"""


def test_a_conversation_by_keyboard_is_explained_saved_and_survives_a_reload(site, session, tmp_path):
    lines = ["My mother hates me", "My mother hates me"]
    with ctss.System() as system, system.eliza() as doctor:
        replies = [doctor.say(line) for line in lines]
        doctor.save(tmp_path / "saved.json")
    page = session(site)
    page.locator("#begin").press("Enter")
    expect(page.locator("#line")).to_be_focused()
    page.keyboard.type(f"{lines[0]}\n")
    expect(page.get_by_role("log")).to_contain_text(f"ELIZA: {replies[0]}")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#why")).to_be_focused()
    expect(page.locator("#why .words").last).to_have_text("HATES YOU")
    page.locator("#why .key").press("Enter")
    expect(page.locator(".card.found h3")).to_have_text("MY")
    expect(page.locator(".card.found mark")).to_contain_text(replies[0].removesuffix("MOTHER"))

    page.go_back()
    page.reload()
    expect(page.locator(".reply")).to_contain_text([replies[0]])
    expect(page.locator("#line")).to_be_focused()
    expect(say(page, lines[1])).to_contain_text(replies[1])
    assert saved(page, "Save text").splitlines() == [
        f"ELIZA: {doctor.greeting}",
        f"You: {lines[0]}",
        f"ELIZA: {replies[0]}",
        f"You: {lines[1]}",
        f"ELIZA: {replies[1]}",
    ]
    assert json.loads(saved(page, "Save JSON")) == json.loads((tmp_path / "saved.json").read_text())

    page.get_by_role("button", name="Hang up").click()
    page.keyboard.type("oh well\n")  # which presses nothing
    expect(page.locator(".reply")).to_have_count(2)
    start(page)
    page.get_by_role("link", name="What if").click()
    page.locator("#sheets").get_by_role("button", name="Carry on").click()
    expect(page.locator(".reply")).to_contain_text(replies)


def test_the_computer_keeps_a_conversation_only_if_asked_and_deleting_reaches_every_tab(site, session):
    page = session(site)
    start(page)
    say(page, "I remember a zeppelin").click()
    page.locator("#line").fill("and a walrus")
    other = page.context.new_page()
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto(f"{site.url}/#whatif")
    expect(other.locator("#whatif-count")).to_contain_text("nothing to compare")
    assert other.evaluate("localStorage.length") == 0
    page.get_by_role("link", name="What if").click()
    page.get_by_role("checkbox", name="Keep my conversations").check()
    expect(other.locator("#sheets")).to_contain_text("Kept on this computer")

    other.get_by_role("button", name="Delete them all").click()
    expect(page.locator("#sheets li")).to_have_count(0)
    for tab in (page, other):
        held = tab.content() + tab.evaluate("JSON.stringify([localStorage, sessionStorage, line.value])")
        assert not re.search("zeppelin|walrus", held, re.IGNORECASE)
    page.go_back()
    start(page)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#line")).to_have_value("")


def test_two_visitors_at_once(site, session):
    one, other = session(site), session(site)
    start(one)
    start(other)
    expect(say(one, "I remember a zeppelin")).to_contain_text("ZEPPELIN")
    expect(say(other, "I remember a walrus")).to_contain_text("WALRUS")
    expect(one.locator("#users")).to_have_text("2")
    assert "WALRUS" not in one.content().upper()
    assert "ZEPPELIN" not in other.content().upper()


def test_the_page_sends_the_longest_message_that_the_server_takes_and_no_longer(site, session):
    limit = page_socket.LONGEST_MESSAGE
    too_long, longest = session(site).evaluate(ASK_WITH_SIZES, [limit, limit - 1])
    assert "too long for the page to send" in too_long
    assert longest == [300]


def test_markup_stays_text(site, session, garden):
    page = session(site, "listing")
    add_file(page, MARKUP, f"; {MARKUP}\n{garden}".encode())
    expect(page.locator("#listing-text")).to_contain_text(MARKUP)
    page.get_by_role("link", name="Machine room").click()
    page.locator("#start-script").select_option(label=MARKUP)
    start(page)
    say(page, MARKUP).click()
    expect(page.locator(".said")).to_contain_text(MARKUP)
    expect(page.locator("#status")).to_contain_text(MARKUP)
    page.reload()
    expect(page.locator(".said")).to_contain_text(MARKUP)
    assert page.locator("body img, body script").count() == 0


def test_the_typewriter_prints_fifteen_characters_a_second_until_told_to_skip(site, session):
    page = session(site, paced=True)
    page.clock.install(time=0)
    page.clock.pause_at(3600)
    start(page)
    greeting = str(our_script().greeting)[1:-1]
    page.clock.run_for(2040)
    assert page.locator(".greeting").text_content() == f"ELIZA: {greeting[:30]}"
    page.keyboard.press("Escape")
    expect(page.locator(".greeting")).to_contain_text(greeting)


def test_the_papers_prompts_are_played_on_a_phone_where_every_view_fits(site, session):
    page = session(site, viewport={"width": 320, "height": 640})
    page.get_by_role("button", name="Play the 1966 prompts").click()
    expect(page.locator(".reply")).to_have_count(15)
    expect(page.locator(".said").last).to_contain_text("Bullies.")
    expect(page.locator("#line")).to_be_focused()
    assert len({link.bounding_box()["y"] for link in page.locator(".masthead a:visible").all()}) == 2
    page.locator(".reply").last.click()
    expect(page.locator("#why-title")).to_be_in_viewport()
    for link in page.locator(".masthead a:visible").all():
        link.click()
        page.locator(
            ".view:visible :is(.reply, .card, .heading span, th, #verdict, .lede):visible"
        ).first.wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") == 320, link.text_content()


def test_weizenbaums_eliza_and_a_plain_line_at_once(ctss_site, session):
    one, other = session(ctss_site), session(ctss_site)
    start(one)
    expect(one.locator("#paper")).to_contain_text("LOGGED IN")
    other.get_by_role("button", name="Log in to the computer").click()
    other.locator("#line").fill("login guest")
    other.keyboard.press("Enter")
    expect(other.locator("#line")).to_have_attribute("type", "password")
    other.keyboard.type("system\n")
    expect(one.locator("#users")).to_have_text("1")
    say(one, "I am tired").click()
    expect(one.locator("#why")).to_contain_text("own lists")
    other.get_by_role("button", name="Quit").click()
    expect(other.locator("#paper")).to_contain_text("QUIT")
    expect(other.locator(".typed")).to_have_text(["login guest"])

    other.reload()
    expect(other.locator("#paper")).to_contain_text("QUIT")
    expect(other.get_by_role("button", name="Interrupt")).to_be_visible()


def test_the_1965_cards_a_crash_taken_back_and_a_lesson_taken_away(ctss_site, session):
    page = session(ctss_site)
    card = page.locator("#why")
    start(page)
    say(page, "My dog is ill").click()
    expect(page.locator("#line")).to_be_focused()
    expect(card).to_contain_text(re.compile(r"[\d,]+ instructions: 0\.\d+ seconds on a real 7094"))
    say(page, "No, my mother hates me")
    expect(card.locator("del")).to_have_text(", MY MOTHER HATES ME")
    say_with_digits(page, "I slept 3 hours").click()
    expect(card).to_contain_text("broke down")
    page.get_by_role("button", name="Take that line back").click()
    expect(page.locator("#line")).to_have_value("I slept 3 hours")
    expect(say(page, "Trains")).to_contain_text("BUT YOUR DOG IS ILL")
    page.locator(".reply").last.click()
    expect(card.locator("q")).to_have_text("My dog is ill")
    expect(card.locator(".words").last).to_have_text("DOG IS ILL")

    say(page, "The weather is awful.")
    expect(card.locator("del")).to_contain_text("THE WEATHER IS AWFUL")
    expect(card).to_contain_text("no words are left")

    page.keyboard.type("* hi ((hi 0) (hello from 2))\n+\n")
    page.get_by_role("button", name="Leave the lesson").click()
    expect(page.locator(".said").last).to_contain_text("start")
    expect(say(page, "Hi Boston")).to_contain_text("HELLO FROM BOSTON")
    assert "(HELLO FROM 2)" in saved(page, "Save script")


def test_the_wait_for_loading_can_be_skipped_under_a_path_prefix(open_site, session, monkeypatch):
    monkeypatch.setattr(Cost, "seconds", 1000)
    site = open_site(authentic=True, public_urls=(PublicUrl.parse("https://school.example/fun"),))
    site.url += "/fun"
    page = session(site)
    start(page)
    expect(page.locator("#loading")).to_contain_text("1000 seconds")
    page.get_by_role("button", name="Skip the wait").click()
    expect(page.locator(".greeting")).to_be_visible()
    expect(page.locator("#line")).to_be_focused()


def test_the_kiosk_plays_when_idle_and_forgets_each_visitor(open_site, session, tmp_path):
    site = open_site(is_kiosk=True, transcripts=Transcripts(tmp_path / "kept"))
    page = session(site, "write", clock=True)
    history = page.evaluate("history.length")
    expect(page.locator(".said").first).to_contain_text("Men are all alike.")
    expect(page.locator(".reply").first).to_be_visible()
    expect(page.locator("#transcripts")).to_contain_text("keeps a transcript")

    page.keyboard.type("I remember a zeppelin\n")
    expect(page.locator(".reply")).to_have_text(re.compile("ZEPPELIN"))
    page.keyboard.press("Tab")
    expect(page.locator("#why .key")).to_be_in_viewport()
    expect(page.locator("#line")).to_be_focused()
    assert page.locator(":is(a, select, button:not(.reply)):visible").count() == 0
    page.keyboard.type("and a walrus")
    page.clock.fast_forward(76_000)
    expect(page.locator("#sign")).to_contain_text("still there")
    page.clock.fast_forward(15_000)
    expect(page.locator(".said").first).to_contain_text("Men are all alike.")

    page.keyboard.press("Backspace")
    for key in ("ArrowUp", "Control+z"):
        page.keyboard.press(key)
    expect(page.locator("#line")).to_have_value("")
    assert not re.search("ZEPPELIN|WALRUS", page.content().upper())
    expect(page.locator(".greeting")).to_be_visible()
    page.keyboard.type("and a walrus")
    page.clock.fast_forward(76_000)
    page.keyboard.press("Escape")  # also while it asks whether anyone is there
    expect(page.locator("#line")).to_have_value("")
    assert page.evaluate("[localStorage.length, sessionStorage.length, history.length]") == [0, 0, history]
    assert len((tmp_path / "kept" / "turns.csv").read_text().splitlines()) == 2  # none of the showings


def test_no_script_has_a_lookbehind_which_old_safari_cannot_parse():
    static = server._STATIC
    assert not [path.name for path in static.glob("*.js") if re.search(r"\(\?<[=!]", path.read_text())]
