"""Ways to work the page: Playwright's for Chromium, and a few that serve for Firefox too.

Playwright cannot drive a stock Firefox, so that is spoken to in Marionette, its own protocol for WebDriver.
"""

import json
import os
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 60  # seconds
_OFFLINE_FIREFOX = {
    "marionette.port": 0,
    "app.update.enabled": False,
    "app.normandy.enabled": False,
    "datareporting.healthreport.uploadEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "toolkit.telemetry.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
    "ui.prefersReducedMotion": 1,
}
_DROP = """files => {
  const dataTransfer = new DataTransfer();
  for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }));
}"""


def expect(locator):
    from playwright.sync_api import expect  # which the `browser` fixture has found

    return expect(locator)


def start(page):
    page.get_by_role("button", name="Start talking").click()
    expect(page.locator("#line")).to_be_focused()


def say(page, text):
    before = page.locator(".reply").count()
    page.locator("#line").fill(text)
    page.keyboard.press("Enter")
    expect(page.locator(".reply")).to_have_count(before + 1)
    return page.locator(".reply").last


def say_with_digits(page, text):
    say(page, text)
    page.get_by_role("button", name="Type it again with its digits").last.click()
    expect(page.locator(".branch ~ .reply")).to_have_count(1)
    return page.locator(".reply").last


def add_file(page, name, content):
    page.locator("#file").set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def saved(page, key):
    with page.expect_download() as download:
        page.get_by_role("button", name=key).click()
    return download.value.path().read_text()


def _poll(look, is_right):
    deadline = time.monotonic() + PATIENCE
    while not is_right(seen := look()):
        assert time.monotonic() < deadline, seen
        time.sleep(0.02)
    return seen


class AnyBrowser:
    """Each has `run(function, argument)`, `click(selector)`, `type(keys)`, `go(url)` and `reload()`."""

    def texts(self, selector):
        return self.run("s => [...document.querySelectorAll(s)].map(e => e.value || e.textContent)", selector)

    def see(self, selector, *texts):
        """Wait until the elements are as many as the texts, and each holds its own."""

        def is_right(seen):
            return len(seen) == len(texts) and all(map(str.__contains__, seen, texts))

        _poll(lambda: self.texts(selector), is_right)

    def until(self, function):
        """Wait for a function of JavaScript to give a true value, or a promise of one."""
        return _poll(lambda: self.run(function), bool)

    def drop(self, files):
        self.run(_DROP, files)


class Chromium(AnyBrowser):
    def __init__(self, page):
        self.go = page.goto
        self.run, self.click, self.type, self.reload = (
            page.evaluate,
            page.click,
            page.keyboard.type,
            page.reload,
        )


class Firefox(AnyBrowser):
    @classmethod
    @contextmanager
    def launch(cls, program, profile):
        settings = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in _OFFLINE_FIREFOX.items())
        (profile / "user.js").write_text("".join(settings))
        process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile],
            env=os.environ | {"HOME": str(profile), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            port_file = profile / "MarionetteActivePort"
            port = _poll(lambda: port_file.exists() and port_file.read_text(), bool)
            with socket.create_connection(("127.0.0.1", int(port)), PATIENCE) as connection:
                yield cls(connection.makefile("rwb"))
        finally:
            process.terminate()
            process.wait()

    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self._command("NewSession", capabilities={})
        self._command("SetTimeouts", implicit=PATIENCE * 1000)

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1) or b":", b":"))
        return json.loads(self._stream.read(int(length)))

    def _command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, error
        return result.get("value")

    def open(self, site):
        self.go(f"{site.url}/")
        self.see("#status", "The line is free")
        return self

    def go(self, url):
        self._command("Navigate", url=url)

    def run(self, function, argument=None):
        return self._command(
            "ExecuteScript", script=f"return ({function})(arguments[0])", args=[argument], sandbox=None
        )

    def click(self, selector):
        [element] = self._command("FindElement", using="css selector", value=selector).values()
        self._command("ElementClick", id=element)

    def type(self, keys):
        strokes = [
            {"type": way, "value": key}
            for key in keys.replace("\n", "\ue006")
            for way in ("keyDown", "keyUp")
        ]
        self._command("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def reload(self):
        self._command("Refresh")
