"""Random sequences of commands, against a model of which files should exist."""

import copy
import random
import shutil

import pytest

from ctss._disk.text import to_text
from ctss._home.ownership import connect

USERS = ("ann", "bob")


class Model:
    """`files` has each directory's MAD sources, by name; `accounts` is those that can be logged in to."""

    def __init__(self, invoke, home, chance, kit):
        self.invoke, self.home, self.chance, self.kit = invoke, home, chance, kit
        self.files, self.accounts, self.built = {}, set(), {}
        self.backups = {}

    def _state(self):
        return copy.deepcopy((self.files, self.accounts, self.built))

    def _source(self, path):
        path.parent.mkdir(exist_ok=True)
        path.write_text(
            text := f"{'':11}PRINT COMMENT ${self.chance.randrange(10**6)}$\n{'':11}END OF PROGRAM\n"
        )
        return text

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
        text = self._source(path := self.home.with_name(f"{name}.mad"))
        self.invoke("put", user, path, status=int(user not in self.accounts))
        if user in self.accounts:
            self.files[user][name] = text

    def build(self, user):
        shutil.rmtree(folder := self.home.with_name(user), ignore_errors=True)
        name = self.chance.choice(["A", "B"])
        text = self._source(folder / f"{name}.mad")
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
