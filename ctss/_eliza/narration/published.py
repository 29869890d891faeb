"""A turn of our program. eliza_src/common.mad says what its variables hold."""

from typing import ClassVar

from ..._debugger.lists import Cell, SlipList
from ..._debugger.reading import Reading
from ..._programs.maps.model import SourceMap
from .narrator import FALLS_BACK, Drawing, ListName, Mark, Narrator, Stage, at, items, quoted

_SUBSTITUTE, _RANK = 1, 2  # the cells of an entry, after its word


def _head(entry: SlipList) -> str:
    return items(entry.cells)[0]


def _word_read(now: Reading) -> str:
    return items(cell for cell in now.list("INPUT").cells if cell.address == now.word("SCAN:WORD"))[0]


def _parts(now: Reading, count: int) -> list[SlipList]:
    """Each is a run of TEXT, and no list: so it has no header."""
    text = now.list("TEXT")
    order = {cell.address: n for n, cell in enumerate(text.cells)} | {text.header: len(text.cells)}
    bounds = [order[now.word("PART", n)] for n in range(1, count + 2)]
    return [SlipList(0, text.cells[bounds[n] : bounds[n + 1]]) for n in range(count)]


class PublishedNarrator(Narrator):
    lists: ClassVar[dict[ListName, str]] = {
        "sentence": "INPUT",
        "text": "TEXT",
        "keys": "KEYS",
        "rules": "ENTRY",
        "parts": "PART",
        "reply": "REPLY",
        "memory": "QUEUE",
    }

    def __init__(self, source_map: SourceMap) -> None:
        super().__init__(source_map)
        self._tried_at: set[int] = set()  # times at which PART is still that of an earlier match
        self._links: set[tuple[str, str]] = set()  # each with the sentence that it was followed for

    # Scan

    @at(Mark("DOCTOR", "TALK", "SCAN"))
    def has_read(self, now: Reading) -> None:
        self.tell(now, Stage.SCAN, "Your line has become a list: a chain of cells, with a word in each.")

    @at(Mark("SCAN", using="BEST"))
    def scans(self, now: Reading) -> None:
        self.begins("scan", now)

    @at(Mark("SCAN", using="FIND", after=1))
    def looks_up(self, now: Reading) -> None:
        word, entry = quoted(_word_read(now)), now.word("SCAN:ENTRY")
        found = "finds nothing. It keeps the word as it is" if entry in (0, now.word("NONE")) else "finds it"
        self.tell(now, Stage.SCAN, f"It looks for {word} in the script, and {found}.")

    @at(Mark("SCAN", using="SUBST", after=1))
    def swaps(self, now: Reading) -> None:
        word, substitute = items(now.list("SCAN:ENTRY").cells)[: _SUBSTITUTE + 1]
        if word != substitute:
            self.tell_swap(now, word, substitute)

    @at(Mark("SCAN", using="NEWBOT", after=1))
    def ranks(self, now: Reading) -> None:
        entry, is_first = now.list("SCAN:ENTRY"), len(now.list("KEYS").cells) == 1
        rank = entry.cells[_RANK].datum
        is_best = is_first or rank > now.word("SCAN:BEST")
        place = (
            "That is the best so far, so it goes first." if is_best else "That is no better, so it goes last."
        )
        text = f"{quoted(_head(entry))} is a keyword, with rank {rank}. {place}"
        self.tell(now, Stage.SCAN, text)

    @at(Mark("SCAN", using="DONE"))
    def ends_clause(self, now: Reading) -> None:
        self.tell_clause(now, _word_read(now), has_keyword=bool(now.list("KEYS").cells))

    # Choose

    @at(Mark("ANSWER"))
    def chooses(self, now: Reading) -> None:
        self.begins("choice", now)
        count = len(now.list("KEYS").cells)
        found = {0: "no keyword", 1: "one keyword"}.get(count, f"{count} keywords")
        self.tell(now, Stage.CHOOSE, f"The scan is over. It has found {found}.")

    @at(Mark("ANSWER", using="RECALL"))
    def recalls(self, now: Reading) -> None:
        why = "The script asks for a memory"
        if not self.has_begun("entry", now):
            why = "It counts turns from one to four, and the count is four"
        self.tell(now, Stage.CHOOSE, f"{why}. So it takes out the oldest sentence that it has put by.")

    @at(Mark("RECALL", using="BUILD"))
    def has_recalled(self, now: Reading) -> None:
        self.begins("recalled", now)
        self.tell_parts(now, len(now.list("RECALL:PATTRN").cells), "It was put by with a rule, whose pattern")

    @at(Mark("ANSWER", "NEWKEY", "VISIT"))
    def takes_keyword(self, now: Reading) -> None:
        is_again = self.has_begun("entry", now)
        self.begins("entry", now)
        if now.word("ANSWER:ENTRY") == now.word("NONE"):
            text = FALLS_BACK
        else:
            keyword = quoted(_head(now.list("ANSWER:ENTRY")))
            text = f"It takes the {'next' if is_again else 'best'} keyword, {keyword}."
        self.tell(now, Stage.CHOOSE, "That rule says `NEWKEY`: give this keyword up. " * is_again + text)

    @at(Mark("RETAIN", "KEEP", after=1))
    def has_remembered(self, now: Reading) -> None:
        text = "This keyword also makes memories. It has put your sentence by, for a turn with no keyword."
        self.tell(now, Stage.CHOOSE, text)

    # Decompose

    @at(Mark("ANSWER", "TRY", "MATCH"))
    def tries(self, now: Reading) -> None:
        self._tried_at.add(now.time)
        self.tell_pattern(now, now.list("ANSWER:PATTRN"))

    @at(Mark("ANSWER", "CHOOSE"))
    def fits(self, now: Reading) -> None:
        self.tell_parts(now, len(now.list("ANSWER:PATTRN").cells))

    @at(Mark("ANSWER", "CHOOSE", "BUILD"))
    def rewords(self, now: Reading) -> None:
        self.tell(
            now, Stage.DECOMPOSE, "The rule says `PRE`: reword the sentence from those parts, and go on."
        )

    @at(Mark("ANSWER", "LINK"))
    def links(self, now: Reading) -> None:
        other = quoted(items(now.list("ANSWER:CHOICE").cells)[-1])
        text = f"The rule is a link: it says to use the rules of {other}."
        if (link := (other, str(now.list("TEXT")))) in self._links and not self.has_cause:
            self.tell_link(now, f"{text} It has been there before, with the same sentence.", "cause")
        else:
            self.tell_link(now, text)
        self._links.add(link)

    # Reassemble

    @at(Mark("ANSWER", "CHOOSE", "SOURCE", after=-1))
    def reassembles(self, now: Reading) -> None:
        self.tell_template(now, now.list("ANSWER:CHOICE"))

    @at(Mark("BUILD", using="PART"))
    def copies_part(self, now: Reading) -> None:
        number = now.word("BUILD:N")
        stage = Stage.REASSEMBLE if self.has_begun("recalled", now) else self.stage
        self.tell_part(now, stage, number, " ".join(items(_parts(now, number)[-1].cells)))

    @at(Mark("ANSWER", "CHOOSE", "PROSE"), Mark("RECALL", using="PROSE"))
    def has_assembled(self, now: Reading) -> None:
        self.tell_assembled(now)

    # Print

    @at(Mark("PROSE"))
    def prints(self, now: Reading) -> None:
        self.tell_printing(now)

    @at(Mark("PROSE", using="ENDLIN"))
    def types(self, now: Reading) -> None:
        self.tell(now, Stage.PRINT, "It sends the line to the typewriter.")

    @at(Mark("ANSWER", "NOMTCH"))
    def gives_up(self, now: Reading) -> None:
        self.tell_no_match(now)

    @at(Mark("DOCTOR", "STUCK"))
    def is_stuck(self, now: Reading) -> None:
        self.tell(now, self.stage, "The script has kept it going round and round, so it gives up.", "fault")

    @at(Mark("DOCTOR", "FULL"))
    def is_full(self, now: Reading) -> None:
        self.tell(now, self.stage, "The script has used up every free cell, so it gives up.", "fault")

    @at(Mark("DOCTOR", "TALK"))
    def ends(self, now: Reading) -> None:
        self.tell_end(now)

    # The lists

    def draw_sentence(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("INPUT")
        drawing.marked = {now.word("SCAN:WORD")} if self.has_begun("scan", now) else set()

    def draw_text(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("TEXT") if self.has_begun("scan", now) else None

    def draw_keys(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("KEYS")
        drawing.notes = {cell.address: _head(now.named(cell.datum)) for cell in drawing.found.cells}

    def draw_rules(self, drawing: Drawing, now: Reading) -> None:
        if self.has_begun("recalled", now):
            drawing.variable, drawing.found = "MEMOS", now.list("MEMOS")
            drawing.is_tried_in_order = False  # a hash chose the rule
            drawing.marked = {now.word("RECALL:RULE"), now.word("RECALL:TEMPLT")}
            return
        drawing.caption = "word, swap, rank, tags"
        if self.has_begun("entry", now):
            drawing.found = now.list("ANSWER:ENTRY")
            pointers = {"rule": "ANSWER:RULE", "template": "ANSWER:CHOICE"}
            drawing.marked = {now.word(name) for part, name in pointers.items() if self.has_begun(part, now)}
        else:
            drawing.variable, drawing.found = "KEYS", now.named(now.list("KEYS").cells[0].datum)

    def draw_parts(self, drawing: Drawing, now: Reading) -> None:
        """While a pattern is tried, the parts so far. N is the term that has been reached."""
        is_old = now.time in self._tried_at
        if (self.has_begun("rule", now) or self.has_begun("recalled", now)) and not is_old:
            parts = _parts(now, now.word("MATCH:N") - 1)
            drawing.found = SlipList(0, [Cell(0, "list", 0, 0, 0, sublist=part) for part in parts])

    def draw_reply(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("REPLY") if self.has_begun("choice", now) else None

    def draw_memory(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("QUEUE")
        rules = (memory.sublist.cells[:1] for memory in drawing.found.cells if memory.sublist)
        drawing.notes = {cell.address: "its rule" for first in rules for cell in first}
