"""The core image in disks/, and the linker that makes it."""

import re
import shutil

import pytest

import emu7094
from ctss._eliza.bare import CoreImage
from ctss._eliza.source_maps import stand_alone_map
from ctss._errors import Error
from tools.make_image import (
    IMAGE,
    ORIGIN,
    SOURCES,
    compile_image,
    digest,
    image_sources,
    image_text,
    module_names,
)


def test_image_is_not_stale():
    assert CoreImage.read(IMAGE).sources == digest(), "run: python -m tools.make_image"


def test_image_and_its_map_are_what_ctss_compiles(system):
    stale = [path.name for path, text in compile_image(system).items() if text != path.read_text()]
    assert not stale, "run: python -m tools.make_image"


def test_map_has_todays_sources():
    written = {path.name: path.read_text().splitlines() for path in image_sources()}
    shown = stand_alone_map().sources
    assert shown == {name: written[name] for name in shown}, "run: python -m tools.make_image"
    assert len(shown) >= len(module_names()) and not stand_alone_map().warnings


def test_image_holds_our_modules_and_no_others():
    assert re.findall(r"^# (\w+)$", IMAGE.read_text(), re.MULTILINE) == module_names()


@pytest.mark.parametrize(
    ("name", "matters"),
    [("match.mad", True), ("common.mad", True), ("tty.fap", True), ("tape.300", False), ("ctss.fap", False)],
)
def test_digest_covers_what_the_image_is_made_from(tmp_path, name, matters):
    copy = shutil.copytree(SOURCES, tmp_path / "copy")
    (copy / name).write_text((copy / name).read_text() + "\n")
    assert (digest(copy) != digest()) == matters


def test_sources_fit_on_cards():
    for path in SOURCES.iterdir():
        assert len(path.stem) <= 6
        for card in path.read_text().splitlines():
            assert re.fullmatch(r"[A-Z0-9 =+\-*/$'.,()]{0,72}", card), f"{path.name}: {card}"


@pytest.mark.parametrize(
    ("old", "new"), [("image 1", "image 2"), ("\nend ", "\n00000 1\nend "), ("start ", "start 9")]
)
def test_damaged_image_is_refused(tmp_path, old, new):
    (tmp_path / "image").write_text(IMAGE.read_text().replace(old, new))
    with pytest.raises(Error, match=r"Cannot load the core image .* Reinstall"):
        CoreImage.read(tmp_path / "image")


def name(text):
    return emu7094.text_to_words(text)[0]


def card(kind, count, offset, body):
    control = kind << 33 | count << 18 | offset
    return [control, (control + sum(body)) % (2**36 - 1), *body, *[0] * (26 - len(body))]


def deck(entry, calls, words, relocation="", length=10):
    head = card(4, 4, 0, [len(calls) << 18 | length, 0o77000, name(entry), len(calls)])
    bits = int(("00" * len(calls) + relocation).ljust(72, "0"), 2)
    text = [*map(name, calls), *words]
    return head + card(2, len(text), 0, [*divmod(bits, 2**36), *text])


def test_linker_relocates_and_adds_no_word_of_its_own(tmp_path):
    cla = 0o050000_000000
    words = [cla | 5, cla | 5, cla | 0o77461, 5 << 18 | -5 & 0o77777]
    objects = {"MAIN": deck("000000", ["SUB"], words, "00 010 010 1011".replace(" ", ""))}
    objects["SUB"] = deck("SUB", [], [0o42])
    (tmp_path / "image").write_text(image_text(objects, "digest"))
    assert CoreImage.read(tmp_path / "image") == CoreImage(
        "digest",
        start=ORIGIN + 1,
        words={
            ORIGIN: 0o002100_000000 | ORIGIN + 10,
            ORIGIN + 1: cla | 5,
            ORIGIN + 2: cla | ORIGIN + 5,
            ORIGIN + 3: cla | 0o77461,
            ORIGIN + 4: ORIGIN + 5 << 18 | -(ORIGIN + 5) & 0o77777,
            ORIGIN + 10: 0o42,
        },
    )


@pytest.mark.parametrize(
    ("objects", "complaint"),
    [
        ({"MAIN": deck("000000", [".PRINT"], [0])}, r"calls \.PRINT, which is not in eliza_src"),
        ({"MAIN": deck("000000", [], [0], length=0o77000)}, "inside common"),
        ({"SUB": deck("SUB", [], [0])}, "No deck is a main program"),
        ({"A": deck("SUB", [], [0]), "B": deck("SUB", [], [0])}, "B defines SUB"),
        ({"MAIN": [word ^ (word == 7) for word in deck("000000", [], [7])]}, "Card 2 of MAIN BSS is damaged"),
    ],
)
def test_linker_refuses(objects, complaint):
    with pytest.raises(Error, match=complaint):
        image_text(objects, "digest")
