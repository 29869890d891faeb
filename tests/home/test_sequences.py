"""Random sequences of commands, against a model of which files should exist."""

import copy
import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ctss._disk.names import from_host_name
from ctss._disk.text import to_text
from ctss._home.ownership import connect
from ctss._home.roster.members import members
from tests.home.conftest import table

USERS = ("ann", "bob")


def source(chance):
    return f"{'':11}PRINT COMMENT ${chance.randrange(10**6)}$\n{'':11}END OF PROGRAM\n"


def write(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


class Model:
    """`files` has each directory's MAD sources, by name; `accounts` is those that can be logged in to."""

    def __init__(self, invoke, home, chance, kit):
        self.invoke, self.home, self.chance, self.kit = invoke, home, chance, kit
        self.files, self.accounts, self.built = {}, set(), {}
        self.backups = {}

    def _state(self):
        return copy.deepcopy((self.files, self.accounts, self.built))

    def _replacing_the_disks(self, *arguments, state):
        before = set(self.home.glob("kept/*.sqlite"))
        self.invoke(*arguments)
        [kept] = set(self.home.glob("kept/*.sqlite")) - before
        self.backups[kept] = self._state()
        self.files, self.accounts, self.built = copy.deepcopy(state or ({}, set(), {}))
        return kept

    def add(self, user):
        self.invoke("user", "add", user, status=int(user in self.accounts))
        self.accounts.add(user)
        self.files.setdefault(user, {})

    def remove(self, user):
        self.invoke("user", "remove", user, status=int(user not in self.accounts))
        self.accounts.discard(user)

    def remove_with_files(self, user):
        exists = user in self.accounts or self.files.get(user)
        self.invoke("user", "remove", user, "--delete-files", status=int(not exists))
        self.accounts.discard(user)
        self.files.pop(user, None)
        self.built.pop(user, None)

    def put(self, user):
        name = self.chance.choice(["X", "Y"])
        path = write(self.home.with_name(f"{name}.mad"), text := source(self.chance))
        self.invoke("put", user, path, status=int(user not in self.accounts))
        if user in self.accounts:
            self.files[user][name] = text

    def build(self, user):
        shutil.rmtree(folder := self.home.with_name(user), ignore_errors=True)
        name = self.chance.choice(["A", "B"])
        write(folder / f"{name}.mad", text := source(self.chance))
        self.invoke("build", folder)
        self.accounts.add(user)
        self.files.setdefault(user, {}).pop(self.built.get(user), None)
        self.files[user][name], self.built[user] = text, name

    def restore(self, _):
        self._replacing_the_disks("disk", "restore", state=self._state())

    def damage_and_restore(self, _):
        (self.home / "disks.sqlite").write_bytes(b"junk" * 999)
        del self.backups[self._replacing_the_disks("disk", "restore", state=self._state())]

    def restore_as_installed(self, _):
        self._replacing_the_disks("disk", "restore", "--as-installed", state=None)

    def back_up(self, _):
        self.invoke("disk", "backup", path := self.home.with_name(f"{self.chance.random()}.sqlite"))
        self.backups[path] = self._state()

    def restore_a_backup(self, _):
        if self.backups:
            path = self.chance.choice(list(self.backups))
            self._replacing_the_disks("disk", "restore", path, state=self.backups[path])

    def salvage(self, _):
        self._replacing_the_disks("disk", "salvage", state=self._state())

    def install(self, _):
        self._replacing_the_disks("install", "--kit", self.kit, "--replace", state=None)

    def compare(self):
        with connect() as service:
            assert {user for user in USERS if user.upper() in service.accounts()} == self.accounts
            left = {user.upper() for user, files in self.files.items() if files and user not in self.accounts}
            assert service.left_behind().keys() == left
            for user in self.accounts:
                names = [name for name in service.directory(user) if name.name2 == "MAD"]
                assert {name.name1: to_text(service.read(user, name)) for name in names} == self.files[user]


STEPS = [
    *[Model.add, Model.put, Model.put, Model.build, Model.restore, Model.restore_a_backup] * 2,
    *[Model.remove, Model.remove_with_files, Model.damage_and_restore, Model.back_up, Model.salvage],
    Model.restore_as_installed,
]


def play(model, steps):
    for step in steps:
        user = model.chance.choice(USERS)
        print(step.__name__, user)
        step(model, user)
        model.compare()
    model.invoke("disk", "check")


@pytest.mark.parametrize("seed", range(2))
def test_no_sequence_of_commands_loses_a_file(home, invoke, seed):
    chance = random.Random(seed)
    steps = [Model.build, Model.restore, Model.build, Model.restore, *chance.sample(STEPS, len(STEPS))]
    play(Model(invoke, home, chance, None), steps)


def test_nor_does_installing_afresh(home, invoke, kit):
    chance = random.Random(7094)
    steps = [Model.build, Model.install, Model.restore_a_backup, *chance.sample(STEPS, 5)]
    play(Model(invoke, home, chance, kit), steps)


class Lesson:
    """The same with a server, which is killed at the moment of a success, and with two commands at once.

    `files` has the text of each file, and `replaced` every text that must be in kept/.
    """

    def __init__(self, invoke, command, serve, home, chance):
        self.invoke, self.command, self.serve, self.home, self.chance = invoke, command, serve, home, chance
        self.passwords, self.files, self.replaced, self.members = {}, {}, set(), {}
        self.server = serve()

    def _write(self, name, text):
        return write(self.home.parent / name, text)

    def _store(self, user, name, text):
        self.replaced |= {self.files.get((user, name))} - {None}
        self.files[user, name] = text

    def _user(self):
        return self.chance.choice(sorted(self.passwords))

    def _at_once(self, *commands):
        with ThreadPoolExecutor() as threads:
            return list(threads.map(lambda arguments: self.command(*arguments), commands))

    def add_user(self):
        name = f"u{len(self.passwords)}"
        self.passwords[name] = self.invoke("user", "add", name).stdout.split()[-1].rstrip(".")

    def change_password(self):
        self.passwords[user := self._user()] = f"p{self.chance.randrange(10**5)}"
        self.invoke("user", "password", user, self.passwords[user])

    def put(self):
        self.invoke("put", user := self._user(), self._write("task.mad", text := source(self.chance)))
        self._store(user, "task.mad", text)

    def edit(self):
        user, name, caller = self._user(), f"n{len(self.files)}", self.server.call()
        caller.login(user, self.passwords[user])
        caller.send(f"edl {name} txt\n{name.upper()} IS MINE\n\nfile\n").until()
        self._store(user, f"{name}.txt", f"{name.upper()} IS MINE\n")
        caller.close()

    def add_two_classes_at_once(self):
        """Each is numbered from 1, and has an Ann Lee."""
        marks = [f"{len(self.members)}{letter}" for letter in "ab"]
        rosters = [self._write(f"{m}.csv", f"ID,Name\n1,Ann Lee\n2,Bo X{m}\n3,Cy X{m}\n") for m in marks]
        for result in self._at_once(*(("roster", "add", path) for path in rosters)):
            for row in table(result):
                account = row["account"].removeprefix("'")
                assert account not in self.passwords
                self.passwords[account] = self.members[account] = row["password"]

    def give(self):
        self.invoke("roster", "give", self._write("task.mad", text := source(self.chance)), "--replace")
        for user in self.members:
            self._store(user, "task.mad", text)

    def build_twice_at_once(self):
        user, texts = self._user(), [source(self.chance), source(self.chance)]
        sources = [self._write(f"{self.chance.random()}/main.mad", text) for text in texts]
        self._at_once(*(("build", path, "--user", user) for path in sources))
        last = self.invoke("get", user, "main.mad").stdout
        assert last.split("$")[1] in self.invoke("run", user, "r main").stdout
        for text in sorted(texts, key=last.__eq__):
            self._store(user, "main.mad", text)

    def kill(self):
        self.server.process.kill()
        self.server.process.wait()
        self.server = self.serve()

    def compare(self):
        with connect() as service:
            known = service.accounts()
            assert {user: known[user.upper()].password.lower() for user in self.passwords} == self.passwords
            assert {
                (user, name): to_text(service.read(user, from_host_name(name))) for user, name in self.files
            } == self.files
            assert {member.account.lower() for member in members(service)} == self.members.keys()
            assert service.check() == []
        assert self.replaced <= {path.read_text() for path in self.home.glob("kept/*/*.mad")}


def test_nor_does_a_kill_at_the_moment_of_success_nor_two_commands_at_once(home, invoke, command, serve):
    lesson = Lesson(invoke, command, serve, home, chance := random.Random(21))
    steps = [Lesson.add_user, Lesson.change_password, Lesson.put, Lesson.edit, Lesson.give]
    steps += [Lesson.build_twice_at_once]
    for step in (Lesson.add_two_classes_at_once, Lesson.give, *chance.sample(steps, len(steps))):
        print(step.__name__)
        step(lesson)
        socket = Path(json.loads((home / "owner.json").read_text())["address"])
        (home / "scratch-of-a-killed-command").mkdir()
        lesson.kill()
        lesson.compare()
        assert not socket.exists() and not list(home.glob("scratch-*"))
