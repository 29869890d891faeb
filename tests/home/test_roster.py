"""A teacher's round: accounts from a roster, files out, work in, and a backup while people are on."""

import pytest

import ctss
from tests.home.conftest import table


def test_from_the_roster_to_the_collected_work(system, invoke, tmp_path):
    (tmp_path / "7b.csv").write_text("Name\nAnn Lee\nAnn Lee\n=../Zoë\n", encoding="utf-8")
    (tmp_path / "task.txt").write_text("WRITE A POEM\n")
    made = table(invoke("roster", "add", "7b.csv"))
    assert [(row["name"], row["account"]) for row in made] == [
        ("Ann Lee", "ann"),
        ("Ann Lee", "annl"),
        ("'=../Zoë", "zoe"),
    ]
    before = system._service.accounts(), system._service.labels()["roster"]
    assert table(invoke("roster", "add", "7b.csv")) == table(invoke("roster", "list")) == made
    assert (system._service.accounts(), system._service.labels()["roster"]) == before

    invoke("roster", "give", "task.txt")
    system.put("ann", "task", "txt", "ROSES ARE RED\n")
    assert "ANN keeps a different TASK TXT" in invoke("roster", "give", "task.txt").stderr
    with system.login("zoe", made[2]["password"]) as line:
        line.run("r doctor")
        invoke("roster", "collect", "work")
        invoke("disk", "backup", "lesson.sqlite")
    work = {str(path.relative_to(tmp_path / "work")): path.read_text() for path in tmp_path.glob("work/*/*")}
    assert work == {
        "Ann Lee (ann)/task.txt": "ROSES ARE RED\n",
        "Ann Lee (annl)/task.txt": "WRITE A POEM\n",
        "Zoë (zoe)/task.txt": "WRITE A POEM\n",
    }
    invoke("roster", "give", "task.txt", "--replace")
    assert "differs" in invoke("roster", "collect", "work", status=1).stderr
    invoke("user", "remove", "annl", "--delete-files")
    invoke("user", "add", "annl")
    assert [row["account"] for row in table(invoke("roster", "list"))] == ["ann", "zoe"]
    system.close()
    invoke("disk", "restore", "lesson.sqlite")
    with ctss.System() as restored:
        assert restored.get("ann", "task", "txt") == "ROSES ARE RED\n"
        assert restored._service.check() == []


@pytest.mark.parametrize("user", ["anna", "guest", "eliza"])
def test_every_account_runs_both_programs_and_links_to_slip(system, user):
    system._service.add_user("anna", "x7b2", 0)
    with system.login(user) as line:
        line.run("r eliza")
        line.run("200")
        line.run("Men are all alike.")
        assert "IN WHAT WAY" in line.run("")
        line.quit()
        line.run("r doctor 200")
        assert line.run("Men are all alike.") == "IN WHAT WAY"
        line.quit()
        line.run("link slip bss m1416 cmfl04")
        line.run("link other bss m1416 slip slip bss")
    links = {file.name1: file.link for file in system.files(user)}
    assert (links["SLIP"], links["OTHER"]) == (("CMFL04", "SLIP", "BSS"), ("SLIP", "SLIP", "BSS"))
    assert system.get(user, "slip", "bss") == system.get("cmfl04", "slip", "bss")
