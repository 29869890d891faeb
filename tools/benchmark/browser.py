"""A published site in Chromium, from a file server on this computer. Each visit is a first one."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from .._sites import PYODIDE, QUIET, FileServer, chromium
from . import processor
from .system import SAID

Row = tuple[str, float, str, str, float | None]
_ROUNDS, _TURNS = 5, 200
_BARE = {
    "index.html": "<script type=module>new Worker('bare.js', { type: 'module' }).onmessage = "
    "() => { window.took = performance.now() }</script>",
    "bare.js": "import { loadPyodide } from './pyodide.mjs'; loadPyodide().then(() => postMessage(0))",
}
#: Presses Start talking as soon as it is there.
_VISITOR = """
new MutationObserver(() => {
  if (document.querySelector(".greeting")) window.took ??= performance.now();
  else if (document.querySelector("#start:not([hidden])")) document.querySelector("#begin").click();
}).observe(document, { subtree: true, childList: true, attributes: true });
"""
#: In the worker, times each turn from its request to its answer.
_STOPWATCH = """() => {
  const [answer, post] = [onmessage, postMessage];
  let began;
  self.replies = [];
  onmessage = (event) => { began = performance.now(); answer(event); };
  self.postMessage = (message) => {
    if (message.said?.startsWith('{"turn"')) replies.push((performance.now() - began) / 1000);
    post(message);
  };
}"""
_COMPUTE = """
import emu7094, json, time
words, start, check = json.loads({work!r})
machine = emu7094.Machine()
for address, word in words:
    machine.core[address] = word
machine.start(start)
began = time.perf_counter()
while machine.run(400_000) is not emu7094.Stop.HALT:
    pass
json.dumps([time.perf_counter() - began, machine.core[check], machine.instructions])
"""


def _visit(browser: Browser, url: str) -> tuple[Page, float]:
    page = browser.new_page(reduced_motion="reduce")
    page.add_init_script(_VISITOR)
    page.goto(url)
    return page, page.wait_for_function("() => window.took", polling=250, timeout=120_000).json_value() / 1000


def rows(home: Path, simh: str | None) -> Iterator[Row]:
    root = home.parent / "www"
    command = [sys.executable, "-m", "ctss", "publish", str(root / "site"), "--pyodide", str(PYODIDE)]
    subprocess.run(command, env=os.environ | {"CTSS_HOME": str(home)}, check=True, capture_output=True)
    shutil.copytree(PYODIDE, root / "bare")
    for name, text in _BARE.items():
        (root / "bare" / name).write_text(text)
    with closing(FileServer(root)) as server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium(), args=QUIET)
        seconds: dict[str, list[float]] = {"bare": [], "site": []}
        for name in [*seconds] * _ROUNDS:  # in turn, so that a busy host slows both alike
            server.asked.clear()
            page, took = _visit(browser, f"{server.url}/{name}/")
            seconds[name].append(took)
            downloaded = server.compressed_bytes()
            page.close()
        yield (
            "From the link to the greeting",
            min(seconds["site"]),
            "s",
            "loadPyodide()",
            min(seconds["bare"]),
        )
        yield "Downloaded before the greeting, compressed", downloaded / 1e6, "MB", "", None
        page, _ = _visit(browser, f"{server.url}/site/")
        yield from _talking(page)
        yield from _computing(page, simh)


def _talking(page: Page) -> Iterator[Row]:
    [worker] = page.workers
    worker.evaluate(_STOPWATCH)
    for turn in range(_TURNS):
        page.fill("#line", SAID[turn % len(SAID)])
        page.keyboard.press("Enter")
        page.locator(".reply").nth(turn).wait_for(state="attached")
    yield (
        "A reply with its explanation, median",
        statistics.median(worker.evaluate("replies")),
        "ms",
        "",
        None,
    )
    page.locator(".reply").last.click()
    page.get_by_role("button", name="Watch it think").click()
    for _ in range(10):
        page.click("#think-next")
    memory = worker.evaluate("python._module.HEAPU8.length")
    yield f"The worker's memory after {_TURNS} turns and Watch it think", memory / 1e6, "MB", "", None


def _computing(page: Page, simh: str | None) -> Iterator[Row]:
    for work in processor.programs():
        code = _COMPUTE.format(work=json.dumps([[*work.words.items()], work.start, work.check]))
        runs = [
            json.loads(page.workers[0].evaluate("code => python.runPython(code)", code)) for _ in range(2)
        ]
        best, theirs = processor.Timing(*min(runs)), [processor.simh(simh, work) for _ in runs if simh]
        assert all(result == best.result for _, result in theirs)
        title = f"{work.name}, in Chromium, {best.mips:.0f} MIPS"
        yield title, best.seconds, "s", "SIMH", min(theirs)[0] if theirs else None
