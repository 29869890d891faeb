"""Compare our stand-alone ELIZA with Hay's C++ one: python -m tools.differential_eliza BINARY SCRIPT

BINARY is a build of anthay/ELIZA. Both programs get the same cards and the same generated inputs. Blanks
round punctuation aside, every reply must be the same. The exit status is 1 if one is not.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from ctss._eliza.bare import BareEliza
from ctss._errors import Error
from ctss._scripts.model import Entry, OneOf, Tagged, Term
from ctss._scripts.script import Script, read_script

#: Long enough for answers to come round again; short enough that no memory is dropped for want of cells.
TURNS_PER_CONVERSATION = 250
PEER_SECONDS = 60
#: Words that no script is likely to hold: numerals, hyphens, and lengths on both sides of a chunk's end.
STRANGERS = (
    *("dog", "a", "tiger", "tigers", "tigress", "well-fed", "o'clock", "0", "3", "42", "007", "12345678"),
    *("abcdefghijkl", "abcdefghijklm", "incomprehensibilities", "none", "memory", "newkey", "pre"),
)
DELIMITERS = (",", ".", "but")


class Inputs:
    """Makes sentences, most of them shaped to reach one of the script's rules."""

    def __init__(self, script: Script, seed: int) -> None:
        self._random = random.Random(seed)
        self._entries = script.entries
        self._keywords = [entry for entry in script.entries if entry.is_keyword]

    def sentence(self) -> str:
        words = self._clause()
        while self._random.random() < 0.3:
            words += [self._random.choice(DELIMITERS), *self._clause()]
        return " ".join(words).lower() + self._random.choice(("", "."))

    def _clause(self) -> list[str]:
        if not self._keywords or self._random.random() < 0.2:
            return self._random.choices(STRANGERS, k=self._random.randint(1, 4))
        weights = [1 + len(entry.rules) for entry in self._keywords]
        [entry] = self._random.choices(self._keywords, weights)
        pattern = self._random.choice(entry.rules).pattern if entry.rules else (0,)
        words = [word for term in pattern for word in self._matching(term, entry)]
        if entry.word not in words:
            words.insert(self._random.randint(0, len(words)), entry.word)
        return words

    def _matching(self, term: Term, keyword: Entry) -> list[str]:
        if isinstance(term, int):
            return [self._any_word() for _ in range(term or self._random.randint(0, 3))]
        if isinstance(term, Tagged):
            tagged = [entry.word for entry in self._entries if set(entry.tags) & set(term.tags)]
            return [self._random.choice(tagged or STRANGERS)]
        word = self._random.choice(term.words or STRANGERS) if isinstance(term, OneOf) else term
        if keyword.substitution == word:
            return [keyword.word]
        return [self._random.choice([word, *(e.word for e in self._entries if e.substitution == word)])]

    def _any_word(self) -> str:
        chance = self._random.random()
        if chance < 0.6 or not self._entries:
            return self._random.choice(STRANGERS)
        word = self._random.choice(self._entries).word
        return word if chance < 0.9 else self._random.choice((word[:6], word + "ING"))


def evened(reply: str) -> str:
    return " ".join(re.findall(r"[,.]|[^\s,.]+", reply))


def ask_peer(binary: Path, cards: Sequence[str], inputs: Sequence[str]) -> list[str]:
    """It prints the greeting, and then an empty line before reading each input."""
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "script.txt")
        script.write_text("\n".join(cards) + "\n", encoding="ascii")
        command = [str(binary.resolve()), "--nobanner", str(script)]
        typed = "\n".join(inputs) + "\n\n"
        try:
            done = subprocess.run(command, input=typed, capture_output=True, text=True, timeout=PEER_SECONDS)
        except (OSError, subprocess.TimeoutExpired) as error:
            raise Error(f"Cannot run {binary}: {error}. Name a build of anthay/ELIZA.") from None
    replies = done.stdout.splitlines()[2::2]
    if done.returncode or len(replies) != len(inputs):
        said = done.stderr.strip() or "no message"
        raise Error(f"{binary} answered {len(replies)} of {len(inputs)} inputs ({said}). Try another script.")
    return replies


def converse(
    cards: Sequence[str], inputs: Inputs, turns: int, tally: Counter[str]
) -> Iterator[tuple[str, str]]:
    """Inputs with our replies. A turn that we give up ends the conversation: the peer would never return."""
    eliza = BareEliza(cards)
    for _ in range(turns):
        sentence = inputs.sentence()
        reply = eliza.type(sentence)
        tally[eliza.type("*WHY").split()[1]] += 1
        if reply.startswith("*** "):
            return
        yield sentence, reply


def compare(binary: Path, script: Script, count: int, seed: int) -> int:
    """Print each conversation's first disagreement, after which its states differ. Returns how many."""
    cards, inputs = script.cards(1966), Inputs(script, seed)
    tally: Counter[str] = Counter()
    agreed = disagreements = 0
    while (left := count - tally.total()) > 0:
        turns = list(converse(cards, inputs, min(left, TURNS_PER_CONVERSATION), tally))
        theirs = ask_peer(binary, cards, [sentence for sentence, _ in turns])
        for number, ((sentence, reply), expected) in enumerate(zip(turns, theirs, strict=True), 1):
            if evened(reply) != evened(expected):
                print(f"Turn {number}: {sentence}\n  ours:   {evened(reply)}\n  theirs: {evened(expected)}")
                disagreements += 1
                break
            agreed += 1
    sources = ", ".join(f"{n} {source}" for source, n in tally.most_common())
    print(
        f"{script.name}, seed {seed}: {count} inputs ({sources}); {agreed} agree, {disagreements} disagree."
    )
    return disagreements


@click.command(help=__doc__)
@click.argument("binary", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("script", type=click.Path(path_type=Path))
@click.option("--inputs", type=click.IntRange(min=1), default=2000, show_default=True, help="How many.")
@click.option("--seed", default=1966, show_default=True, help="For the inputs.")
def main(binary: Path, script: Path, inputs: int, seed: int) -> None:
    try:
        sys.exit(min(compare(binary, read_script(script), inputs, seed), 1))
    except Error as error:
        click.echo(error, err=True)
        sys.exit(2)


if __name__ == "__main__":
    main()
