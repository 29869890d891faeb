"""Tape files in P7B and SIMH format."""

import random

import pytest

from emu7094 import MediaError, Record, Tape

FORMATS = ["p7b", "simh"]
SEEDS = range(25)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "reel.tap"


def random_records(chance, codes=range(64)):
    def record():
        characters = bytes(chance.choices(codes, k=chance.choice([6, 24, 80, 84, 131, 132, 138, 600])))
        return Record(characters, binary=chance.random() < 0.5, flawed=chance.random() < 0.1)

    return [*(None if chance.random() < 0.2 else record() for _ in range(chance.randrange(1, 8))), None]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("translate", [False, True])
def test_what_is_written_is_read_back(path, format, translate):
    codes = [code for code in range(64) if code != 0o12 or not translate]  # on real tape, 12 is zero
    for seed in SEEDS:
        records = random_records(random.Random(seed), codes)
        Tape(records).write(path, format=format, translate=translate)
        assert Tape.read(path, translate=translate).records == records


def test_p7b_has_parity_and_marks_first_frames(path):
    Tape([Record.from_words([0o000102_030477]), None]).write(path)
    assert list(path.read_bytes()) == [0o300, 0o001, 0o002, 0o103, 0o004, 0o177, 0o217]


def test_simh_has_lengths_and_padding(path):
    Tape([Record(bytes([1, 2, 3]), binary=True), None]).write(path, format="simh")
    assert path.read_bytes() == b"\3\0\0\0" + bytes([0o001, 0o002, 0o103, 0]) + b"\3\0\0\0" + bytes(4)


def test_translation_gives_the_codes_of_real_tape(path):
    Tape([Record.from_text("0AJS 1"), None]).write(path, translate=True)
    assert list(Tape.read(path).records[0].characters) == [0o12, 0o61, 0o41, 0o22, 0o20, 0o01]


def test_simh_variants_are_read(path):
    unpadded, gap, end = b"\1\0\0\0\1\1\0\0\0", b"\xfe\xff\xff\xff", b"\xff\xff\xff\xff"
    path.write_bytes(unpadded + gap + bytes(4) + end + b"ignored")
    assert Tape.read(path).records == [Record(b"\1", binary=True), None]


def test_p7b_that_starts_like_a_simh_length_is_p7b(path):
    records = [Record.from_text("000000" * 40), None]
    Tape(records).write(path)
    assert Tape.read(path).records == records


def test_an_empty_file_is_a_blank_tape(path):
    path.touch()
    assert Tape.read(path).records == []


@pytest.mark.parametrize("format", FORMATS)
def test_a_truncated_file_is_named(path, format):
    Tape([Record.from_words(range(22)), Record.from_words(range(9))]).write(path, format=format)
    image = path.read_bytes()
    for length in (7, 100, len(image) - 11, len(image) - 1):
        path.write_bytes(image[:length])
        with pytest.raises(MediaError, match=r"reel\.tap is truncated"):
            Tape.read(path)


def test_a_foreign_file_is_named(path):
    noise = [random.Random(seed).randbytes(500) for seed in SEEDS]
    nine_track = b"\4\0\0\0\xe5\xd6\xd3\xf1\4\0\0\0"
    for image in [b"Dear Sir,\n" * 9, "\ufeffDear Sir,\n".encode() * 9, nine_track, *noise]:
        path.write_bytes(image)
        with pytest.raises(MediaError, match="not a seven-track tape"):
            Tape.read(path)


@pytest.mark.parametrize("format", FORMATS)
def test_a_damaged_file_is_read_or_refused_by_name(path, format):
    for seed in range(200):
        chance = random.Random(seed)
        Tape(random_records(chance)).write(path, format=format)
        image = bytearray(path.read_bytes())
        image[chance.randrange(len(image))] = chance.randrange(256)
        path.write_bytes(image[: chance.choice([len(image), chance.randrange(len(image))])])
        try:
            assert all(max(record.characters) < 64 for record in Tape.read(path).records if record)
        except MediaError as error:
            assert str(path) in str(error)


def test_bad_requests_are_explained(path):
    with pytest.raises(MediaError, match="Cannot read the tape"):
        Tape.read(path)
    with pytest.raises(MediaError, match="Cannot write the tape"):
        Tape().write(path / "nowhere")
    with pytest.raises(MediaError, match="p7b or simh"):
        Tape().write(path, format="tar")


def test_simhs_half_gap_is_passed_over(path):
    """A record that is written over a gap may end in the middle of one of the gap's markers."""
    record, gap = b"\2\0\0\0\1\1\2\0\0\0", b"\xfe\xff\xff\xff"
    path.write_bytes(record + gap[2:] + gap + gap + record)
    assert Tape.read(path).records == [Record(b"\1\1", binary=True)] * 2
