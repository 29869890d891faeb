"""What is acknowledged is kept, and each person's work is their own."""

import shlex
import subprocess
import sys
import threading
import urllib.error
import urllib.request

import pytest

import ctss
from ctss._disk.names import Folder
from ctss._home import opening
from ctss._home.storage import Storage
from ctss._line import State
from emu7094 import MediaError
from emu7094._media.store import Store
from tests.home.conftest import table

unix = pytest.mark.skipif(sys.platform == "win32", reason="files' modes: Windows has none")


def edit(line, name, text):
    return "\n".join(map(line.run, (f"edc {name} txt", text, "", "file")))


def test_a_ready_line_waits_for_its_save_and_a_class_shares_the_next(system, monkeypatch):
    sessions = [system.login("visitor") for _ in range(8)]
    for session in sessions:
        for typed in ("edc poem txt", "roses", ""):
            session.run(typed)
    system._service._system.save()
    saves, began, go_on, save = [], threading.Event(), threading.Event(), Store.save

    def slowly(*arguments):
        saves.append(began.set())
        assert go_on.wait(60)
        save(*arguments)

    monkeypatch.setattr(Store, "save", slowly)
    lines = [session._typist.line for session in sessions]
    for line in lines:
        line.send("file")
    assert began.wait(60)
    while not all(line._call.state is State.COMMAND for line in lines):  # CTSS runs on meanwhile
        system._service.logged_in()
    assert not any("R " in (output := line.read(0)).text or output.state is not State.BUSY for line in lines)
    go_on.set()
    assert all("R " in session._typist.wait() for session in sessions)
    assert len(saves) <= 2


def test_on_a_full_disk_everyone_is_told_and_a_backup_comes_from_memory(
    system, invoke, tmp_path, monkeypatch
):
    def full(store, *arguments, save=Store.save):
        if store._path == system._storage.disks:
            raise MediaError("The disk is full.")
        save(store, *arguments)

    (tmp_path / "new.txt").write_text("PUT\n")
    with system.login("guest") as line, monkeypatch.context() as patch:
        patch.setattr(Store, "save", full)
        for command in (["put", "guest", "new.txt"], ["user", "add", "anna"]):
            assert "only in memory" in invoke(*command, status=1).stderr
        with pytest.raises(ctss.DiskError, match="Not saved"):
            edit(line, "poem", "roses")
        with pytest.raises(ctss.DiskError, match="full"):
            system._service.check_saving()
        invoke("disk", "backup", "rescue.sqlite")
    system.put("guest", "later", "txt", "ROOM AGAIN")
    system._service.check_saving()
    system.close()
    invoke("disk", "restore", "rescue.sqlite")
    assert invoke("get", "guest", "new.txt").stdout == "PUT\n"
    assert "ROSES" in invoke("get", "guest", "poem.txt").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="a server that cannot write: it needs Linux's prlimit")
def test_a_server_that_cannot_write_is_not_healthy_until_it_can(home, invoke):
    import resource

    def health():
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url}healthz") as answer:
                return answer.status
        except urllib.error.HTTPError as error:
            return error.code

    serve = [sys.executable, "-m", "ctss", "serve", "--eliza-only", "--web-port", "0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            url = server.stdout.readline().split()[-1]
            assert health() == 200
            limits = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
            invoke("user", "add", "anna", status=1)
            assert health() == 503
            resource.prlimit(server.pid, resource.RLIMIT_FSIZE, limits)
            invoke("user", "add", "bob")
            assert health() == 200
        finally:
            server.terminate()


def test_a_put_that_was_stored_succeeds_though_there_is_no_room_for_the_spare_copy(home, invoke, monkeypatch):
    def full(*_):
        raise MediaError("The disk is full.")

    home.with_name("new.txt").write_text("PUT\n")
    monkeypatch.setattr(Store, "copy_to", full)
    assert "not their spare copy" in invoke("put", "guest", "new.txt").stderr
    assert invoke("get", "guest", "new.txt").stdout == "PUT\n"
    assert not (home / "draft.sqlite").exists()


def test_a_file_edited_over_quota_survives_being_printed(system):
    owner, folder = system._service._system, Folder("M1416", "GUEST")
    system.put("guest", "big", "txt", "X\n" * 3000)
    system.put("guest", "poem", "txt", "ROSES\n")
    with owner.orders() as orders:
        orders.set_quota(folder, 3)
    with system.login("guest") as line:
        assert "TEMPORARY" in [line.run(typed) for typed in ("edc poem txt", "i violets", "file")][-1]
        assert "VIOLETS" in line.run("print poem txt")
    assert "ROSES" in system.get("guest", "poem", "txt")
    assert owner.look(lambda: owner.files.quota(folder)) == 3


def test_put_give_and_collect_keep_what_they_replace(system, invoke, tmp_path):
    (tmp_path / "7b.csv").write_text("Ann Lee\n")
    (tmp_path / "task.txt").write_text("TASK\n")
    invoke("roster", "add", "7b.csv")
    for command in (["put", "ann", "task.txt"], ["roster", "give", "task.txt", "--replace"]):
        system.put("ann", "task", "txt", "HER WORK\n")
        way_back = invoke(*command).stderr.partition("ctss ")[2]
        assert system.get("ann", "task", "txt") == "TASK\n"
        assert not invoke(*command).stderr
        invoke(*shlex.split(way_back))
        assert system.get("ann", "task", "txt") == "HER WORK\n"
    assert "to 0 of the 1 accounts" in invoke("roster", "give", "task.txt").stdout
    invoke("roster", "collect", "work")
    (tmp_path / "work/Ann Lee (ann)/task.txt").write_text("MARKED\n")
    invoke("roster", "collect", "work", "--replace")
    work = {path.name: path.read_text() for path in tmp_path.glob("work/*/*")}
    assert work == {"task.txt": "HER WORK\n", "task.1.txt": "MARKED\n"}


def test_two_classes_our_own_table_and_two_exercises(system, invoke, tmp_path):
    (tmp_path / "7b.csv").write_text("ID,Name\n1,Anna Smith\n2,Bob Jones\n")
    (tmp_path / "8a.csv").write_text("ID,Name\n1,Carla Diaz\n2,Dev Patel\n3,Cher\n")
    assert not invoke("roster", "add", "7b.csv", "--output", "passwords.csv").stdout
    second = table(invoke("roster", "add", "8a.csv"))
    assert [row["account"] for row in second] == ["carla", "dev", "cher"]
    again = invoke("roster", "add", "passwords.csv")
    assert again.stdout_bytes == (tmp_path / "passwords.csv").read_bytes() and "made: 0" in again.stderr
    for number in (1, 2):
        (tmp_path / f"exercise{number}.mad").write_text(f"{'':10}R {number}\n")
    assert "to 5 accounts" in invoke("roster", "give", "exercise1.mad").stdout
    for options in ([], ["--replace"]):
        refusal = invoke("roster", "give", "exercise2.mad", *options, status=1)
        assert "exercise1.mad" in refusal.stderr and "Gave" not in refusal.output


def test_an_account_is_private_unless_it_is_meant_to_be_shared(system, invoke, tmp_path):
    (tmp_path / "prog.mad").write_text(f"{'':11}END OF PROGRAM\n")
    for name, said in (("anna", invoke("user", "add", "anna")), ("prog", invoke("build", "prog.mad"))):
        password = said.output.partition("Its password is ")[2][:6]
        assert password != name
        system.login(name, password).close()
    system._service.add_user("old", "old", 0)  # as earlier releases made them
    system.put("old", "(INPUT", str(system._service.accounts()["OLD"].number), "A DRAFT")
    system.login("guest", "system").close()
    with system.login("old", "old") as line:
        assert "(INPUT" in line.run("listf")
    replaced = system._service.lock_down()
    assert "OLD" in replaced and not {"ANNA", "ELIZA", "DOCTOR", "GUEST", "SLIP"} & set(replaced)
    with pytest.raises(ctss.AccountError):
        system.login("old", "old")


def test_a_visitors_files_go_when_the_visitor_does(system):
    def own():
        return [file.name1 for name in ("v01", "v02") for file in system.files(name) if not file.link]

    leaver, stayer = system.login("visitor"), system.login("visitor")
    edit(leaver, "first", "secret")
    edit(stayer, "second", "secret")
    leaver.run("r eliza")
    leaver._typist.line.close()  # CTSS saves the program of one who hangs up
    for thread in threading.enumerate():
        if thread.name == "cleaner":
            thread.join(60)
    assert own() == ["SECOND"]
    system.close()
    with ctss.System() as system:
        assert own() == []


@unix
def test_a_folder_that_anyone_can_read_holds_no_file_that_they_can(home, invoke):
    for path in (home, *home.glob("*.sqlite")):
        path.chmod(0o755)
    home.with_name("hello.mad").write_text(f"{'':11}END OF PROGRAM\n")
    invoke("put", "guest", "hello.mad")
    invoke("disk", "restore")
    invoke("disk", "backup", "copy.sqlite")
    private = [
        *home.glob("*.sqlite"),
        home / "kept",
        *home.glob("kept/**/*.*"),
        home.with_name("copy.sqlite"),
    ]
    assert len(private) > 6 and not [path for path in private if path.stat().st_mode & 0o077]


def test_an_owner_on_another_computer_is_named(home, invoke, monkeypatch):
    monkeypatch.setattr(opening, "_TO_SIGN", 0)
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("platform.node", lambda: "lab-12")
        owner = Storage(home)
        assert owner.try_to_own()
    for command in (["ls", "guest"], ["disk", "restore"]):
        assert "on the computer lab-12" in invoke(*command, status=1).stderr
    owner.disown()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\n" * 6_000_000, "6,000,000 lines"),
        (b"\0" * 7_000_000, "6.9 MB"),
        (b"\t" * 5_000_000 + b"X", "room for 132"),
        (b"CTSS-WORDS 1" + b"\n" * 6_000_000, "larger than"),
    ],
    ids=["lines", "bytes", "tabs", "octal"],
)
def test_what_no_account_could_hold_is_refused(home, invoke, content, cause):
    home.with_name("big.txt").write_bytes(content)
    assert cause in invoke("put", "guest", "big.txt", status=1).stderr


def test_an_empty_source_is_named(home, invoke):
    home.with_name("blank.mad").write_text("\n \n")
    assert "blank.mad is empty" in invoke("build", "blank.mad", status=1).stderr
    home.with_name("make.runcom").write_text("mad blank\n")
    assert "blank.mad is empty" in invoke("build", ".", "--user", "anna", status=1).stderr


def test_restore_does_not_choose_between_a_file_and_the_installed_disks(invoke):
    assert "not both" in invoke("disk", "restore", "mine.sqlite", "--as-installed", status=2).stderr
