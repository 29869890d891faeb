"""Tries every candidate on a transcript, and ranks them. The result is plain data."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from .._eliza.dialogues import Dialogues
from .._eliza.record import Turn
from .._eliza.selection import Selection, select, tapes, versions
from .._eliza.template import template_for
from .._errors import Error, ScriptError
from .._scripts.model import Dictionary
from .._scripts.script import Script, parse_script
from .._version import VERSION
from .assumptions import fewest
from .shapes import BUILT_IN, MEMORY, NONE, squeezed
from .transcript import Exchange, Transcript
from .trial import Outcome, Trial

#: As `ctss match --json` prints it.
Data = dict[str, Any]
_GOOD_FIT = 0.8  # of the replies, the same or explained
_SHAPES = {
    MEMORY: "It has the shape of a memory, “{template}”, but of none that this ELIZA held.",
    NONE: "It is one of the script's replies for a line with no keyword.",
    BUILT_IN: "It is what the program says when no pattern fits.",
}


def rank(
    dialogues: Dialogues[Any],
    transcript: Transcript,
    scripts: Sequence[Script | int],
    accounts: Sequence[str],
) -> Data:
    """Every installed program, and those built in the accounts, each on every tape and on the scripts."""
    left_out: list[Data] = []
    selections = list(_selections(dialogues, scripts, accounts, left_out))
    exchanges, candidates = _without_title(transcript, selections), []
    for selection in selections:
        try:
            candidates.append(_candidate(selection, exchanges))
        except Error as error:
            left_out.append(_named(selection) | {"reason": str(error)})
    if not candidates:
        raise Error(f"No ELIZA could be tried on {transcript.name}. {left_out[0]['reason']}")
    candidates.sort(key=_score)
    for candidate in candidates:
        candidate["rank"] = 1 + sum(_score(other) < _score(candidate) for other in candidates)
    edition = dialogues.edition()
    return {
        "transcript": {"name": transcript.name, "digest": transcript.digest},
        "release": VERSION,
        "kit": edition and edition.catalog.kit,
        **_verdict(candidates),
        "candidates": candidates,
        "left_out": left_out,
    }


def _selections(
    dialogues: Dialogues[Any], scripts: Sequence[Script | int], accounts: Sequence[str], left_out: list[Data]
) -> Iterator[Selection]:
    """Those that load."""
    for account in dict.fromkeys([None, *map(str.upper, accounts)]):
        catalog = edition.catalog if (edition := dialogues.edition_of(account)) else None
        for version in versions(catalog):
            own = [script for script in scripts if script not in tapes(catalog)]
            for script in [*tapes(catalog), *own]:
                try:
                    template_for(selection := select(edition, version, script))
                    yield selection
                except ScriptError as error:
                    if isinstance(script, int) and script in own:
                        raise
                    name = script if isinstance(script, int) else script.name
                    reason = str(error).partition("\n")[0]
                    left_out.append(
                        {"version": version, "script": name, "account": account, "reason": reason}
                    )


def _without_title(transcript: Transcript, selections: Sequence[Selection]) -> list[Exchange]:
    """A title in small letters, with a greeting after it, looks like a first turn."""
    greetings = {squeezed(template_for(selection).greeting).replace(".", "") for selection in selections}
    first, *rest = exchanges = transcript.exchanges
    is_greeted = squeezed(first.reply).replace(".", "") in greetings - {""}
    return rest if rest and is_greeted and not transcript.is_marked else exchanges


def _played(selection: Selection) -> Dictionary | None:
    with suppress(ScriptError):
        script = selection.script or parse_script(selection.script_text, "tape")
        return script.as_played(selection.program.version) if selection.cards else script
    return None


def _named(selection: Selection) -> Data:
    return {
        "version": selection.program.version,
        "script": selection.script_name,
        "account": selection.account,
    }


def title(candidate: Data) -> str:
    script, account = candidate["script"], candidate["account"]
    replaced = " (replaced)" if candidate.get("warning") else ""
    program = f"account {account}" if account else f"{candidate['version']}{replaced}"
    return f"{program}, {f'tape {script}' if isinstance(script, int) else script}"


def _candidate(selection: Selection, exchanges: Sequence[Exchange]) -> Data:
    trial = Trial(selection, _played(selection), exchanges)
    kinds = [outcome.kind for outcome in trial.outcomes]
    assumptions = fewest([shift for outcome in trial.outcomes for shift in outcome.shifts])
    turns = list(zip(exchanges, trial.outcomes, trial.as_typed, strict=True))
    return _named(selection) | {
        "turns": len(kinds),
        "matched": kinds.count("same"),
        "first_difference": next((n for n, kind in enumerate(kinds, 1) if kind != "same"), None),
        "matched_as_typed": sum(squeezed(said.reply) == squeezed(made.reply) for said, _, made in turns),
        "differences": {
            kind: kinds.count(kind) for kind in ("other-reply", "near-miss", "other-rule", "impossible")
        },
        "assumptions": list(map(asdict, assumptions)),
        "warning": selection.warning,
        "program_digest": template_for(selection).program_digest,
        "script_digest": selection.script_digest,
        "replies": [_reply(number, *turn) for number, turn in enumerate(turns, 1)],
    }


def _reply(number: int, exchange: Exchange, outcome: Outcome, as_typed: Turn) -> Data:
    return {
        "turn": number,
        "line": exchange.line,
        "say": exchange.say,
        "transcript": exchange.reply,
        "reply": outcome.turn.reply,
        "kind": outcome.kind,
        "assumed": outcome.turn.reply != as_typed.reply,
        "mended": outcome.mended and outcome.mended.reply,
        "inferred": _inference(outcome),
        "why": (outcome.mended or outcome.turn).why,
    }


def _inference(outcome: Outcome) -> str | None:
    if outcome.follows:
        return (
            f"It agrees if the different reply at turn {outcome.follows} left its rule's replies out of step."
        )
    if outcome.kind == "other-reply":
        return "The same line gives the transcript's reply, once turns are assumed to be missing."
    if outcome.kind == "near-miss":
        return "It is so near that the line or the reply may have been miscopied."
    if shape := outcome.shape:
        usual = "It has the shape of “{template}”, from another rule: ({pattern}) of {key}."
        return _SHAPES.get(shape.key, usual).format(**vars(shape))
    return "No reply in this script has its shape." if outcome.kind == "impossible" else None


def _score(candidate: Data) -> tuple[int, ...]:
    differences = candidate["differences"]
    unexplained = differences["impossible"] + differences["other-rule"]
    return -candidate["matched"], unexplained, differences["impossible"], len(candidate["assumptions"])


def _verdict(candidates: Sequence[Data]) -> Data:
    best, differences = candidates[0], candidates[0]["differences"]
    names = [title(candidate) for candidate in candidates if candidate["rank"] == 1]
    fits = best["turns"] - differences["impossible"] - differences["other-rule"] >= _GOOD_FIT * best["turns"]
    count = f"{best['matched']} of {best['turns']} replies the same"
    text = f"The best is {names[0]}, with {count}."
    if names[1:]:
        text = f"These tie, with {count}, and this transcript cannot tell them apart: {'; '.join(names)}."
    if lost := differences["impossible"]:
        text += f" Its script cannot make {lost} of them at all, which may be evidence of a lost version."
    return {"fits": fits, "tie": len(names) > 1, "verdict": text if fits else f"None fits well. {text}"}
