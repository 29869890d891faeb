"""The reader and the checker of CTSS's file system, on disks that the test lays out."""

from contextlib import closing
from datetime import datetime
from itertools import count

import pytest

from ctss import FileError
from ctss._disk.check import check
from ctss._disk.filesystem import MASTER, FileSystem, Unwritten
from ctss._disk.layout import DATA, Place, open_disks
from ctss._disk.names import SYSTEM, FileName, Folder, to_word
from ctss._home import pending

ANN = Folder("M1416", "ANN")
LONG, EMPTY, LINK, LOOP = (FileName(name, "DATA") for name in ("LONG", "EMPTY", "LINK", "LOOP"))
WORDS = list(range(1, 2 * DATA + 8))
MODIFIED = (65 << 9 | 3 << 5 | 6) << 18 | 3725


class Layout:
    def __init__(self):
        self.disks, self._tracks = open_disks(None), count(100, 7)

    def file(self, names, words, first=None):
        """Writes the records, and returns the directory entry."""
        parts = [words[start : start + DATA] for start in range(0, len(words), DATA)]
        tracks = [next(self._tracks) for _ in parts]
        places = [first] if first else [Place(3, tracks[n // 2], n % 2) for n in range(len(parts))]
        pointers = [0, *(place.pointer for place in places), 0]
        for n, part in enumerate(parts):
            in_use = len(part) if n == len(parts) - 1 else 0
            record = places[n].words(self.disks, changing=True)
            for at, word in enumerate([pointers[n], pointers[n + 2], in_use << 18 | n + 1, *part]):
                record[at] = word
        numbers = [place.record * 100_000 + place.module * 10_000 + place.track for place in places] or [0]
        size = len(parts) << 18 | (len(parts[-1]) if parts else 0)
        return [*names, MODIFIED, 0, 0o104 << 28 | 2 << 15 | DATA, size, numbers[-1] << 18 | numbers[0]]


def link(name, target):
    return [*name.words, *ANN.words, 0, *target.words]


@pytest.fixture
def layout():
    """The fillers make the directory run across records, and so split an entry."""
    layout = Layout()
    fillers = [word for n in range(70) for word in layout.file((to_word(f"F{n}"), to_word("X")), [])]
    entries = [*layout.file(EMPTY.words, []), *[0] * 7, *link(LINK, LONG), *link(LOOP, LOOP)]
    directory = layout.file(ANN.words, [0, 0, 0, *fillers, *entries, *layout.file(LONG.words, WORDS)])
    layout.file((0, 0), [0, 0, 0, *directory], MASTER)
    return layout


@pytest.fixture
def files(layout):
    return FileSystem(layout.disks)


def test_a_directory_is_listed(files):
    directory = files.directory(ANN)
    assert list(files.folders()) == [ANN] and len(directory) == 74
    entry = directory[LONG]
    assert (entry.length, entry.records, entry.mode) == (len(WORDS), 3, 0o104)
    assert entry.modified == datetime(1965, 3, 6, 1, 2, 5)
    assert directory[LINK].target == (ANN, LONG)


def test_files_are_read_across_records_and_through_links(files):
    assert files.read(ANN, LONG) == files.read(ANN, LINK) == WORDS
    assert files.read(ANN, EMPTY) == []


@pytest.mark.parametrize(
    ("folder", "name", "message"),
    [
        (ANN, LOOP, "no file LOOP"),
        (ANN, FileName("A", "B"), "no file A B"),
        (Folder("M1", "X"), LONG, "no directory"),
    ],
)
def test_what_is_missing_is_named(files, folder, name, message):
    with pytest.raises(FileError, match=message):
        files.read(folder, name)


@pytest.mark.parametrize(
    ("word", "value"), [(0, 0), (2, 9), (1, Place(3, 9999, 0).pointer), (1, 0o111212_121212)]
)
def test_a_broken_chain_is_refused_and_reported(files, word, value):
    second = list(files.chain(files.find(ANN, LONG).first))[1][0]
    second.words(files.disks, changing=True)[word] = value
    with pytest.raises(FileError, match="LONG DATA is damaged"):
        files.read(ANN, LONG)
    assert "LONG DATA in ANN is broken" in check(files.disks)[0]


def test_overwriting_changes_only_the_data(files):
    files.overwrite(ANN, LONG, [7] * (DATA + 1))
    assert files.read(ANN, LONG) == [7] * (DATA + 1) + WORDS[DATA + 1 :]


def test_an_entry_that_is_only_in_core_is_seen_and_noted(layout, files):
    new = FileName("NEW", "DATA")
    held = Unwritten(entries=[(3 + 7 * 75, layout.file(new.words, [1, 2, 3]))])
    files.unwritten = lambda: {ANN: held}
    assert files.read(ANN, new) == [1, 2, 3]
    pending.begin_save(files, None)()
    assert str(new.words[0]) in files.disks.labels[pending.LABEL]
    assert new not in FileSystem(layout.disks).directory(ANN)


@pytest.mark.parametrize(
    ("word", "change", "is_saved"),
    [(4, 0, False), (1, 1, True), (4, 0o1000 << 18, True), (5, 1 << 18, True), (6, 1, True)],
    ids=["sound", "another name", "open", "another length", "astray"],
)
def test_only_a_closed_and_sound_swap_file_is_left_out_of_a_save(tmp_path, word, change, is_saved):
    layout = Layout()
    entry = layout.file(FileName("7", "UDUMP.").words, WORDS)
    swapped = set(layout.disks.written_tracks())
    entry[word] += change
    layout.file((0, 0), [0, 0, 0, *layout.file(SYSTEM.words, [0, 0, 0, *entry])], MASTER)
    pending.begin_save(FileSystem(layout.disks), None)()
    layout.disks.copy_to(tmp_path / "copy")
    with closing(open_disks(tmp_path / "copy")) as copy:
        assert set(copy.written_tracks()) == set(layout.disks.written_tracks()) - (
            set() if is_saved else swapped
        )
        pending.write_out(copy)
        assert bool(FileSystem(copy).directory(SYSTEM)) == is_saved


@pytest.mark.parametrize("name2", ["UDUMP.", "TEXT"])
def test_a_free_track_is_left_out_of_a_save_only_beside_swap_files(tmp_path, name2):
    layout, free = Layout(), (5, 1, 9000)
    entry = layout.file(FileName("7", name2).words, WORDS)
    layout.file((0, 0), [0, 0, 0, *layout.file(SYSTEM.words, [0, 0, 0, *entry])], MASTER)
    layout.disks.track(*free, changing=True)[5] = 1
    pending.begin_save(FileSystem(layout.disks), lambda *place: place == free)()
    layout.disks.copy_to(tmp_path / "copy")
    with closing(open_disks(tmp_path / "copy")) as copy:
        assert (free in copy.written_tracks()) == (name2 == "TEXT")
