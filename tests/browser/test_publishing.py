"""`ctss publish`: what a site holds, what it must not hold, and whose files it leaves alone."""

import gzip
import json
import re
import shutil
from contextlib import closing
from pathlib import Path

import pytest

import ctss
from ctss._browser.publishing import folder as site_folder
from ctss._browser.publishing import pyodide as pyodide_files
from ctss._browser.room import opened
from ctss._disk import accounts
from ctss._disk.check import check
from ctss._disk.filesystem import FileSystem
from ctss._disk.names import PROBLEM, FileName, Folder
from ctss._eliza.template import unpacked
from emu7094 import words_to_text
from tools._sites import FileServer

HELLO = "           PRINT COMMENT $GREETINGS$\n           END OF PROGRAM\n"


def contents(folder):
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    return {name: gzip.decompress(data) if name.endswith(".bin") else data for name, data in files.items()}


def decoded(disks):
    return "".join(words_to_text(disks.track(*place)) for place in disks.written_tracks())


def test_a_site_has_what_visitors_get_and_nothing_of_the_owners(home, publish, tmp_path, garden, invoke):
    with ctss.System(home) as system:
        service = system._service
        for name, password in (("ZELDA", "QX7KWP"), ("LESSON", "JQ9VXK")):
            service.add_user(name, password, accounts.NONE)
        service.set_password("GUEST", "WZ8QJX")
        for user in ("zelda", "eliza", "guest"):
            system.put(user, "diary", "text", "XYZZYPLUGH\n" * 200)
        service.delete("zelda", [FileName("DIARY", "TEXT")])
        system.put("lesson", "notes", "text", "FOR EVERYONE\n")
        system.put("eliza", ".tape.", "400", garden)
        secrets = {a.password for a in service.accounts().values() if not a.is_open_to_all}
        owners = decoded(service.clean_disks())
        assert len(secrets) > 30 and all(word in owners for word in (*secrets, "XYZZYP"))
    (source := tmp_path / "private folder" / "hello.mad").parent.mkdir()
    source.write_text(HELLO)
    files = contents(publish(home, "--program", source, "--account", "lesson"))

    [store] = (data for name, data in files.items() if name.endswith("/disks.bin"))
    disks = opened(store)
    guests = [unpacked(data, disks).guest for name, data in files.items() if "/template-" in name]
    texts = [decoded(disks), json.dumps(disks.labels), files["index.html"].decode()]
    texts += [words_to_text(guest.machine.core) for guest in guests]
    assert len(guests) >= 6
    assert [word for word in (*secrets, "ZELDA", "XYZZYP") for text in texts if word in text] == []
    kit = json.loads(invoke("disk", "info").stdout)["source"]
    for path in (tmp_path.parent, Path(ctss.__file__).parents[1], kit):
        assert [name for name, data in files.items() if str(path).encode() in data] == []

    assert check(disks) == []
    assert ("NOTES", "TEXT") in FileSystem(disks).directory(Folder(PROBLEM, "LESSON"))
    assert b'"400": ' in files["index.html"]
    notices = files["NOTICES.txt"].decode()
    assert all(words in notices for words in ("The kit's ctss/LICENSE.txt", "CC0", "Mozilla Public License"))

    (tmp_path / "site.sqlite").write_bytes(store)
    invoke("disk", "restore", "site.sqlite")
    assert "GREETINGS" in invoke("run", "hello", "r hello").stdout
    with ctss.System(home) as system:  # a server that is opened to strangers replaces the site's passwords
        assert {"PORTER", "V01", "ME"} <= set(system._service.lock_down())


def test_the_page_names_no_other_host_and_no_absolute_path(bare_folder):
    own = [bare_folder / "index.html", bare_folder / "offline.js", *bare_folder.glob("site-*/*.[jc]s*")]
    assert len(own) > 40
    assert [p.name for p in own if re.search(r'https?://|(src|href)="/|url\(', p.read_text("utf-8"))] == []


def test_a_new_site_replaces_only_the_old_ones_files(tmp_path):
    (tmp_path / ".git").mkdir()
    site_folder.write(tmp_path, {"site-1/a.js": b"1", "index.html": b"old", "offline.js": b"old"})
    (tmp_path / "CNAME").write_text("eliza.example")
    (tmp_path / "index.html").write_text("edited")
    site_folder.write(tmp_path, new := {"site-2/a.js": b"2", "index.html": b"new", "offline.js": b"new"})
    files = contents(tmp_path)
    del files[site_folder.LIST]
    assert files == new | {"CNAME": b"eliza.example", "index.1.html": b"edited"}
    assert not (tmp_path / "site-1").exists()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"index.html": "my thesis"}, "did not write"),
        ({site_folder.LIST: "[]"}, "did not write"),
        ({site_folder.LIST: '{"format": 1, "files": {"../other": "0"}}'}, "did not write"),
        ({site_folder.LIST: '{"format": 2}'}, "later version"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_alone(invoke, tmp_path, files, cause):
    (folder := tmp_path / "www").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    assert cause in invoke("publish", "www", "--pyodide", ".", status=1).stderr
    assert contents(folder) == {name: text.encode() for name, text in files.items()}


def test_bad_options_are_named_and_nothing_is_written(invoke, tmp_path, pyodide):
    (tmp_path / "broken.txt").write_text("(HI) (A")
    (tmp_path / "hello.mad").write_text(HELLO)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "pyodide.mjs").write_text("of another version")
    for options, cause in (
        (["--pyodide", pyodide, "--script", "broken.txt"], "broken.txt"),
        (["--pyodide", "."], "is not Pyodide's package"),
        (["--pyodide", "other"], "is not from Pyodide"),
        (["--pyodide", pyodide, "--program", "hello.mad"], "not installed"),
    ):
        assert cause in invoke("publish", "www", *options, status=1).stderr
    assert not (tmp_path / "www").exists()


def test_pyodide_is_fetched_once_and_checked(pyodide, tmp_path, monkeypatch):
    monkeypatch.setenv("EMU7094_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    mirror = shutil.copytree(pyodide, tmp_path / "cdn")
    with closing(FileServer(mirror)) as server:
        monkeypatch.setattr(pyodide_files, "ADDRESS", f"{server.url}/")
        assert pyodide_files.read(None) == pyodide_files.read(None) == pyodide_files.read(pyodide)
        assert len(server.asked) == 4
        for folder in (mirror, pyodide_files.cache_folder()):
            (folder / pyodide_files.LOADER).write_text("changed")
        with pytest.raises(ctss.Error, match="not the file that was expected"):
            pyodide_files.read(None)
        (mirror / pyodide_files.LOADER).unlink()
        with pytest.raises(ctss.Error, match=r"Cannot fetch .* --pyodide"):
            pyodide_files.read(None)
