"""The programs that read keys and decompositions, each in its own way, and how to tell whose a file is."""

import re
from dataclasses import dataclass

#: A line of a file: its number, its label such as "key", and what follows the label.
Line = tuple[int, str, str]


@dataclass(frozen=True)
class Dialect:
    star_needs_a_word: bool = False  # if it has a blank on each side
    is_greedy: bool = False  # * takes all that it can
    looks_anywhere: bool = False  # a pattern need not reach the ends of the clause
    but_ends_a_clause: bool = False
    best_clause_first: bool = False  # the one with the highest key, and not the first
    quits_anywhere: bool = False  # and not only as a clause by itself
    keys_in_file_order: bool = False  # among those of one rank, and not in the order typed
    keys_may_be_phrases: bool = False
    later_lines_stand: bool = False  # a second substitution replaces the first; a second key adds to it
    default_rank: int = 0


HAYDEN = Dialect(star_needs_a_word=True)
#: For a file that shows no program's habits.
PLAIN = Dialect()
#: Wade Brainerd's Python, wadetb/eliza.
BRAINERD = Dialect(is_greedy=True, default_rank=1)
CHATBOT_ELIZA = Dialect(
    is_greedy=True,
    looks_anywhere=True,
    but_ends_a_clause=True,
    best_clause_first=True,
    quits_anywhere=True,
    later_lines_stand=True,
)
#: Norbert Landsteiner's elizabot.js.
ELIZABOT = Dialect(
    is_greedy=True,
    looks_anywhere=True,
    but_ends_a_clause=True,
    keys_in_file_order=True,
    keys_may_be_phrases=True,
    later_lines_stand=True,
)


def dialect_of(lines: list[Line]) -> Dialect:
    """Only Chatbot::Eliza has several greetings, negative ranks and reasm_for_memory.

    Hayden writes `am* @sad` to let the * match nothing, where Brainerd writes `am * @sad`.
    """
    labels = [label for _, label, _ in lines]
    negative = any(label == "key" and re.search(r"\s-\d", text) for _, label, text in lines)
    if negative or labels.count("initial") > 1 or "reasm_for_memory" in labels:
        return CHATBOT_ELIZA
    patterns = "\n".join(text for _, label, text in lines if label == "decomp")
    if re.search(r"\w\*|\*[\w@]", patterns):
        return HAYDEN
    return BRAINERD if re.search(r"\w \* @", patterns) else PLAIN
