"""The workshop's requests, as a page makes them."""

import json
import logging
import pickle
from array import array

import pytest

from ctss._disk import accounts
from ctss._disk.filesystem import FileSystem
from ctss._eliza.change import changed_lines
from ctss._eliza.record import Record
from ctss._eliza.workshop import workshop_of
from ctss._errors import FileError
from ctss._supervisor import private
from emu7094 import text_to_words

SUMS = """\tNORMAL MODE IS INTEGER
\tSUM = 0
AGAIN\tREAD FORMAT F, N
\tSUM = SUM + N
\tPRINT FORMAT F, SUM
\tWHENEVER N .NE. 0, TRANSFER TO AGAIN
\tVECTOR VALUES F = $I3*$
\tEND OF PROGRAM"""


def own(**sources):
    change = {name.replace("_", "."): [[0, 0, source.split("\n")]] for name, source in sources.items()}
    return {"version": None, "change": change}


def edited(page, version, file, edit):
    """The change that a function of each line makes."""
    lines = page.ask("sources", version=version)["files"][file]
    return {file: [[n, n + 1, [edit(line)]] for n, line in enumerate(lines) if edit(line) != line]}


def mend_numbers(line):
    """A line from the typewriter has N = 0."""
    return line.replace(",", " .AND. N .NE. 0,") if line.startswith("Z(12)") else line


def test_a_change_is_applied_or_refused():
    sources = {"a.mad": list("ABCD"), "b.mad": ["B"]}
    change = {
        "a.mad": [[0, 1, []], [2, 2, ["X", "Y"]], [3, 4, ["Z"]]],
        "b.mad": None,
        "c.fap": [[0, 0, ["C"]]],
    }
    assert changed_lines(sources, change) == {"a.mad": list("BXYCZ"), "c.fap": ["C"]}
    for wrong, cause in [
        ({"../a.mad": []}, "cannot be a source's name"),
        ({"a.mad": [[3, 5, []]]}, "does not fit"),
        ({"a.mad": [[2, 3, []], [0, 1, []]]}, "does not fit"),
        ({"a.mad": [[0, 0, [7]]]}, "damaged"),
        ({"a.mad": "text"}, "damaged"),
        ({"a.mad": [[0, 0, ["A"] * 4001]]}, "4,000 new lines"),
        ({"a.mad": [[0, 0, ["A" * 201]]]}, "Split it"),
    ]:
        with pytest.raises(FileError, match=cause):
            changed_lines(sources, wrong)


def test_a_mended_eliza_is_named_watched_and_carried_on_anywhere(ctss_site, system, tmp_path):
    page, line = ctss_site.call(), "I am 42 years old"
    change = edited(page, 1965, "listrd.mad", mend_numbers)
    built = page.ask("build", version=1965, change=change)
    assert built["is_built"] and built["printed"].count("LENGTH") == 1
    page.start(1965, tape=200, change=change)
    assert "not Weizenbaum's 1965 ELIZA" in page.started["opening"][-1]["text"]
    turn = page.ask("type", text=line, digits=True)["turn"]
    assert "YOU ARE 42 YEARS OLD" in turn["reply"] and turn["why"]["keys"] == ["I"] and "misfire" not in turn
    assert "not Weizenbaum's" in page.ask("think", turn=1)["outline"]["note"]
    record = page.started["heading"] | {"turns": [turn]}
    assert record["change"] == change and "account" not in record
    page.start(1965, tape=200)
    assert "42" not in page.ask("type", text=line, digits=True)["turn"]["reply"]

    (path := tmp_path / "mended.json").write_text(json.dumps(record))
    doctor = pickle.loads(pickle.dumps(system.resume(path)))
    assert "17" in doctor.say("I am 17", digits=True) and doctor.record.change == change


def test_our_eliza_is_changed_and_plays_a_script_that_was_installed_later(ctss_site, system, garden):
    page = ctss_site.call()
    system.put("doctor", ".TAPE.", "301", garden)
    system._service.publish("DOCTOR")
    change = {"more.mad": [[0, 0, MORE.split("\n")]]}
    assert page.start(1966, tape=301, change=change) == "WELCOME TO THE SHED"
    assert page.say("My roses")["reply"] == "HOW MUCH SUN DO YOUR ROSES GET"
    assert "SAY    FAP NOT FOUND" in page.ask("build", version=1966, change={"say.fap": None})["printed"]


MORE = "\tEXTERNAL FUNCTION (X)\n\tENTRY TO MORE.\n\tFUNCTION RETURN X\n\tEND OF FUNCTION"


@pytest.mark.parametrize(("version", "file"), [(1965, "eliza.mad"), (1966, "doctor.mad")])
@pytest.mark.parametrize(
    "statements",
    [
        "PRINT COMMENT $WHY$",
        "EXECUTE EXIT.",
        "KEY = KEY + 1\n\tOUTPUT = 77777K\n\tTEST = -1",
        "K(-40000) = 1",
    ],
)
def test_any_program_may_stand_in_an_elizas_place(ctss_site, version, file, statements):
    """No request fails with a traceback, though nothing is where the host looks for it."""
    source = (
        f"\tNORMAL MODE IS INTEGER\n\tDIMENSION K(1)\n{READ}\n{READ.replace('R', 'S', 1)}\n\t{statements}"
    )
    source += "\n\tTRANSFER TO S\n\tVECTOR VALUES F = $A6*$\n\tEND OF PROGRAM"
    page, runcom = ctss_site.call(), ["MAD " + file[:-4], "LOAD " + file[:-4], "SAVE " + file[:-4]]
    old = page.ask("sources", version=version)["files"]
    new = {file: source.split("\n"), "make.runcom": runcom}
    page.start(version, tape=100, change={name: [[0, len(old[name]), new[name]]] for name in new})
    for line in ("I am sad", "+"):
        answer = page.ask("type", text=line)
        assert "error" in answer or not answer["turn"].get("why")
    assert page.ask("think", turn=1).keys() & {"frames", "error"}
    assert page.ask("taught").keys() & {"text", "error"}


READ = "R\tREAD FORMAT F, X"


def test_the_compilers_errors_stand_at_their_lines(ctss_site):
    page = ctss_site.call()
    built = page.ask("build", **own(sums_mad=SUMS.replace("SUM + N", "SUM + (N")))
    errors = [(f["file"], f["line"]) for f in built["findings"] if f["severity"] == "error"]
    assert not built["is_built"] and set(errors) == {("sums.mad", 4)}
    assert "no main program" in page.ask("build", **own(more_mad=MORE))["printed"]


def test_a_program_is_run_both_ways_on_any_server(ctss_site):
    page, run = ctss_site.call(), own(sums_mad=SUMS) | {"lines": [], "at": 0, "breakpoints": []}

    def move(name, **more):
        view = page.ask("run", **run | more, move=name)
        run.update(more, at=view["at"])
        variables = {variable["name"]: variable["text"] for variable in view["variables"]}
        paper = "".join(mark["text"] for mark in view["paper"]).split()
        return view["reason"], view["frames"][view["level"]]["line"], variables["SUM"], paper

    assert move("continue") == ("input", 3, "0", [])
    assert move("continue", lines=["  5"]) == ("input", 3, "5", ["5", "5"])
    assert move("continue", lines=["  5", "  7"], breakpoints=["sums.mad:5"])[:3] == ("breakpoint", 5, "12")
    page = ctss_site.call()
    assert move("back") == ("step", 4, "5", ["5", "5", "7"])
    assert move("back-continue") == ("breakpoint", 5, "5", ["5"])
    reason, _, total, paper = move("continue", lines=["  5", "  0"], breakpoints=[])
    assert (reason, total, paper[:4]) == ("exit", "5", ["5", "5", "0", "5"])


def test_nothing_of_a_visitors_is_logged(ctss_site, caplog):
    caplog.set_level(logging.INFO, "ctss")
    assert ctss_site.call().ask("build", **own(sums_mad=SUMS, secret_text="~"))["is_built"]
    assert "secret" not in caplog.text.lower()


def test_a_loop_gives_the_page_its_turn(ctss_site):
    loop = own(loop_mad="L\tTRANSFER TO L\n\tEND OF PROGRAM") | {"lines": [], "at": 0, "breakpoints": []}
    assert ctss_site.call().ask("run", **loop, move="continue")["reason"] == "limit"


def test_a_program_that_writes_for_ever_fills_only_a_little_disk(ctss_site):
    workshop = workshop_of(ctss_site.conversations.edition())
    source = "L\tWRITE BCD TAPE 1, F\n\tTRANSFER TO L\n\tVECTOR VALUES F = $70X,1HA*$\n\tEND OF PROGRAM"
    product = workshop.build(**own(fill_mad=source))
    guest = private.log_in(product.disks, workshop.host.now(), product.account)
    assert "R " in guest.command("r fill", 2_000_000_000)
    assert 500 < len(list(guest.files.disks.unsaved_tracks())) < 1200


def test_the_owner_can_turn_it_off(system, open_site):
    for settings in {"has_workshop": False}, {"is_kiosk": True}:
        page, work = open_site(system._service, **settings).call(), {"version": 1965, "change": {"a.mad": []}}
        assert not page.ask("hello")["workshop"]
        for name in ("sources", "build", "run", "start", "replay"):
            assert "turned off" in page.ask(name, **work, tape=100, lines=[], at=0, breakpoints=[])["error"]
        heading = page.ask("start", version=1965, tape=100, record=work | {"turns": []})["heading"]
        assert "change" not in heading


def test_a_strangers_machine_holds_no_password_and_no_file_of_anyones(ctss_site, system):
    """Whatever a program asks of the supervisor, it can be given only what is in core or on the disks."""
    system._service.add_user("ZELDA", "QZX7K", 0)
    system.put("zelda", "diary", "text", "XQDIARYXQ" * 8)
    system.put("eliza", "notes", "mad", "XQDIARYXQ" * 8)
    real = ctss_site.conversations.clean_disks(installed := ctss_site.conversations.edition())
    known = accounts.read(FileSystem(real)).values()
    secrets = {text_to_words(f"{a.password:>6}")[0] for a in known if not a.is_open_to_all}
    secrets |= {*text_to_words("XQDIARYXQXQD"), *text_to_words("ZELDA ")}

    def found(disks, *cores):
        return secrets & set().union(*cores, *(disks.track(*place) for place in disks.written_tracks()))

    assert found(real) == secrets
    workshop = workshop_of(installed)
    product = workshop.build(**own(sums_mad=SUMS))
    guest = private.log_in(product.disks, workshop.host.now(), product.account)
    assert not found(guest.files.disks, array("q", guest.machine.core))
    with ctss_site.conversations.resume(
        Record(1965, 100, change={"more.mad": [[0, 0, MORE.split("\n")]]})
    ) as talk:
        guest = talk.eliza_after(0).guest
        assert not found(guest.files.disks, array("q", guest.machine.core))
    assert not any(account.is_open_to_all for account in accounts.read(guest.files).values())
    assert "notes.mad" not in ctss_site.call().ask("sources", version=1965)["files"]
