"""The workshop and matching, in a browser."""

import json

from .browsers import Chromium, add_file, expect, saved, say, start
from .test_workshop import SUMS


def test_a_program_is_typed_in_columns_mended_and_kept(ctss_site, visit):
    page = visit(ctss_site)
    page.run("() => { location.hash = '#workshop?program=nothing' }")
    page.see("#shop-file", "main.mad")
    page.click("#cards-text")
    page.type("\tprint comment $hi$\n\tx = (1\n\tend of program")
    page.click("#shop-run")
    page.see("#cards-lines .error", " " * 11 + "x = (1")
    page.see("#cards-place", "Line 2,")
    page.reload()
    page.see("#cards-lines div", "print comment", "x = (1", "end of program")
    page.drop({"Main.MAD": "\tprint comment $ho$\r\n\tend of program\r\n"})
    page.see("#shop-name", "my program (2)")
    page.click("#shop-run")
    page.see("#run-paper", "HO\n")
    page.see("#run-told", "It has ended")


def test_a_dropped_source_is_debugged_both_ways(ctss_site, session):
    page = session(ctss_site)
    add_file(page, "sums.mad", SUMS.encode())
    page.click("#shop-debug")
    page.locator("#run .think-source i").nth(4).click()
    expect(page.locator("#run-stops")).to_have_text("sums.mad:5")
    page.click("#run-go")
    expect(page.locator("#run-line")).to_be_focused()
    page.keyboard.type("  5\n")
    expect(total := page.locator("#run .think-variable", has_text="SUM").locator("span")).to_have_text("5")
    page.click("#run-go")
    expect(page.locator("#run-paper")).to_have_text("5 5")
    page.click("#run-back")
    expect(page.locator("#run-paper")).to_have_text("5")
    page.keyboard.press("b")
    expect(total).to_have_text("0")
    page.keyboard.press("e")
    expect(page.locator("#cards-place")).to_have_text("Line 4, column 12")
    with page.expect_download() as download:
        page.click("#shop-save")
    assert download.value.path().read_text().split() == SUMS.split()


def test_a_changed_eliza_travels_in_a_saved_conversation(ctss_site, session):
    page = session(ctss_site)
    page.click("#to-workshop")
    expect(page.locator("#cards-lines")).to_contain_text("$BUT$")
    page.fill("#cards-text", page.input_value("#cards-text").replace("$BUT$", "$yet$"))
    page.click("#shop-run")
    expect(page.locator(".notice")).to_contain_text("not Weizenbaum's")
    reply = say(page, "I want tea yet I hate it").inner_text()
    assert "TEA" in reply and "HATE" not in reply
    [[start_at, end, [line]]] = json.loads(record := saved(page, "Save JSON"))["change"]["eliza.mad"]
    assert end == start_at + 1 and "$YET$" in line

    other = session(ctss_site)
    add_file(other, "changed.json", record.encode())
    expect(other.locator(".notice")).to_contain_text("not Weizenbaum's")
    other.reload()
    say(other, "I want cake yet I hate it").click()
    other.click(".think-open")
    expect(other.locator("#think .think-edit")).to_be_visible()
    other.keyboard.press("e")
    expect(other.locator("#shop-name")).to_have_value("a changed 1965 ELIZA")
    other.select_option("#shop-file", "eliza.mad")
    expect(other.locator("#cards-lines div").nth(start_at)).to_contain_text("$YET$")


def test_a_transcript_or_a_conversation_is_matched(either_site, session):
    page = session(either_site)
    expect(page.locator("#to-workshop")).to_be_hidden()  # there is no CTSS
    start(page)
    replies = [
        say(page, line).text_content().removeprefix("ELIZA: ") for line in ("I am sad", "My dog is ill")
    ]
    transcript = f"I am sad\n{replies[0]}\n\nMy dog is <b>ill</b>\nPIGS MIGHT FLY\n"
    Chromium(page).drop({"talk.txt": transcript})
    expect(page.locator("#match-verdict")).to_contain_text("1 of 2 replies the same")
    expect(page.locator("#match-ranking td").nth(1)).to_have_text("1966, tape 300")
    expect(page.locator("#match-figure .square")).to_have_text(["", "X"])
    expect(page.locator(".differences .line")).to_have_text("My dog is <b>ill</b>")
    assert "PIGS MIGHT FLY" in saved(page, "Save the report") and saved(page, "Save the figure").startswith(
        "<svg"
    )
    expect(page.locator("#start-script option")).to_have_count(1)

    page.click("[data-view=whatif]")
    Chromium(page).drop({"notes.txt": "nothing but a note\n"})
    expect(page.locator(".alert")).to_contain_text("notes.txt was not taken. It is in no form of script")
    page.get_by_role("link", name="Match", exact=True).click()
    expect(page.locator("#match-verdict")).to_contain_text("2 of 2 replies the same")
