"""The lesson in docs/class.md, on a published site. All that is pressed or typed here is quoted there."""

from pathlib import Path

from .browsers import expect, say

LESSON = " ".join((Path(__file__).parents[2] / "docs" / "class.md").read_text(encoding="utf-8").split())


def quoted(words):
    assert words in LESSON
    return words


def test_an_hour_with_eliza(ctss_folder, host, session):
    def press(name):
        quoted(f"**{name}**")
        page.locator(":is(button, a):visible", has_text=name).last.click()

    def start():
        press("Start talking")
        expect(page.locator("#line")).to_be_focused()

    page = session(site := host(ctss_folder))
    start()
    expect(say(page, quoted("Men are all alike."))).to_contain_text("ALL ALIKE")

    say(page, quoted("My mother takes care of me.")).click()
    expect(page.locator("#why .key").first).to_have_text("MY")
    press("Dictionary")
    expect(page.locator(".card h3", has_text="MOTHER")).to_be_visible()

    press("Write your own")
    expect(page.locator("#verdict")).to_contain_text("Ready to play")
    page.locator("#source").press("Control+End")
    page.keyboard.insert_text(quoted("(HATE ((0 HATE 0) (WHAT IS WRONG WITH 3)))"))
    press("Play it")
    expect(page.locator(".greeting")).to_contain_text("WHAT IS GROWING")
    expect(say(page, quoted("I hate slugs"))).to_contain_text("WHAT IS WRONG WITH SLUGS")

    press("Hang up")
    page.locator("#year-1965").check()
    page.locator("#start-script").select_option(label=quoted("The doctor of 1966 (tape 200)"))
    start()
    expect(say(page, quoted("I am 42 years old"))).to_contain_text("FORTY")
    press("Type it again with its digits")
    page.locator(".reply", has_text="PROTECTION MODE VIOLATION").click()
    press("Watch it think")
    press("Go back to the cause")
    expect(page.locator("#think-story")).to_have_attribute("data-kind", "cause")

    press("Edit this line")
    expect(editor := page.locator("#cards-text")).to_be_focused()
    page.locator("#shop-file").select_option(quoted("listrd.mad"))
    expect(page.locator("#cards-lines div").nth(int(quoted("64")) - 1)).to_contain_text(quoted("Z(12)"))
    comma = (text := editor.input_value()).index(",", text.index("Z(12)"))
    editor.evaluate("(area, at) => (area.focus(), area.setSelectionRange(at, at))", comma)
    page.keyboard.type(quoted(" .AND. N .NE. 0"))
    press("Build")
    expect(page.locator("#shop-verdict")).to_contain_text("Built")
    press("Beside the original")
    mended = quoted("IS IT BECAUSE YOU ARE 42 YEARS OLD THAT YOU CAME TO ME")
    expect(page.locator(".answer.differs")).to_contain_text(["PROTECTION MODE VIOLATION", mended])
    expect(page.locator(".change :is(del, ins)")).to_contain_text(["Z(12)", "N .NE. 0"])

    page.locator("#branches").get_by_role("button", name=quoted("Carry on")).last.click()
    press("Link")
    (teacher := session(site)).goto(page.locator(".alert a").get_attribute("href"))
    expect(teacher.locator(".reply")).to_contain_text(mended)
    expect(teacher.locator(".notice")).to_contain_text("This is not Weizenbaum's 1965 ELIZA")
