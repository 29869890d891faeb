"""What the reference stack printed, character for character, rubbish and core addresses included."""

import json
import re
from pathlib import Path

import pytest

import ctss

FOLDER = Path(__file__).parents[3] / "shared" / "transcripts"
MASKS = {
    r"^W +\d+\.\d$": "W <TIME>",
    r"^R \d*\.\d+\+\d*\.\d+$": "R <CPU>",
    r"\d\d/\d\d(/\d\d)?( +\d{4}\.\d)?": "<DATE>",
}


def each(pattern):
    absent = pytest.param(None, marks=pytest.mark.skip(reason="there is no ../shared beside the checkout"))
    found = [
        pytest.param(json.loads(path.read_text()), id=path.stem) for path in sorted(FOLDER.glob(pattern))
    ]
    return pytest.mark.parametrize("transcript", found or [absent])


def masked(text):
    for pattern, mask in MASKS.items():
        text = re.sub(pattern, mask, text, flags=re.MULTILINE)
    return text


@each("ctss-*.json")
def test_ctss(system, transcript):
    with system.login(transcript["user"], "system") as line:
        for step in transcript["steps"]:
            assert masked(line.run(step["type"])) == step["prints"], step["type"]


@each("eliza-*.json")
def test_the_original(system, transcript):
    with system.eliza(transcript["script"], raw=True) as doctor:
        assert doctor.greeting == transcript["greeting"]
        for turn in transcript["turns"]:
            assert doctor.say(turn["say"]) == turn["reply"], turn["say"]
        told = [turn for turn in doctor.turns if turn.notice and not turn.cause]
        assert told in ([], doctor.turns[-1:])
        assert ("started again" in (doctor.notice or "")) == ("ends" in transcript)


def evened(reply):
    return " ".join(re.sub(r" ?([,.]) ?", r"\1 ", reply).split())


@each("eliza1966-*.json")
@pytest.mark.parametrize("where", [pytest.param("ctss", marks=pytest.mark.ctss), "stand-alone"])
def test_ours(request, shared, transcript, where):
    system = request.getfixturevalue("system") if where == "ctss" else ctss.System()
    with system.eliza(shared / "scripts" / transcript["script"], version=1966) as doctor:
        assert doctor.system == where
        assert evened(doctor.greeting) == evened(transcript["greeting"])
        for turn in transcript["turns"]:
            assert evened(doctor.say(turn["say"])) == evened(turn["reply"]), turn["say"]
