import random
import re
import stat

import pytest

import ctss
from ctss._disk.names import Folder
from ctss._disk.orders import DRAFT
from ctss._home.file_agent import FileAgent

PROGRAM = "\ufeff\tprint comment $hi there$\r\n\tend of program\r\n"


def test_a_source_as_people_save_it_compiles(home, invoke, tmp_path):
    (tmp_path / "hi.mad").write_bytes(PROGRAM.encode())
    invoke("put", "guest", tmp_path / "hi.mad")
    assert re.search(r"HI +MAD +000 +28 ", invoke("ls", "guest").stdout)
    assert "HI THERE" in invoke("run", "guest", "mad hi", "loadgo hi").stdout
    assert (
        invoke("get", "guest", "hi", "mad").stdout
        == f"{'':11}PRINT COMMENT $HI THERE$\n{'':11}END OF PROGRAM\n"
    )


@pytest.mark.parametrize("size", [0, 1, 5, 1719, 1720, 1721, 98_488, 98_492, 300_000])
def test_bytes_come_out_unchanged(system, size):
    data = random.Random(size).randbytes(size)
    system.put("guest", "some", "data", data, kind="binary")
    assert system.get("guest", "some", "data") == data
    assert system._service.check() == []


@pytest.mark.parametrize("kind", ["cards", "lines"])
@pytest.mark.parametrize("text", ["", "\n", "A\n\n  B = (C)\n", "000000\n", "X" * 84 + "\n"])
def test_text_comes_out_unchanged(system, kind, text):
    system.put("guest", "some", "text", text, kind=kind)
    assert system.get("guest", "some", "text") == text


def test_a_program_taken_out_and_put_elsewhere_still_runs(home, invoke, tmp_path):
    invoke("run", "guest", "mad hello", "load hello", "save hello")
    invoke("get", "guest", "hello", "saved", tmp_path / "copy.saved")
    invoke("put", "slip", tmp_path / "copy.saved")
    assert "HELLO WORLD" in invoke("run", "slip", "r copy").stdout


def test_the_editors_read_what_was_put_and_mixed_case_is_got(system):
    system.put("guest", "note", "text", "one\ntwo\n", kind="lines")
    system.put("guest", "note", "text", "three\nfour\n")
    with system.login("guest") as line:
        line.run("edl note text")
        assert line.run("l four") == "FOUR"
        for typed in ("file", "typset memo", "Mixed Case, kept.", "", "file memo"):
            line.run(typed)
    assert system.get("guest", "memo", "(memo)") == "Mixed Case, kept.\n"


def test_a_file_too_large_leaves_the_old_one(system):
    before = system.get("guest", "hello", "mad")
    with pytest.raises(ctss.FileError, match="no room"):
        system.put("guest", "hello", "mad", bytes(6_900_000))
    assert system.get("guest", "hello", "mad") == before
    assert len(system.files("guest")) == 8
    system.put("guest", "small", "text", "STILL WORKS")
    assert system._service.check() == []


@pytest.mark.parametrize("is_killed", [False, True])
def test_an_interrupted_put_leaves_no_draft(home, monkeypatch, is_killed):
    deliver, loads = FileAgent._deliver, []

    def interrupted(agent, typist, load):
        loads.append(load)
        if len(loads) == 2:
            raise KeyboardInterrupt
        deliver(agent, typist, load)

    def has_draft(system):
        return DRAFT in system._service._system.directory(Folder("M1416", "GUEST"))

    with ctss.System() as system, monkeypatch.context() as patch:
        patch.setattr(FileAgent, "_deliver", interrupted)
        if is_killed:
            patch.setattr(FileAgent, "_delete_drafts", lambda agent: None)
        with pytest.raises(KeyboardInterrupt):
            system.put("guest", "hello", "mad", bytes(300_000))
        assert has_draft(system) == is_killed
    with ctss.System() as system:
        system.login("guest").close()
        assert not has_draft(system)
        assert "HELLO WORLD" in system.get("guest", "hello", "mad")


def test_a_folder_goes_in_and_comes_out_by_any_form_of_name(home, invoke, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (work := tmp_path / "my café" / "deep").mkdir(parents=True)
    (work / "square-root.mad").write_text(f"{'':12}{'PRINT COMMENT $ON$':68}000010\n{'':12}END OF PROGRAM\n")
    (work / "ok.mad").write_text(f"{'':11}{'X = 1':>61}000\n")
    (work / "README").write_text("Notes")
    (work / "notes.txt").write_text("a; b")
    said = invoke("put", "guest", "~/my café/").stderr
    assert "square-root.mad is SQUARE MAD" in said and "ok.mad, line 1, column 73" in said
    assert said.count("Left out") == 2
    assert "\nON\n" in invoke("run", "--check", "guest", "mad square", "loadgo square").stdout
    invoke("put", "guest", work / "square-root.mad")
    other = (work / "ok.mad").rename(work / "square-sum.mad")
    assert "another file of that name" in invoke("put", "guest", other, status=1).stderr

    assert invoke("get", "guest", "ok.mad").stdout == invoke("get", "guest", "ok", "mad").stdout != ""
    invoke("get", "guest", "ok.mad", "~/copy.txt")
    invoke("get", "guest", "ok", "mad", "out/")
    assert (tmp_path / "copy.txt").read_text() == (tmp_path / "out" / "ok.mad").read_text()
    invoke("get", "guest", "squ*", "out")
    written = {path.name for path in (tmp_path / "out").iterdir()}
    assert written == {"ok.mad", "square.mad", "square.bss"}
    (tmp_path / "out" / "ok.mad").write_text("my own")
    assert "--replace" in invoke("get", "guest", "*", "mad", "out", status=1).stderr
    assert "no file like" in invoke("get", "guest", "*.none", "out", status=1).stderr


@pytest.mark.parametrize(
    ("commands", "sign"),
    [
        (["mad absent"], "ABSENT    MAD NOT FOUND"),
        (["print no such"], "SUCH NOT FOUND"),
        (["loadgo absent"], "BSS NOT FOUND"),
        (["r absent"], "ERROR 012"),
        (["fap halt", "loadgo halt"], "PROTECTION MODE VIOLATION"),
        (["mad root", "loadgo root"], "EXIT FROM ERROR"),
        (["runcom stops"], "failed"),
        (["edl a b"], "wanted more typing"),
        (["print words text", "runcom tidy", "edl a b", "", "file"], None),
    ],
)
def test_check_fails_when_a_command_did(home, invoke, tmp_path, commands, sign):
    files = {
        "halt.fap": "\tCOUNT\t5\n\tHTR\t0\n\tEND\n",
        "root.mad": "\tX = SQRT.(-1.)\n\tEND OF PROGRAM\n",
        "stops.runcom": "mad absent",
        "tidy.runcom": "delete no such",
        "words.text": "\nTRANSLATION ERROR\nNO MAIN PROGRAM",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    invoke("put", "guest", *files)
    assert (sign or "") in invoke("run", "--check", "guest", *commands, status=int(bool(sign))).stderr


def test_read_only_files_and_links_are_replaced_not_followed(system):
    with system.login("guest") as line:
        line.run("chmode hello mad 104")
    system.put("guest", "hello", "mad", "NEW")
    system.put("v01", ".tape.", "200", "MINE")
    assert (system.get("guest", "hello", "mad"), system.get("v01", ".tape.", "200")) == ("NEW\n", "MINE\n")
    assert system.get("v02", ".tape.", "200") == system.get("eliza", ".tape.", "200")


def test_a_file_that_someone_is_reading_is_left_alone(system):
    with system.login("eliza") as line:
        line.run("r eliza")
        line.run("200")
        with pytest.raises(ctss.FileError, match="is open"):
            system.put("eliza", ".tape.", "200", "(NEW)")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ls", "nobody"], "no account 'nobody'"),
        (["get", "guest", "no", "such"], "no file NO SUCH"),
        (["get", "guest", "toolongname", "mad"], "one to six"),
        (["put", "guest", "absent.mad"], "Cannot read absent.mad"),
        (["put", "guest", "x" * 300 + ".mad"], "name too long"),
        (["build", "x" * 300], "name too long"),
        (["put", "guest", "README"], "--as NAME1 NAME2"),
        (["run", "guest", "xyzzy"], "did not know the command"),
        (["run", "guest", "é"], "no key for 'é'"),
        (["user", "add", "guest"], "already an account"),
        (["user", "add", "no good"], "cannot be an account's name"),
        (["user", "add", "ann", "--password", "toolongpassword"], "one to six"),
        (["user", "remove", "porter"], "needs the account"),
    ],
)
def test_mistakes_are_named(home, invoke, arguments, message):
    assert message in invoke(*arguments, status=1).stderr


def test_without_ctss_the_cure_is_named(invoke):
    assert "ctss install --kit" in invoke("ls", "guest", status=1).stderr


def test_an_account_from_start_to_finish(home, invoke):
    invoke("user", "add", "ann", "--password", "pass1")
    assert re.search(r"ANN .*password PASS1", invoke("user", "list", "--passwords").stdout)
    with ctss.System() as system:
        system.put("ann", "kept", "text", "MINE")
        system.login("ann", "pass1").close()
    assert "kept" in invoke("user", "remove", "ann").stdout
    assert "ANN" not in invoke("user", "list").stdout
    assert "files (1) of a removed account" in invoke("user", "add", "ann").stderr
    assert invoke("get", "ann", "kept", "text").stdout == "MINE\n"
    invoke("user", "remove", "ann")
    assert "removed account ann" in invoke("user", "list").stderr
    invoke("user", "remove", "ann", "--delete-files")
    assert invoke("user", "list").stderr == ""
    invoke("user", "add", "ann")
    assert invoke("ls", "ann").stdout == ""
    invoke("disk", "check")


def test_other_commands_go_through_a_running_server(server, command, home, tmp_path):
    talker, guest = server.call(), server.call()
    talker.login("eliza", "eliza")
    talker.eliza()
    guest.login("guest", "system")
    (tmp_path / "hi.mad").write_bytes(PROGRAM.encode())
    command("put", "guest", tmp_path / "hi.mad")
    command("run", "guest", "mad hi")
    password = command("user", "add", "bob").stdout.split()[-1].rstrip(".")
    command("disk", "check")
    assert "IN WHAT WAY" in command("eliza", "--script", 200, typing="Men are all alike.").stdout
    assert "HI THERE" in guest.send("loadgo hi\n").until()
    assert "LOGGED IN" in server.call().login("bob", password)
    assert talker.say("Men are all alike.") == "IN WHAT WAY"
    assert "is logged in" in command("user", "remove", "guest", status=1).stderr
    assert "Stop it first" in command("disk", "restore", status=1).stderr
    assert stat.S_IMODE((home / "owner.json").stat().st_mode) == 0o600


def test_errors_are_typed_and_a_timed_out_program_can_be_quit(server):
    with ctss.System() as system:
        system.put("guest", "loop", "fap", "\tCOUNT\t5\nHERE\tTRA\tHERE\n\tEND\n")
        with pytest.raises(ctss.AccountError, match="refused"):
            system.login("guest", "wrong")
        with system.login("guest", "system") as line:
            line.run("fap loop")
            with pytest.raises(ctss.TimedOutError):
                line.run("loadgo loop", timeout=0.3)
            assert "QUIT" in line.quit()
            assert "HELLO" in line.run("listf")
            server.process.kill()
            server.process.wait()
            with pytest.raises(ctss.HungUpError):
                line.run("listf")
