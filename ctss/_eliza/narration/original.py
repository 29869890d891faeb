"""A turn of Weizenbaum's program. `original_core.Variables` says what its main variables hold."""

from typing import ClassVar

from emu7094 import words_to_text

from ..._debugger.lists import SlipList, name_read_by
from ..._debugger.reading import Reading
from ..._programs.maps.model import ADDRESS
from .narrator import FALLS_BACK, Drawing, ListName, Mark, Narrator, Stage, at, items, quoted

_NONE = 32  # its place in KEY


def _cell_of(now: Reading, reader: int) -> int:
    """A sequence reader is a copy of its cell's links, so the next cell points back to that cell."""
    return now.core[reader & ADDRESS] >> 18 & ADDRESS


def _word_read(now: Reading) -> str:
    """In full: WORD holds only six letters."""
    cells, place = now.list("INPUT").cells, _cell_of(now, now.word("S"))
    onward = next((cells[n:] for n, cell in enumerate(cells) if cell.address == place), [])
    return items(onward)[0]


def _entry(now: Reading) -> SlipList:
    """Of the keyword that IT is reading."""
    return now.named(name_read_by(now.core, now.word("IT")))


def _words(found: SlipList) -> str:
    """Without the tags that ELIZA hangs on words."""
    return " ".join(items(cell for cell in found.cells if not cell.sublist))


class OriginalNarrator(Narrator):
    lists: ClassVar[dict[ListName, str]] = {
        "sentence": "INPUT",
        "rules": "IT",
        "parts": "TEST",
        "reply": "OUTPUT",
        "memory": "MYLIST",
    }
    _word = ""  # the last that was looked up

    # Scan

    @at(Mark("ELIZA", "START", after=1))
    def has_read(self, now: Reading) -> None:
        text = "Your line has become a list: a chain of cells, with up to six letters in each."
        self.tell(now, Stage.SCAN, text)

    @at(Mark("ELIZA", "NOTYET"))
    def scans(self, now: Reading) -> None:
        self.begins("scan", now)

    @at(Mark("ELIZA", "NOTYET", "HASH"))
    def looks_up(self, now: Reading) -> None:
        self._word = _word_read(now)
        self.tell(now, Stage.SCAN, f"It looks for {quoted(self._word)} in the script, and finds nothing.")

    @at(Mark("ELIZA", "KEYFND", after=1))
    def finds(self, now: Reading) -> None:
        if now.word("READER"):
            if not self.is_abridged:
                self.scenes[-1].text = f"It looks for {quoted(self._word)} in the script, and finds it."
            _, sign, substitute, *_ = *items(now.list("CAND").cells), "", "", ""
            if sign == "=":
                self.tell_swap(now, self._word, substitute)
        elif not self.is_abridged:
            self.scenes[-1].text = self._near_miss(now)

    def _near_miss(self, now: Reading) -> str:
        """The search ends at the first entry that has the word's first six letters."""
        word, other = quoted(self._word), quoted(items(now.list("CAND", depth=0).cells)[0])
        entries = now.list("KEY", now.word("I"), depth=1).sublists
        is_there = any(items(entry.cells)[:1] == [self._word] for entry in entries)
        return (
            f"It looks for {word} in the script by its first six letters, and comes to {other}. That is "
            "another word, and it looks no further"
            + (f", so it misses the script's {word}." if is_there else ".")
        )

    @at(Mark("ELIZA", "SEQ", "NEWTOP"))
    def tags(self, now: Reading) -> None:
        tags = quoted(" ".join(items(now.list("DL").cells)).lstrip("/ "))
        self.tell(
            now, Stage.SCAN, f"It hangs the script's tag {tags} on that word, for patterns to look for."
        )

    @at(Mark("ELIZA", "PLCKEY", after=1))
    def ranks(self, now: Reading) -> None:
        rank = f", with rank {now.word('PREDNC')}" if now.word("PREDNC") else ""
        self.tell(
            now, Stage.SCAN, f"{quoted(self._word)} is the best keyword so far{rank}. Its rules are shown."
        )

    @at(Mark("ELIZA", "NOTYET", "NULSTL"))
    def drops_clause(self, now: Reading) -> None:
        self.tell_clause(now, _word_read(now), has_keyword=False)

    @at(Mark("ELIZA", "NOTYET", "NULSTR"))
    def drops_rest(self, now: Reading) -> None:
        self.tell_clause(now, _word_read(now), has_keyword=True)

    @at(Mark("ELIZA", "NEWLST"), Mark("CHANGE"))
    def is_taught(self, now: Reading) -> None:
        self.tell(now, Stage.SCAN, "A line that begins with + or * is a lesson, which changes the script.")

    # Choose

    @at(Mark("ELIZA", "ENDTXT"))
    def chooses(self, now: Reading) -> None:
        self.begins("choice", now)
        keyword = now.word("IT") and quoted(items(_entry(now).cells)[0])
        text = f"The keyword is {keyword}." if keyword else "It has found no keyword."
        self.tell(now, Stage.CHOOSE, f"The scan is over. {text}")

    @at(Mark("ELIZA", "ENDTXT", "POPTOP"))
    def recalls(self, now: Reading) -> None:
        text = "It counts turns from one to four, and the count is four. So it takes out its oldest memory."
        self.tell(now, Stage.CHOOSE, text)

    @at(Mark("ELIZA", "ENDTXT", "POPTOP", after=1))
    def has_recalled(self, now: Reading) -> None:
        self.begins("recalled", now)

    @at(Mark("ELIZA", "ENDTXT", "BOT"))
    def falls_back(self, now: Reading) -> None:
        self.begins("none", now)
        self.tell(now, Stage.CHOOSE, FALLS_BACK)

    @at(Mark("ELIZA", "ENDTXT", "REGEL"))
    def remembers(self, now: Reading) -> None:
        text = (
            "This is the keyword that makes memories. Before it answers, it makes a reply to keep for later."
        )
        self.tell(now, Stage.CHOOSE, text)

    @at(Mark("ELIZA", "ENDTXT", "REGEL", after=1))
    def has_remembered(self, now: Reading) -> None:
        if (memories := now.list("MYLIST")).damage is None and (newest := memories.cells[-1].sublist):
            self.tell(
                now, Stage.CHOOSE, f"It has put by {quoted(_words(newest))}, for a turn with no keyword."
            )

    # Decompose

    @at(Mark("ELIZA", "MATCH", "HASH"))
    def links(self, now: Reading) -> None:
        other = quoted(items(now.list("ES").cells)[1])
        self.tell_link(now, f"The next rule is a link: it says to use the rules of {other}.")

    @at(Mark("ELIZA", "TRY"))
    def tries(self, now: Reading) -> None:
        self.tell_pattern(now, now.list("ES").sublists[0])

    @at(Mark("YMATCH"))
    def matches(self, now: Reading) -> None:
        if self.has_begun("rule", now):  # and not for a memory
            self.begins("parts", now)

    @at(Mark("ELIZA", "TRY", after=1))
    def fits(self, now: Reading) -> None:
        self.tell_parts(now, len(now.list("TEST").cells))

    @at(Mark("PARTN", "READ", "PART"))
    def files_number(self, now: Reading) -> None:
        """PARTN divides up patterns and sentences alike. It is given a slash with a sentence."""
        if words_to_text([now.word("PARTN:TAG")]).strip() == "/" and not self.has_cause:
            text = (
                "Here the trouble starts. Each word is put in a small list of its own, but "
                f"`{now.word('PARTN:DATUM')}` is left as a bare number, which can pass for a list's address."
            )
            self.tell(now, self.stage, text, "cause")

    @at(Mark("XMATCH", "CONC"))
    def joins_run(self, now: Reading) -> None:
        self._check_word(now, now.word("XMATCH:BB") + now.word("XMATCH:J"))

    @at(Mark("XMATCH", "PLACE"))
    def joins_word(self, now: Reading) -> None:
        self._check_word(now, now.word("XMATCH:J") + now.word("XMATCH:K"))

    def _check_word(self, now: Reading, index: int) -> None:
        if (word := now.word("YMATCH:B", index)) >> 18 == 0 and not self.has_begun("damage", now):
            self.begins("damage", now)
            text = f"It takes `{word}` for the address of a list, and joins on whatever lies at that address."
            self.tell(now, self.stage, text)

    @at(Mark("ADAS", using="EXIT"))
    def runs_out(self, now: Reading) -> None:
        text = "Here it stops. It needs one more cell for a list, and can find no free one."
        self.tell(now, self.stage, text, "fault")

    # Reassemble

    @at(Mark("ELIZA", "HIT"))
    def reassembles(self, now: Reading) -> None:
        self.tell_template(now, template := now.list("TRANS"))
        first, *rest = items(template.cells) or [""]
        if first == "=" or (first == "NEWKEY" and not rest) or (first == "PRE" and template.sublists):
            self.tell(
                now, Stage.REASSEMBLE, "That is meant as an order, but this program takes it for words."
            )

    @at(Mark("ASSMBL"))
    def assembles(self, now: Reading) -> None:
        if self.has_begun("template", now):  # and not for a memory
            self.begins("reply", now)

    @at(Mark("ASSMBL", "READ", "INLSTL"))
    def copies_part(self, now: Reading) -> None:
        if self.has_begun("reply", now):
            number = now.word("ASSMBL:DATUM")
            part = now.list("ASSMBL:A", number)
            if part.damage:
                self.tell(
                    now, Stage.REASSEMBLE, f"It sets out to copy part {number}, which is a broken list."
                )
            else:
                self.tell_part(now, Stage.REASSEMBLE, number, _words(part))

    @at(Mark("ASSMBL", "END"))
    def has_assembled(self, now: Reading) -> None:
        if self.has_begun("reply", now):
            self.tell_assembled(now)

    # Print

    @at(Mark("TXTPRT"))
    def prints(self, now: Reading) -> None:
        self.tell_printing(now)

    @at(Mark("TXTPRT", "ONLINE"))
    def types(self, now: Reading) -> None:
        line = words_to_text([now.word("TXTPRT:OUT", n) for n in range(1, 15)]).strip()
        self.tell(now, Stage.PRINT, f"It hands the line to CTSS, which types {quoted(line)}.")

    @at(*(Mark("ELIZA", f"NOMACH({n})") for n in range(1, 5)))
    def gives_up(self, now: Reading) -> None:
        self.tell_no_match(now)

    @at(Mark("ELIZA", "START"))
    def ends(self, now: Reading) -> None:
        self.tell_end(now)

    # The lists

    def draw_sentence(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("INPUT")
        if self.has_begun("scan", now) and not self.has_begun("choice", now):
            drawing.marked = {_cell_of(now, now.word("S"))}

    def draw_rules(self, drawing: Drawing, now: Reading) -> None:
        if self.has_begun("scan", now) and now.word("IT"):
            drawing.found = _entry(now)
        elif self.has_begun("none", now):
            drawing.variable, drawing.found = f"KEY({_NONE})", now.list("KEY", _NONE).sublists[0]
        pointers = {"rule": "ES", "template": "TRANS"}
        drawing.marked = {
            now.word(name) & ADDRESS for part, name in pointers.items() if self.has_begun(part, now)
        }

    def draw_parts(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("TEST") if self.has_begun("parts", now) else None

    def draw_reply(self, drawing: Drawing, now: Reading) -> None:
        if self.has_begun("recalled", now):
            drawing.variable, drawing.found = "OUT", now.list("OUT")
        elif self.has_begun("reply", now):
            drawing.found = now.list("OUTPUT")

    def draw_memory(self, drawing: Drawing, now: Reading) -> None:
        drawing.found = now.list("MYLIST")
