"""Watch it think, in the browser."""

from .browsers import Chromium, expect, say, say_with_digits, start

TOLD, MARKED = ".think-told", ".think-source [aria-current]"


def test_it_is_stepped_by_keys_and_opens_again_after_a_reload_and_on_another_server(open_site, session):
    page = Chromium(session(site := open_site()))
    page.click("#begin")
    page.see(".greeting", "")
    page.type("My dog is ill\n")
    page.see(".reply", "YOUR DOG")
    page.click(".reply")
    page.click(".think-open")
    page.see(TOLD, "has become a list")
    page.click('[data-stage="decompose"] > .think-stage-key')
    page.see(TOLD, "It tries the pattern")
    page.see(".list-text .slip-cell", "YOUR", "DOG", "IS", "ILL")
    page.type("s")
    page.see(MARKED, "PATTRN = GIVEN")
    page.see(".think-call", "DOCTOR", "ANSWER", "MATCH")
    page.reload()
    page.see(MARKED, "PATTRN = GIVEN")
    site.close()
    page.see(".think-remark", "does not answer")
    open_site(port=site.port)
    page.see(".think-remark:empty", "")
    page.type("o")
    page.see(MARKED, "TERM = NEXT.(PATTRN)")
    page.type("bb")
    page.see(".think-call", "DOCTOR", "ANSWER")


def test_it_plays_to_the_end_on_a_phone_and_gives_the_keyboard_back(site, session):
    page = session(site, viewport={"width": 390, "height": 800}, clock=True)
    start(page)
    say(page, "<b>Bananas</b>").click()
    page.get_by_role("button", name="Hang up").click()
    page.get_by_role("button", name="Watch it think").press("Enter")
    expect(page.locator(".think-said")).to_have_text("<b>Bananas</b>")
    for pane in (".slip-cell", MARKED):
        expect(page.locator(pane).first).to_be_in_viewport()
    page.keyboard.press("ArrowLeft")
    expect(page.locator(TOLD)).to_contain_text("You have pressed Return")
    page.get_by_role("button", name="Print", exact=True).click()
    expect(page.locator(TOLD)).to_contain_text("a letter at a time")
    told = page.locator(TOLD).inner_text()
    page.keyboard.press("p")
    for _ in range(5):
        expect(page.locator(TOLD)).not_to_have_text(told)
        assert page.evaluate("() => think.scrollWidth") <= 390
        if "The turn is over" in (told := page.locator(TOLD).inner_text()):
            break
        page.clock.fast_forward(10_000)
    expect(page.locator(".think-play")).to_have_text("Play")
    page.get_by_role("slider").press("Home")
    expect(page.locator(TOLD)).to_contain_text("You have pressed Return")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Watch it think")).to_be_focused()
    page.wait_for_url(lambda url: "think" not in url)
    page.keyboard.press("Enter")
    expect(page.locator(TOLD)).to_contain_text("has become a list")
    page.go_back()
    expect(page.locator("#think")).to_be_hidden()
    expect(page.locator(".said")).to_contain_text("Bananas")


def test_a_loop_that_prints_nothing_has_a_card_that_leads_to_its_cause(ctss_site, session, monkeypatch):
    monkeypatch.setattr("ctss._eliza.original.Original.most_work", 3_000_000)
    page = session(ctss_site)
    page.locator("#start-script").select_option("200")
    start(page)
    say_with_digits(page, "I am 7 today").click()
    page.get_by_role("button", name="Watch it think").click()
    expect(page.locator(TOLD)).to_contain_text("It is still going")
    page.get_by_role("button", name="Go back to the cause").click()
    expect(page.locator(TOLD)).to_contain_text("7 is left as a bare number")
    page.get_by_role("button", name="DATUM").click()
    expect(page.locator(".think-remark")).to_have_text("The marked line is about to change DATUM.")


def test_an_innocent_line_leads_back_to_the_digits_that_did_the_damage(ctss_site, session):
    page = session(ctss_site)
    page.locator("#start-script").select_option("200")
    start(page)
    say_with_digits(page, "My daughter is 7")
    for line in ("Yes", "No", "Perhaps", "I am sad", "My mother", "Rain", "Snow"):
        reply = say(page, line)
    reply.click()
    expect(page.locator("#why q")).to_have_text("My daughter is 7")
    page.get_by_role("button", name="Watch it think").click()
    page.get_by_role("button", name="Go back to the cause").click()
    expect(page.locator(".think-said")).to_have_text("My daughter is 7")
    expect(page.locator("#think-story")).to_have_attribute("data-kind", "cause")
    page.get_by_role("button", name="Back to the paper").click()
    page.get_by_role("button", name="Go back to before").click()
    expect(page.locator("#line")).to_have_value("My daughter is 7")
    expect(page.locator(".reply")).to_have_count(0)
