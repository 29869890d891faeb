import re
import shutil
import signal
import socket
import subprocess
from datetime import datetime

import pytest

import ctss

DO_ECHO = b"\xff\xfd\x01"
LOOP = "       COUNT   5\nHERE   NOP\n       TRA     HERE\n       END\n"


@pytest.mark.parametrize("enter", ["\r", "\n", "\r\n", "\r\0"])
def test_the_session_of_the_reanimation_paper(server, enter):
    caller = server.call()
    banner = caller.until("READY")
    assert "#" in banner and "@ and ?" in banner
    for typed, answer in [
        ("login eliza", "Password"),
        ("eliza", "BEING USED"),
        ("r eliza", "WHICH SCRIPT DO YOU WISH TO PLAY"),
        ("200", "HOW DO YOU DO . PLEASE TELL ME YOUR PROBLEM\nINPUT"),
        (f"Men are all alike.{enter}", "IN WHAT WAY\nINPUT"),
        (f"Perhaps.{enter}", "YOU DON'T SEEM QUITE CERTAIN\nINPUT"),
    ]:
        for key in typed + enter:
            caller.send(key)
        caller.until(answer)


def test_stand_alone_callers_each_have_their_own_eliza(serve):
    server = serve()
    callers = [server.call() for _ in range(3)]
    with ctss.System().eliza() as doctor:
        greeting, replies = doctor.greeting, [doctor.say("Are you a doctor?") for _ in range(2)]
    assert replies[0] != replies[1]
    for caller in callers:
        assert "without CTSS" in caller.until(greeting)
    for reply in replies:
        for caller in callers:
            assert caller.send("Are you a doctor?\r\n\r\n").until(re.escape(reply)).strip() == reply
    assert callers[0].send("\x04").rest().strip() == ""


def test_a_synch_takes_no_key_with_it(serve):
    caller = serve().call()
    caller.until("Ctrl-D hangs up.\n\n.+\n")
    with ctss.System().eliza() as doctor:
        reply = doctor.say("I am sad")
    caller.socket.send(b"\xff", socket.MSG_OOB)  # as BSD's telnet sends it
    assert caller.send(b"\xf2I am sad\r").until(".\n").strip() == reply
    caller.socket.send(b"\xff\xf2", socket.MSG_OOB)  # and as RFC 854 has it
    assert caller.send(DO_ECHO + b"login\r").until("\n") == "login\n"


def test_a_tab_is_a_blank_for_eliza_and_a_tab_for_the_editor(server):
    caller = server.call()
    caller.login("eliza", "eliza")
    caller.eliza()
    assert caller.say("Men are all\talike.") == "IN WHAT WAY"
    caller.send("\x1c").until()
    assert re.search("A {10}B", caller.send("edc tabs mad\nA\tB\n\ntop\nprint 2\nquit\n").until())


def test_the_date_is_today(server):
    before = datetime.now()
    banner = server.call().until("READY")
    assert any(f"{day:%m/%d/%y}" in banner for day in (before, datetime.now()))


def test_typing_is_echoed_but_a_pasted_password_is_not(server):
    heard = server.call().send(DO_ECHO + b"login guest\r\0system\r\0").until()
    assert "login guest" in heard and "LOGGED IN" in heard
    assert "system" not in heard


def test_a_client_that_echoes_for_itself_is_stopped_for_the_password(server):
    caller = server.call().send(b"\xff\xfe\x01login guest\r\n")
    caller.until("Password")
    caller.send(DO_ECHO + b"system\r\n").until()
    caller.send("listf\r\n").until()
    assert caller.raw.count(b"\xff\xfb\x01") == 2 and caller.raw.count(b"\xff\xfc\x01") == 1
    assert b"listf" not in caller.raw


@pytest.mark.parametrize(
    "keys",
    [
        "listx\x7ff",
        "listx\bf",
        "rubbish\x15listf",
        "listx#f",
        "rubbish@listf",
        "rubbish?listf",
        "list\x1b[Af",
    ],
)
def test_ways_to_mend_a_line(server, keys):
    caller = server.call()
    caller.login("guest", "system")
    assert "8 FILES" in caller.send(keys + "\n").until()


@pytest.mark.parametrize(("interrupt", "quit"), [(b"\x03", b"\x1c"), (b"\xff\xf4", b"\xff\xf3")])
def test_interrupt_and_quit(server, interrupt, quit):
    caller = server.call()
    caller.login("eliza", "eliza")
    caller.eliza()
    caller.send(interrupt).until(r"INT\.|NO ACTION")
    assert "QUIT" in caller.send(quit).until()


def test_300_pasted_lines_all_arrive(server):
    lines = [f"LINE {n} OF THE PASTED TEXT, WHICH IS LONG ENOUGH TO FILL THE BUFFER" for n in range(300)]
    caller = server.call().send(
        "\n".join(
            ["login guest", "system", "edl long text", *lines, "", "file", "listf long text", "logout", ""]
        )
    )
    assert "LONG   TEXT 000" in caller.rest()
    with ctss.System() as system:
        assert system.get("guest", "long", "text").splitlines() == lines


def test_commands_are_carried_out_after_the_client_has_finished_sending(server):
    caller = server.call().send("login guest\nsystem\nmad hello\nloadgo hello")
    caller.socket.shutdown(socket.SHUT_WR)
    assert "HELLO WORLD" in caller.rest()


@pytest.mark.parametrize("client", [["telnet"], ["nc"], ["nc", "-C"]])
def test_real_clients(server, client):
    if not shutil.which(client[0]):
        pytest.skip(f"{client[0]} is not on the PATH")
    arguments = [*client, "127.0.0.1", str(server.port)]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            process.stdin.write(b"login eliza\neliza\nr eliza\n200\nMen are all alike.\n\n")
            process.stdin.flush()
            assert any(b"IN WHAT WAY" in line for line in process.stdout)
        finally:
            process.kill()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_shuts_down_cleanly_and_the_port_is_free_at_once(home, serve, command, stop):
    first = serve()
    caller = first.call()
    caller.login("eliza", "eliza")
    caller.eliza()
    assert "shut down" in first.stop(stop)
    assert first.process.returncode == 0
    assert "shutting down" in caller.rest()
    assert "salvager" not in command("disk", "check").stderr
    assert "READY" in serve("--port", str(first.port)).call().until("READY")


def test_every_reply_comes_before_a_half_closed_line_is_dropped(server):
    for _ in range(5):
        caller = server.call()
        caller.login("visitor")
        caller.eliza()
        caller.send("Men are all alike.\n\nPerhaps.\n\n").socket.shutdown(socket.SHUT_WR)
        assert caller.rest() == "IN WHAT WAY\nINPUT\nYOU DON'T SEEM QUITE CERTAIN\nINPUT\n"


def test_the_server_ends_if_ctss_halts(server, command):
    command("console", typing="deposit 0 HTR 0\n")
    assert server.process.wait(60) == 1
    errors = server.process.stderr.read()
    assert "CTSS halted" in errors and "Traceback" not in errors
    assert "salvager" in command("disk", "check").stderr


def test_a_port_in_use(serve, command):
    port = serve().port
    assert re.search(
        f"Port {port} .* in use.*--port", command("serve", "--port", port, "--no-web", status=1).stderr
    )


def test_a_caller_who_finds_eliza_taken_is_told_what_to_do(server):
    server.call().login("eliza", "eliza")
    second = server.call().send("login eliza\neliza\n")
    second.until("READY")
    second.until("login visitor")
    second.send("login visitor\n").until("BEING USED")
    second.eliza()
    assert second.say("Men are all alike.") == "IN WHAT WAY"


@pytest.mark.parametrize("moment", ["Password", "LOGGED IN", "WHICH SCRIPT", "INPUT", "YOUR SECRET", "DREAM"])
def test_a_hang_up_passes_nothing_on(server, moment):
    first = server.call()
    first.until("READY")
    first.send("login eliza\neliza\nr eliza\n200\nMy secret is zebras.\n\n\n\n").until(moment)
    first.socket.close()
    while True:
        second = server.call()
        heard = second.until("READY.\n") + second.send("listf\n").until(r"(?m)^R |LOGIN")
        assert "FILES" not in heard
        heard += second.send("login eliza\neliza\n").until(r"ALREADY|BEING USED.*\n.*\n")
        if "ALREADY" not in heard:  # the server may not have noticed the hang-up yet
            break
        second.socket.close()
    heard += second.send("listf * saved\n").until()
    assert "ZEBRAS" not in heard
    assert not re.search(r"\dL  SAVED", heard)


def test_what_a_caller_does_to_eliza_is_undone(server):
    vandal = server.call()
    vandal.login("eliza", "eliza")
    vandal.send("delete eliza saved\ndelete .tape. 200\nrename .tape. 100 .tape. 200\nlogout\n").rest()
    caller = server.call()
    caller.login("eliza", "eliza")
    assert "PLEASE TELL ME YOUR PROBLEM" in caller.eliza(200)
    with ctss.System() as system:
        assert "I AM THE DOCTOR" in system.get("eliza", "200", "old")


def test_bad_neighbours_do_not_stop_the_others(server):
    with ctss.System() as system:
        system.put("guest", "loop", "fap", LOOP)
    looping, deaf, endless, flooding, good = (server.call() for _ in range(5))
    looping.login("guest", "system")
    looping.send("fap loop\nloadgo loop\n").until("EXECUTION")
    deaf.send("login visitor\n" + "print .tape. 200\n" * 400)
    endless.send("x" * 70_000)
    flooding.send(b"\xff\xfd\x63" * 5000 + b"\x03" * 2000 + b"\xff\xfa" + b"y" * 70_000)
    good.login("visitor")
    good.eliza()
    assert good.say("Men are all alike.") == "IN WHAT WAY"
    endless.send("\n").until("not sent")
    assert "QUIT" in looping.send("\x1c").until()


def test_a_silent_loop_is_stopped_when_its_address_has_no_time_left(home, serve):
    caller = serve("--seconds-per-address", "1").call()
    with ctss.System() as system:
        system.put("guest", "loop", "fap", LOOP)
    caller.login("guest", "system")
    caller.send("fap loop\nloadgo loop\n").until("has been stopped")
    assert "QUIT" in caller.until()


def test_when_full_the_next_caller_is_told_at_once(server):
    callers = [server.call() for _ in range(34)]
    for caller in callers:
        caller.until("READY")
    assert "lines are in use" in server.call().rest()
    with ctss.System() as system, system.login("guest") as line:  # the owner still gets in
        assert "HELLO" in line.run("listf")
        system.put("guest", "a", "b", "C")
        assert system.eliza(200).say("Men are all alike.") == "IN WHAT WAY"  # which needs no line


def test_login_in_the_terminal_from_a_pipe(home, command):
    printed = command("login", "guest", typing="system\nmad hello\nloadgo hello\n").stdout
    assert "HELLO WORLD" in printed
    assert "LOGGED OUT" in command("login", typing="login visitor\nlogout\nlistf\n").stdout


def test_login_in_the_terminal_says_why_a_line_was_not_typed(home, invoke, monkeypatch):
    def full(*_):
        raise ctss.FullError("Every visitor's account is in use.")

    monkeypatch.setattr("ctss._home.logins.Logins.lend_visitor", full)
    assert "[Every visitor's account is in use.]" in invoke("login", "visitor").stderr
