"""Other people's scripts, and the conversations that they are known to hold."""

import html
import itertools
import json
import re

import pytest

from ctss._eliza.bare import BareEliza

DOCTOR = "doctor-1966-cacm.txt"


def evened(reply):
    return re.findall(r"[,.]|[^\s,.]+", reply)


@pytest.mark.parametrize("name", ["cacm", "features"])
def test_transcript(shared, published, name):
    transcript = json.loads((shared / "transcripts" / f"eliza1966-{name}.json").read_text())
    eliza = published(transcript["script"])
    assert evened(eliza.greeting) == evened(transcript["greeting"])
    for turn in transcript["turns"]:
        assert evened(eliza.type(turn["say"])) == evened(turn["reply"]), turn["say"]


def test_conversation_on_the_doctor_page(shared, published):
    [page] = (shared / "seeds").glob("002*")
    listing = re.search(r'<pre class="fanfold-listing">(.*?)</pre>', page.read_text("utf-8"), re.DOTALL)[1]
    lines = [line.strip() for line in html.unescape(listing).splitlines()]
    eliza = published(DOCTOR)
    assert len(lines) == 18
    assert [eliza.say(line) for line in lines[::2]] == lines[1::2]


def strings(longest):
    return (s for n in range(longest + 1) for s in itertools.product("AB", repeat=n))


def test_palindrome_machine(published):
    eliza = published("palindrome.txt")
    for letters in [*strings(6), tuple("ABB" * 8 + "BBA" * 8), tuple("A" * 23 + "BA" + "A" * 23)]:
        assert eliza.say(" ".join(["PALP", *letters])) == str(letters == letters[::-1]).upper(), letters


def test_equal_number_machine(published):
    eliza = published("equal-number.txt")
    for letters in [*strings(6), tuple("A" * 20 + "B" * 20)]:
        reply = eliza.say(" ".join(["EQUAL", *letters]))
        surplus = letters.count("A") - letters.count("B")
        assert ("YES" if surplus == 0 else "MORE A'S" if surplus > 0 else "MORE B LETTERS") in reply, letters


def test_french_script_leaves_half_the_cells_free(published):
    eliza = published("doctor-french.txt")
    assert eliza.free()[0] > 6000
    assert eliza.say("je suis triste") == "JE SUIS DESOLE D'APPRENDRE QUE VOUS ETES TRISTE"


@pytest.mark.parametrize("name", ["tape.100", "tape.200", "tape-102.txt"])
def test_tapes_play_with_no_mending_on_the_host(shared, name):
    lines = (shared / "scripts" / name).read_text().splitlines()
    cards = [card for line in lines if line[:1] != ";" for card in re.findall(r".{1,79}(?:\s|$)", line)]
    eliza = BareEliza(cards)
    assert eliza.greeting.startswith("HOW DO YOU DO.")
    assert eliza.type("I don't know.") == "DON'T YOU REALLY KNOW"
