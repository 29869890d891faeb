"""What only a published site has, in real browsers."""

import gzip
import json
import shutil

from tests.page.browsers import Chromium, expect, saved, say, start

HELLO = "           PRINT COMMENT $GREETINGS$\n           END OF PROGRAM\n"
LOOP = "AGAIN      PRINT COMMENT $AND AGAIN$\n           TRANSFER TO AGAIN\n           END OF PROGRAM\n"
IS_KEPT_FOR_OFFLINE = "() => Boolean(navigator.serviceWorker.controller)"


def command(page, line, printed="\nR "):
    """Type it, and wait until CTSS has printed that since."""
    page.locator("#line").fill(line)
    before = page.evaluate("paper.textContent.length")
    page.locator("#line").press("Enter")
    Chromium(page).until(f"() => paper.textContent.slice({before}).includes({json.dumps(printed)})")


def log_in(page):
    page.click("#dial")
    expect(page.locator("#line")).to_have_attribute("placeholder", "Type a command")
    command(page, "login visitor")


def put(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("#drawer-file").set_input_files(file)
    expect(page.locator("#drawer-said")).to_contain_text(f"{name} is now")


def open_files(page):
    page.click("#open-drawer")
    expect(page.locator("#drawer-said")).to_be_empty()
    return page.locator("#drawer-files li")


def test_after_one_visit_all_of_it_works_with_no_network(ctss_folder, host, visit, garden):
    page = visit(server := host(ctss_folder))
    page.until(IS_KEPT_FOR_OFFLINE)
    server.close()
    page.go(f"{server.url}/?again")  # Marionette's reload would pass the service worker by
    page.click("#start:not([hidden]) #begin")
    page.see(".greeting", "I AM THE DOCTOR")
    page.type("Men are all alike.\n")
    page.see(".reply", "DID YOU THINK THEY MIGHT NOT BE ALL ALIKE")
    page.click(".reply")
    page.see("#why .key", "ARE")
    page.click(".think-open")
    page.see(".think-source [aria-current]", "")
    page.click("#think-close")
    page.drop({"café.txt": garden.replace("SHED", "CAFÉ")})
    page.see("#start-script", "café.txt")
    page.click("#hang-up")
    page.click("#start:not([hidden]) #dial")
    page.see('#line[placeholder="Type a command"]', "")
    page.type("login visitor\nr doctor 300\nMy dog is ill\n")
    page.until("() => paper.textContent.includes('YOUR DOG')")


def test_a_visitors_ctss_outlasts_tabs_and_sites(ctss_folder, publish, host, session, home, tmp_path, invoke):
    folder = shutil.copytree(ctss_folder, tmp_path / "www" / "a" / "b")
    page = session(server := host(folder))
    page.check("#keep-start")
    log_in(page)
    open_files(page)
    put(page, "hello.mad", HELLO)
    page.click("#drawer-close")
    command(page, "mad hello")

    other = page.context.new_page()
    other.on("dialog", lambda dialog: dialog.accept())
    other.goto(f"{server.url}/index.html")
    other.click("#dial")
    expect(other.locator(".alert")).to_contain_text("in use in another tab")
    Chromium(page).until(IS_KEPT_FOR_OFFLINE)
    page.close()  # with the visitor still logged in

    (tmp_path / "new.txt").write_text("(NEW) (NONE ((0) (NEWER)))")
    publish(home, "--script", tmp_path / "new.txt", folder=folder)
    other.reload()
    expect(other.locator("#start-script")).to_contain_text("new.txt")
    log_in(other)
    command(other, "loadgo hello", "GREETINGS")
    expect(open_files(other)).to_contain_text(["hello.bss", "hello.mad"])
    assert saved(other, "hello.mad") == HELLO
    expect(other.locator("#keep-drawer")).not_to_be_checked()
    put(other, "later.mad", HELLO)
    other.click("#drawer-close")
    other.click("#hang-up")
    other.reload()
    expect(open_files(other)).to_contain_text(["hello.bss", "hello.mad", "later.mad"])
    with other.expect_download() as download:
        other.click("#drawer-disks")
    invoke("disk", "restore", download.value.path())
    assert invoke("disk", "check").stdout == "The disks are sound.\n"
    assert "GREETINGS" in invoke("run", "me", "loadgo hello").stdout

    other.click("#drawer-afresh")
    expect(other.locator("#drawer-said")).to_have_text("Your CTSS is as new.")
    expect(other.locator("#drawer-files")).to_have_text("No files yet.")
    Chromium(other).until("async () => (await navigator.serviceWorker.getRegistration()).waiting !== null")
    last = other.context.new_page()
    last.goto(f"{server.url}/../")
    other.close()
    Chromium(last).until("async () => (await caches.keys()).length === 1")


def test_nothing_is_kept_unasked_and_a_loop_is_stopped(ctss_folder, host, session):
    page = session(host(ctss_folder))
    open_files(page)
    put(page, "loop.mad", HELLO)
    put(page, "loop.mad", LOOP)  # the visitor agrees to replace it
    page.click("#drawer-close")
    log_in(page)
    command(page, "mad loop")
    command(page, "loadgo loop", "AND AGAIN")
    page.click("#quit")
    expect(page.locator("#paper")).to_contain_text("QUIT,")
    asked = []
    page.on("dialog", lambda dialog: asked.append(dialog.type))
    page.reload()
    expect(page.locator("#status")).to_have_text("The line is free")
    expect(open_files(page)).to_have_text(["No files yet."])
    assert asked == ["beforeunload"]


def test_a_conversation_passes_to_the_command_line(ctss_folder, host, session, home, invoke, tmp_path):
    page = session(server := host(ctss_folder))
    start(page)
    say(page, "My mother hates me")
    (tmp_path / "talk.json").write_text(saved(page, "Save JSON"))
    invoke("eliza", "--resume", "talk.json", "--save", "more.json", typing="My father too\n")
    more = (tmp_path / "more.json").read_text()
    Chromium(page).drop({"more.json": more})
    expect(page.locator(".alert")).to_contain_text("gave the same replies")
    expect(page.locator(".reply")).to_contain_text([turn["reply"] for turn in json.loads(more)["turns"]])
    names = [path.name for path in server.asked]
    early = names[: names.index("offline.js")] if "offline.js" in names else names
    assert "library.bin" in early and not {"chardet.bin", "rest-of-library.bin"} & {*early}


def test_the_publisher_chooses_scripts_the_first_view_and_the_speed(publish, host, browser, garden, tmp_path):
    (script := tmp_path / "garden.txt").write_text(garden.replace("SHED", "SHED </SCRIPT>"))
    server = host(publish(None, "--script", script, "--view", "about", "--speed", "authentic"))
    page = browser.new_page(reduced_motion="reduce")
    page.goto(server.url)
    expect(page.get_by_text("runs in your own browser")).to_be_visible()
    page.click("[data-view=room]")
    page.select_option("#start-script", "file:garden.txt")
    page.click("#begin")
    expect(page.locator("#true-speed")).to_be_visible()
    expect(page.locator(".greeting")).to_contain_text("WELCOME TO THE SHED")
    assert not [key for key in page.evaluate("Object.keys(localStorage)") if "garden" in key]
    page.close()


def test_a_kiosk_plays_by_itself_in_a_frame(publish, host, browser):
    server = host(folder := publish(None, "--kiosk"))
    (folder.parent / "article.html").write_text('<iframe src="1966/?typewriter" height=500></iframe>')
    page = browser.new_page(reduced_motion="reduce")
    page.goto(f"{server.url}/../article.html")
    expect(page.frame_locator("iframe").locator(".said").first).to_contain_text("Men are all alike.")
    expect(page.frame_locator("iframe").locator(".reply").first).to_be_visible()
    page.close()


def test_a_visitor_is_told_what_is_happening_or_what_is_wrong(bare_folder, host, browser, tmp_path):
    folder = shutil.copytree(bare_folder, tmp_path / "www" / "a" / "b")
    [python] = folder.glob("*/*.wasm.bin")
    page = browser.new_page(service_workers="block")
    page.route("**/*.wasm.bin", lambda route: None)  # held back, so that the news stays up
    page.goto(host(folder).url)
    expect(page.locator(".alert.news")).to_contain_text("computer")
    page.unroute("**/*.wasm.bin")
    for spoil in (lambda: python.write_bytes(gzip.compress(b"not WebAssembly")), python.unlink):
        spoil()
        page.goto(host(folder).url)
        expect(page.locator(".alert.warning")).to_contain_text("could not be started")
    page.add_init_script("delete globalThis.WebAssembly")
    page.reload()
    expect(page.locator(".alert.warning")).to_contain_text("it lacks WebAssembly")
    page.close()
