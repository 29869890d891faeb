"""The manual's notebook, run by Jupyter's own kernel; and what a slip of type is told."""

from pathlib import Path

import pytest

import ctss

nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")


@pytest.mark.parametrize("where", ["stand-alone", "system"])
def test_the_example_runs_and_shows_things_as_what_they_are(request, where):
    if where == "system":
        request.getfixturevalue("home")
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "example.ipynb", 4)
    nbclient.execute(notebook, timeout=120)
    shown = [out.data for cell in notebook.cells for out in cell.get("outputs", []) if "data" in out]
    pages = [data["text/html"] for data in shown if "text/html" in data]
    assert not any("object at 0x" in data["text/plain"] for data in shown)
    assert "Men are all alike." in pages[0] and "template" in pages[1] and "BOYFRIEND" in pages[1]
    assert shown[-1]["text/plain"].startswith("(7094, <Machine")
    assert where == "stand-alone" or "=&gt;" in pages[2]


def test_typed_text_stays_text():
    with ctss.System().eliza() as doctor:
        doctor.say("<script>my $x$</script>")
    assert "<script" not in doctor._repr_html_() + doctor.turns[0]._repr_html_()


def test_a_wrong_type_is_named():
    system = ctss.System()
    for slip, words in [
        (lambda: system.eliza().say(42), "text must be str, not int"),
        (lambda: system.eliza(script=[200]), "script must be int or str or PathLike or None, not list"),
        (lambda: system.put("guest", "a", "b", ["line"]), "content must be .*, not list"),
        (lambda: system.eliza().rewind(1.5), "integer"),
    ]:
        with pytest.raises(TypeError, match=words):
            slip()


def test_put_takes_a_path_and_a_session_says_where_it_is(system, tmp_path):
    (path := tmp_path / "note.txt").write_text("HELLO\n")
    system.put("guest", "note", "text", path)
    assert system.get("guest", "note", "text") == "HELLO\n"
    with pytest.raises(ctss.FileError, match="nothing"):
        system.put("guest", "note", "text", tmp_path / "nothing")
    with system.login("guest") as line:
        assert repr(line) == "<Session: GUEST, at command level>"
