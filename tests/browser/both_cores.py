"""Work that is done natively and under Pyodide, whose results must be equal. Each takes and gives JSON."""

from datetime import datetime
from pathlib import Path

from ctss._browser.room import opened
from ctss._eliza.dialogue import Dialogue
from ctss._eliza.dialogues import Dialogues
from ctss._eliza.edition import Catalog, Edition
from ctss._host import Host
from ctss._scripts.script import parse_script
from ctss._supervisor import private
from emu7094._conformance import runner
from emu7094._conformance.reader import read_cases

NOON = datetime(2030, 1, 1, 12)
HOST = Host(lambda: NOON, lambda key: None, lambda key, data: None)


def counts(machine):
    return [machine.instructions, machine.cycles]


def conformance():
    """For each case, its differences, and the counts of each trial."""
    run, machines, results = runner._run, [], {}
    runner._run = lambda *trial: machines.append(run(*trial)) or machines[-1]
    try:
        for case in read_cases():
            results[case.name] = [[*map(str, runner.check(case))], [*map(counts, machines)]]
            machines.clear()
    finally:
        runner._run = run
    return results


def taking_back():
    """A last reply, and the same again from a checkpoint."""
    dialogues = Dialogues(Dialogue, lambda: None)
    with dialogues.start(dialogues.select()) as dialogue:
        *_, last = [dialogue.take_turn("my dog") for _ in range(20)]
        dialogue.rewind()
        return [[turn.reply, turn.instructions] for turn in (last, dialogue.take_turn("my dog"))]


def transcripts(store, catalog, recorded):
    """For each, what is printed at each step, and the counts by then. Nothing is ready-made."""
    disks = opened(Path(store).read_bytes())
    catalog = Catalog(**catalog | {"tapes": {int(n): digest for n, digest in catalog["tapes"].items()}})
    edition = Edition(catalog, disks, lambda: None, HOST)
    return {
        name: [*(_commands(disks, each) if "steps" in each else _turns(edition, each))]
        for name, each in recorded.items()
    }


def _commands(disks, transcript):
    guest = private.log_in(disks, NOON, transcript["user"])
    for step in transcript["steps"]:
        yield [guest.command(step["type"]), *counts(guest.machine)]


def _turns(edition, transcript):
    dialogues, is_ours = Dialogues(Dialogue, lambda: edition), "text" in transcript
    script = parse_script(transcript["text"], "script") if is_ours else transcript["script"]
    with dialogues.start(dialogues.select(script), raw=not is_ours) as dialogue:
        yield [dialogue.greeting, *counts(dialogue.template.guest.machine)]
        for said in transcript["turns"]:
            turn = dialogue.take_turn(said["say"])
            yield [turn.reply, turn.instructions, turn.seconds]
