"""Transcripts as they are found."""

import json

import pytest

import ctss
from ctss._match.transcript import read_transcript
from ctss._slices import Job, doing

TURNS = [("Men are all alike.", "IN WHAT WAY"), ("Well, I am 25: it is sad.", "WHY DO YOU SAY SO, THEN")]
(A, X), (B, Y) = TURNS
WRAPPED_B, WRAPPED_Y = B.replace(" it", "\nit"), Y.replace(" SAY", "\nSAY")
FORMS = {
    "case": f"{A}\n{X}\n{B}\n{Y}\n",
    "a greeting, gaps and CR LF": f"HELLO\n\n{A}\n{X}\n\n{B}\n{Y}\n\n".replace("\n", "\r\n"),
    "a title, and wrapped": f"A talk in March\n\n{A}\n{X}\n{WRAPPED_B}\n{WRAPPED_Y}\n",
    "underlined": f"A talk\n======\n{A}\n{X}\n[later]\n{B}\n{Y}\n",
    "double spaced": f"{A}\n\n{X}\n\n{B}\n\n{Y}\n",
    "marks": f"A talk\nHELLO\n> {A}\n{X}\n>{WRAPPED_B}\n{WRAPPED_Y}\n> Bye\n",
    "marks on ELIZA": f"{A}\n> {X}\n{B}\n> {Y}\n",
    "names": f"Part: one\nDoctor: HI\nAnna: {A}\nDoctor: {X}\nAnna:\t{WRAPPED_B}\nDoctor: {WRAPPED_Y}\n",
    "unknown names": f"JW: {A}\nPDP: {X}\nJW: {B}\nPDP: {Y}\n",
    "one name": f"You: {A}\n{X}\nYou: {B}\n{Y}\n",
    "our paper": f"r eliza\nW 1200.1\n100\nELIZA: HI\nYou: {A}\nELIZA: {X}\nNote: So.\nYou: {B}\nELIZA: {Y}",
    "CTSS's paper": (
        "login eliza\nW 1200.1\nPassword\nR .033+.016\n\nr eliza\nW 1200.2\nEXECUTION.\n"
        f"WHICH SCRIPT DO YOU WISH TO PLAY\n200\nHI\nINPUT\n{A}\n\n{X}\nINPUT\n{WRAPPED_B}\n\n{WRAPPED_Y}\n"
        "INPUT\n QUIT,\nR 1.2+.016\n"
    ),
    "table": f'turn,say,reply\n0,,HELLO\n1,{A},{X}\n2,"\'{B}","{Y}"\n',
    "semicolons": f"A talk;\n\nPatient;ELIZA\n{A};{X}\n;\n{B};{Y}\n",
    "speakers' column": f"Speaker\tText\nP\t{A}\nELIZA\t{X}\nP\t{B}\nELIZA\t{Y}\n",
    "saved": json.dumps({"turns": [{"say": say, "reply": reply} for say, reply in TURNS]}, indent=2),
    "lines of JSON": "\n".join(
        map(json.dumps, [{"greeting": ""}, *({"say": s, "reply": r} for s, r in TURNS)])
    ),
}


def turns_in(text):
    return [(say, reply) for _, say, reply in read_transcript(text, "talk.txt").exchanges]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_turns(form):
    assert turns_in(FORMS[form]) == TURNS


@pytest.mark.parametrize("form", ["marks", "names", "CTSS's paper"])
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_marked_speakers_need_no_help_from_case(form, case):
    text = case(FORMS[form].replace(WRAPPED_B, B)).replace("input", "INPUT").replace("r 1.2", "R 1.2")
    assert turns_in(text.replace("quit", "QUIT")) == [(case(say), case(reply)) for say, reply in TURNS]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("MEN ARE ALL ALIKE\nIN WHAT WAY\n", "line 2: cannot tell who.*Put >"),
        (f"{A}\n{X}\n\nNO\n\n{Y}\n", "line 4: cannot tell who"),
        ("Ann: Hi\nBob: Well\nAnn: Yes\nBob: No\n", "line 1: cannot tell which of ann, bob"),
        ("", "no line with ELIZA's reply"),
        ('{"turns": [', "damaged"),
        ("say,reply\n,YES\n", "nothing in its column 'say'"),
        ("speaker,text\n,Hello\n", "names no speaker"),
        ("conversation,say,reply\na,x,Y\nb,x,Y\n", "several conversations"),
        ("> a\nB\n" * 2001, "over 2,000 turns"),
    ],
    ids=lambda value: value[:20],
)
def test_a_doubt_is_named(text, words):
    with pytest.raises(ctss.FileError, match=words):
        turns_in(text)


@pytest.mark.parametrize("turn", ["a\nB\n", "> a\nB\n", "you: a\neliza: b\n"])
def test_a_long_transcript_is_read_in_slices(turn):
    """A server answers its other visitors at each pause."""
    pauses, job = [], Job()
    job.pause = lambda: pauses.append(None)
    with doing(job):
        assert len(turns_in(turn * 1000)) == 1000
    assert len(pauses) >= 2000
