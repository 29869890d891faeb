"""Promises about the project as a whole."""

import re
import sys
import tomllib
from pathlib import Path

import pytest

import ctss
import emu7094
from tests.test_layers import imports

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def undocumented(page, name, value):
    """A name counts only as code, and a member only under its class's heading or beside its class's name."""
    page = re.sub(r"```.*?```", "", page, flags=re.DOTALL)

    def has(text, word):
        return any(re.search(rf"\b{word}\b", code) for code in re.findall("`([^`]+)`", text))

    sections = [part for part in re.split(r"\n(?=#)", page) if has(part.partition("\n")[0], name)]
    passages = [part for part in re.split(r"\n\n|\n(?=\|)", page) if has(part, name)]
    members = [member for member in vars(value) if member[0] != "_"] if isinstance(value, type) else []
    missing = [f"{name}.{m}" for m in members if not any(has(part, m) for part in sections + passages)]
    return missing if passages else [name]


@pytest.mark.parametrize("package", [ctss, emu7094])
def test_every_public_name_is_documented_and_every_module_private(package):
    page = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    assert [
        word for name in package.__all__ for word in undocumented(page, name, getattr(package, name))
    ] == []
    folder = Path(package.__file__).parent
    assert [path.name for path in folder.iterdir() if path.name[0] != "_"] == ["py.typed"]


def test_a_common_word_or_another_classs_member_is_not_documentation():
    page = "### `Reel`\n\nIt has a name, and `wind()`.\n\n### `Deck`\n\nA Tray has `cards`."
    reel = type("Reel", (), {"wind": None, "name": None, "cards": None})
    assert undocumented(page, "Reel", reel) == ["Reel.name", "Reel.cards"]
    assert undocumented(page, "Tray", None) == ["Tray"]


def test_every_library_that_is_imported_is_declared():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    sources = [path for package in ("ctss", "emu7094") for path in (ROOT / package).rglob("*.py")]
    used = {name.split(".")[0] for path in sources for name in imports(path)}
    known = {re.match(r"[\w-]+", line)[0].replace("-", "_") for line in declared}
    assert used - sys.stdlib_module_names - {"ctss", "emu7094"} - known == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in (re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings)


def examples():
    for page in (ROOT / "README.md", ROOT / "docs" / "api.md"):
        for n, code in enumerate(
            re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
        ):
            yield pytest.param(
                code, id=f"{page.stem}-{n}", marks=[pytest.mark.ctss] * ("import ctss" in code)
            )


@pytest.mark.parametrize("code", list(examples()))
def test_examples_print_what_their_comments_say(request, code, capsys):
    if "import ctss" in code:
        request.getfixturevalue("home")
    exec(code, {})
    promised, printed = re.findall(r"print\(.*\)  # (.*)", code), capsys.readouterr().out
    assert promised and all(text.strip(". ") in printed for text in promised), printed
