"""The dictionary, the comparison and the editor, in Chromium."""

from ctss._eliza.selection import our_script

from .browsers import add_file, expect, say, start

HARBOUR = b"""initial: Welcome to the harbour.
post: my your
key: xnone
  decomp: *
    reasmb: Tell me about the tide.
key: boat 2
  decomp: * boat is *
    reasmb: How long has it been (2) ?
"""


def test_the_dictionary_has_every_word_and_can_be_searched(site, session, garden):
    page = session(site, "dictionary")
    expect(page.locator(".card")).to_have_count(len(our_script().entries) + 3)
    assert {*page.locator(".card h3").all_text_contents()} == {
        *our_script().by_word,
        "NONE",
        "MEMORY",
        "(greeting)",
    }
    add_file(page, "garden", garden.encode("utf-16"))
    expect(page.locator("#cards")).to_contain_text("DANDELIONS")
    page.get_by_label("Search").fill("weeds")
    expect(page.locator(".card h3")).to_have_text(["WEEDS", "DANDELIONS"])
    page.get_by_label("Search").fill("sun")
    expect(page.locator(".card")).to_have_count(1)
    for text in ("rank 2", "Becomes YOUR", "(/FLOWER)", "HOW MUCH SUN DO YOUR"):
        expect(page.locator(".card")).to_contain_text(text)
    page.locator(".card").get_by_role("link", name="FLOWER").click()
    expect(page.locator(".card h3")).to_have_text(["ROSES", "MY"])
    page.go_back()
    expect(page.get_by_label("Search")).to_have_value("sun")
    page.get_by_label("Search").fill("shéd")
    expect(page.locator(".card h3")).to_have_text(["(greeting)"])
    page.goto(f"{site.url}/#dictionary?script=100")
    expect(page.locator("#dictionary-count")).to_contain_text("no tape 100")


def test_back_finds_the_place_in_the_dictionary(site, session):
    page = session(site, "dictionary")
    link = page.locator(".card .key").last
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    page.wait_for_function("place => scrollY !== place", arg=place)
    page.get_by_role("link", name="About").click()
    page.go_back()
    page.go_back()
    expect(page.locator(".card.found")).to_have_count(0)
    page.wait_for_function("place => scrollY === place", arg=place)
    assert place > 0


def test_a_translated_script_is_compared_and_searched_as_it_was_written(site, session):
    page = session(site, "compare")
    for word in (b"harbour", b"quay"):
        add_file(page, word.decode(), HARBOUR + b"  decomp: $ * boat *\n    reasmb: Back to the %s.\n" % word)
        expect(page.locator("#comparison th").last).to_have_text(word.decode())
    expect(page.locator("del, ins")).to_have_text(["HARBOUR.", "QUAY."])
    page.goto(f"{site.url}/#dictionary?script=file:quay&search=quay")
    expect(page.locator(".card .pattern")).to_have_text(["* BOAT IS *", "$ * BOAT *"])


def test_the_paper_says_when_its_script_has_been_edited(site, session):
    page = session(site, "write")
    page.get_by_role("button", name="Play it").click()
    expect(say(page, "Roses")).to_contain_text("WHAT COLOUR")
    page.go_back()
    page.locator("#write-from").select_option(label="A blank script")
    page.get_by_label("Your script").fill("(ANEW) (NONE ((0) (YES)))")
    expect(page.locator("#verdict.ready")).to_be_visible()
    page.get_by_role("link", name="Machine room").click()
    page.get_by_role("button", name="Start again with the new text").click()
    expect(page.locator(".greeting")).to_contain_text("ANEW")
    expect(page.locator("#advice")).to_be_empty()


def test_two_scripts_differences_are_marked(site, session, garden):
    page = session(site, "compare")
    add_file(page, "before", garden.encode())
    expect(page.locator("#comparison th").last).to_have_text("before")
    add_file(
        page, "after", garden.replace("MUCH SUN", "MUCH RAIN").replace("(ME = YOU)", "(I = YOU)").encode()
    )
    expect(page.locator("#compare-count")).to_contain_text(
        "1 word changed, 1 only on the left, 1 only on the right"
    )
    expect(page.locator("del")).to_have_text(["ME = YOU", "SUN"])
    page.reload()
    expect(page.locator("ins")).to_have_text(["I = YOU", "RAIN"])


def test_a_script_is_written_mended_and_played(site, session, garden):
    page = session(site, "write")
    source = page.get_by_label("Your script")
    source.fill(garden.replace("=WEEDS", "=WEED"))
    page.get_by_role("button", name="Line 7").click()
    assert "DANDELIONS" in source.evaluate("s => s.value.slice(s.selectionStart, s.selectionEnd)")
    source.fill(garden)
    expect(page.locator("#verdict")).to_contain_text("Ready to play")
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#line")).to_be_focused()
    expect(say(page, "Big weeds")).to_contain_text("PULL THE BIG ONES")
    add_file(page, "huge", b"x" * 300_000)
    expect(page.get_by_role("alert")).to_contain_text("over the limit of 256 KB")


def test_no_draft_is_lost_and_no_original_is_written_over(site, session, garden):
    page = session(site, "write")
    source, menu = page.get_by_label("Your script"), page.locator("#write-from")
    source.fill("(MINE) (NONE ((0) (YES)))")
    for label, text in (("Our own therapist (tape 300)", "NONE"), ("A fuller example", "POTTING")):
        menu.select_option(label=label)
        page.wait_for_function("text => document.getElementById('source').value.includes(text)", arg=text)
    add_file(page, "garden", garden.encode())
    expect(source).to_have_value(garden)
    add_file(page, "nothing", b"")
    expect(page.get_by_role("alert")).to_contain_text("nothing was not taken. It is empty.")
    source.fill(garden.replace("SHED", "BARN"))
    page.get_by_role("button", name="Play it").click()
    expect(page.locator(".greeting")).to_contain_text("BARN")

    later = page.context.new_page()
    page.close()
    later.on("dialog", lambda dialog: dialog.accept())
    later.goto(f"{site.url}/#write")
    source, menu = later.get_by_label("Your script"), later.locator("#write-from")
    expect(later.get_by_label("Name")).to_have_value("garden, edited")
    for label, text in (("garden", garden), ("my script", "(MINE) (NONE ((0) (YES)))")):
        menu.select_option(label=label)
        expect(source).to_have_value(text)
    later.get_by_role("button", name="Delete all my scripts").click()
    expect(menu.locator("option")).to_have_count(4)


def test_a_translated_script_gets_its_program_and_keeps_its_working_out_of_the_way(ctss_site, session):
    page = session(ctss_site)
    add_file(page, "harbour", HARBOUR)
    expect(page.get_by_role("radio", name="1966")).to_be_checked()
    start(page)
    say(page, "My boat is in my garden").click()
    expect(page.locator("#why")).to_contain_text("translated")
    assert "+" not in page.locator("#why").inner_text()
    page.get_by_role("link", name="See the script").click()
    expect(page.locator("#cards")).to_contain_text("HOW LONG HAS IT BEEN")
    assert "+" not in page.locator("#cards").inner_text()
    page.get_by_label("Show the working").check()
    expect(page.locator("#cards")).to_contain_text("+START")
