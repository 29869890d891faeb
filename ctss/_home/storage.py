"""The installed system's folder on the host, and who owns it.

disks.sqlite        the disks; their labels say which kit they came from, and what a running CTSS had pending
last-clean.sqlite   the disks after the last clean shutdown
as-installed.sqlite the disks before anyone had used them
kept/               disks and programs that were replaced; never removed by us
reels/              the tapes that users may mount, as DIRECTORY.REEL.tap
tapes/              the kit's salvager, setup program and disk editor, named by their SHA-256
owner.*             while a process owns the disks: its lock, its computer's name, and how to join it

The stores hold passwords in clear, so only their owner may read them, whatever the folder's mode.

Only disks.sqlite is ever opened where it lies. The other stores are backups, and are read through a copy:
SQLite ties a log to a store by name alone, so an opened backup would leave one for its successor.
"""

import base64
import hashlib
import json
import os
import platform
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

import filelock
import platformdirs

from emu7094 import DamagedStoreError, Disks, MediaError, Tape

from .. import _durable as durable
from .._disk import labels
from .._disk.layout import open_disks
from .._errors import HOW_TO_INSTALL, DiskError, NotInstalledError
from .._notices import warn
from .._paths import user_path
from .._saving import PRIVATE, drafted

FORMAT = 1  # of the labels and of the folder
DISK_EDITOR = "dskedt"  # the name of its tape
ADDRESS_FILE = "owner.json"  # how to join the owner; see `rpc`
RUNNING = "running"  # a label, set from before a boot until after a clean shutdown
_REEL = "reel "  # with a file's name in reels/, the label in which a backup holds that file
_LOGS = ("-wal", "-shm", "-journal")  # what SQLite adds to a store's name


class Storage:
    def __init__(self, home: str | Path | None = None) -> None:
        self.home = user_path(
            home or os.environ.get("CTSS_HOME") or platformdirs.user_data_dir("ctss", appauthor=False)
        )
        self.disks = self.home / "disks.sqlite"
        self.last_clean = self.home / "last-clean.sqlite"
        self.as_installed = self.home / "as-installed.sqlite"
        self.kept, self._owners_computer = self.home / "kept", self.home / "owner.txt"
        self.reels = self.home / "reels"
        self._lock = filelock.FileLock(self.home / "owner.lock", thread_local=False)

    @property
    def is_installed(self) -> bool:
        return self.disks.exists() or self.last_clean.exists()

    def require_installed(self) -> None:
        if not self.is_installed:
            raise NotInstalledError(f"CTSS is not installed in {self.home}. {HOW_TO_INSTALL}")

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise DiskError(
                f"Cannot write in {self.home}: {error.strerror or error}. Make room there, or set CTSS_HOME "
                "to a folder that you may write in. Nothing was lost."
            ) from None
        except MediaError as error:
            raise DiskError(str(error)) from None

    def try_to_own(self) -> bool:
        """One machine owns a set of disks. The lock goes with its process, however that ends."""
        with self.explained():
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                self._lock.acquire(timeout=0)
            except filelock.Timeout:
                return False
        self._clear_up()
        with suppress(OSError):  # on a full disk
            self._owners_computer.write_text(platform.node(), encoding="utf-8")
        return True

    def _clear_up(self) -> None:
        """Remove the scratch folders and the socket of an owner that was killed."""
        with suppress(OSError, ValueError, KeyError):
            for scratch in self.home.glob("scratch-*"):
                shutil.rmtree(scratch, ignore_errors=True)
            socket = Path(json.loads((self.home / ADDRESS_FILE).read_text())["address"])
            (self.home / ADDRESS_FILE).unlink()
            if socket.is_socket():
                socket.unlink()
                socket.parent.rmdir()

    def refuse_other_computer(self) -> None:
        """Raise an error if this folder is on a network, and its owner is not on this computer."""
        with suppress(OSError, ValueError):
            if (name := self._owners_computer.read_text(encoding="utf-8")) and name != platform.node():
                raise DiskError(
                    f"CTSS is running on the disks in {self.home}, on the computer {name}. Stop it there, "
                    "or give that computer the command, or set CTSS_HOME to a folder on this one."
                )

    def scratch(self) -> "tempfile.TemporaryDirectory[str]":
        """For the owner. If it is killed, the next owner removes the folder."""
        with self.explained():
            return tempfile.TemporaryDirectory(prefix="scratch-", dir=self.home)

    def disown(self) -> None:
        with suppress(OSError):
            self._owners_computer.unlink()
        self._lock.release()

    @contextmanager
    def owned(self) -> Iterator[None]:
        if not self.try_to_own():
            self.refuse_other_computer()
            raise DiskError(f"CTSS is running on the disks in {self.home}. Stop it first, then try again.")
        try:
            yield
        finally:
            self.disown()

    def open(self) -> Disks:
        self.require_installed()
        cure = "`ctss disk restore` goes back to the last clean disks and keeps these. Nothing was changed."
        if not self.disks.exists():
            raise DiskError(f"{self.disks} is missing. `ctss disk restore` brings back the last clean disks.")
        with self.explained():
            try:
                return _of_this_format(open_disks(self.disks), self.disks)
            except DamagedStoreError as error:
                raise DiskError(f"{error} {cure}") from None

    @contextmanager
    def backup(self, path: Path) -> Iterator[Disks]:
        """A scratch copy of a backup."""
        if not path.is_file():
            raise DiskError(f"There are no disks at {path}. Check the name.")
        with self.explained(), self.scratch() as scratch:
            copy = Path(scratch, "disks.sqlite")
            # A log beside one of these two is an earlier store's. A copy in kept/ may have its own.
            _copy_store(path, copy, with_log=path not in (self.last_clean, self.as_installed))
            try:
                disks = _of_this_format(open_disks(copy), path)
            except MediaError as error:
                raise DiskError(str(error).replace(str(copy), str(path))) from None
            with closing(disks):
                yield disks

    def keep(self, disks: Disks, path: Path) -> None:
        with self.explained():
            draft = self._draft(disks)
            _remove_logs(path)
            durable.rename(draft, path)

    def _draft(self, disks: Disks) -> Path:
        draft = self.home / "draft.sqlite"
        draft.unlink(missing_ok=True)
        _remove_logs(draft)
        draft.touch(PRIVATE)
        try:
            disks.copy_to(draft)
        except MediaError:
            draft.unlink()
            raise
        return draft

    def replace(self, disks: Disks) -> Path | None:
        """Make these the installed disks, in one step. Returns where the old ones were kept."""
        kept = self._replace(disks)
        if RUNNING not in disks.labels:
            self.keep(disks, self.last_clean)
        return kept

    def _replace(self, disks: Disks) -> Path | None:
        with self.explained():
            disks.labels["format"] = str(FORMAT)
            disks.save()
            draft, kept = self._draft(disks), self._keep_copy()
            with suppress(MediaError):
                open_disks(self.disks).close()  # folds its log in, so that the log can go
            _remove_logs(self.disks)
            durable.rename(draft, self.disks)
        return kept

    def new_kept(self, suffix: str) -> Path:
        self.kept.mkdir(mode=0o700, exist_ok=True)
        durable.sync(self.home)
        return self.kept / f"{datetime.now():%Y-%m-%d-%H%M%S-%f}{suffix}"

    def _keep_copy(self) -> Path | None:
        """Byte for byte, since the disks may be damaged."""
        source = self.disks if self.disks.exists() else self.last_clean
        if not source.exists():
            return None
        kept = self.new_kept(".sqlite")
        for path in (*_copy_store(source, kept, with_log=source == self.disks), kept.parent):
            durable.sync(path)
        return kept

    def keep_files(self, account: str, files: Mapping[str, bytes]) -> Path:
        """In a new folder of kept/, which is returned."""
        with self.explained():
            folder = self.new_kept(f"-{account.lower()}")
            folder.mkdir()
            for name, data in files.items():
                (folder / name).touch(PRIVATE)
                (folder / name).write_bytes(data)
            for path in (*folder.iterdir(), folder, folder.parent):
                durable.sync(path)
        return folder

    def restore(self, source: Path | None = None) -> Path | None:
        """Go back to the last clean disks, or to others that were kept."""
        if source is not None and user_path(source) != self.last_clean:
            with self.backup(user_path(source)) as disks:
                self._unpack_reels(disks, source)
                return self.replace(disks)
        try:
            with self.backup(self.last_clean) as disks:
                return self._replace(disks)
        except DiskError as error:
            if others := [
                *sorted(self.home.glob("kept/*.sqlite"))[-1:],
                *self.home.glob("as-installed.sqlite"),
            ]:
                warn(f"`ctss disk restore FILE` can go back to {' or '.join(map(str, others))}.")
            raise error from None

    def pack_reels(self, backup: Disks) -> None:
        with self.explained():
            for path in self.reels.glob("[!.]*.*.tap"):
                backup.labels[_REEL + path.name] = base64.b64encode(zlib.compress(path.read_bytes())).decode()
            backup.save()

    def _unpack_reels(self, backup: Disks, source: Path) -> None:
        """A reel that has changed since the backup is kept, and one that is newer stays."""
        packed = [label for label in backup.labels if re.fullmatch(rf"{_REEL}[^/\\:]+\.tap", label)]
        try:
            reels = {
                self.reels / label.removeprefix(_REEL): zlib.decompress(
                    base64.b64decode(backup.labels.pop(label))
                )
                for label in packed
            }
        except (ValueError, zlib.error):
            raise DiskError(
                f"A reel in {source} is damaged. Use another backup. Nothing was changed."
            ) from None
        for path, data in reels.items():
            self.reels.mkdir(mode=0o700, exist_ok=True)
            if path.exists() and (present := path.read_bytes()) != data:
                kept = self.keep_files("reels", {path.name: present})
                warn(
                    f"The reel {path.stem} has changed since that backup, and is kept as {kept / path.name}."
                )
            with drafted(path, PRIVATE) as draft:
                draft.write_bytes(data)

    def keep_tape(self, disks: Disks, name: str, source: Path) -> None:
        with self.explained():
            data = source.read_bytes()
            digest = hashlib.sha256(data).hexdigest()
            path = self.home / "tapes" / f"{digest}.tap"
            path.parent.mkdir(exist_ok=True)
            path.with_suffix(".new").write_bytes(data)
            durable.rename(path.with_suffix(".new"), path)
        labels.set_entry(disks, "tapes", name, digest)

    def has_tape(self, disks: Disks, name: str) -> bool:
        return name in labels.read(disks, "tapes")

    def tape(self, disks: Disks, name: str) -> Tape:
        digest = labels.read(disks, "tapes").get(name)
        path = self.home / "tapes" / f"{digest}.tap"
        if not path.is_file() or hashlib.sha256(path.read_bytes()).hexdigest() != digest:
            raise DiskError(f"{path} is missing or damaged. Copy the kit's {name}.tap to that name.")
        return Tape.read(path)


def _of_this_format(disks: Disks, path: Path) -> Disks:
    if int(disks.labels.get("format", FORMAT)) > FORMAT:
        disks.close()
        raise DiskError(f"{path} is from a later version of ctss. Upgrade it. Nothing was changed.")
    return disks


def _copy_store(source: Path, target: Path, with_log: bool) -> list[Path]:
    """Returns the files that it made."""
    suffixes = ["", *(log for log in ("-wal", "-journal") if with_log and Path(f"{source}{log}").exists())]
    for suffix in suffixes:
        Path(f"{target}{suffix}").touch(PRIVATE)
    return [shutil.copyfile(f"{source}{suffix}", Path(f"{target}{suffix}")) for suffix in suffixes]


def _remove_logs(store: Path) -> None:
    for suffix in _LOGS:
        Path(f"{store}{suffix}").unlink(missing_ok=True)
