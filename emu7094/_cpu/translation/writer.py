"""Writes a region in LLVM's language, as calls of the steps that compiler/steps.py has made.

The region is cut into runs of consecutive words, each with one way in. A run starts by checking that the
slice has room for it and that core still holds its words. Wherever a check fails, a step declines or a
transfer leaves the region, the registers are put back and the interpreter resumes.
"""

from collections.abc import Iterator, Mapping
from itertools import count, groupby

from ..addressing import MULTIPLE_TAGS
from ..instructions.control import xec
from ..memory import DATA, FETCH
from ..state import ADDRESS, TAG, offset_of
from ..table import Form
from .frame import CONVENTION, FRAME, MODES_OFF, RESUME, step_name
from .regions import Region, Site

NAME = "translation"
_LIKELY = '!prof !{!"branch_weights", i32 2000, i32 1}'


def _runs(region: Region) -> list[list[Site]]:
    """A word that the program changes starts a run, since the words before it may be what change it."""
    runs: list[list[Site]] = []
    for site in region.values():
        before = region.get(site.address - 1)
        follows_on = before is not None and site in before.successors and not before.executed
        if site.is_entry or site.variable or not follows_on:
            runs.append([])
        runs[-1].append(site)
    return runs


def _has_fixed_operand(site: Site) -> bool:
    return site.instruction.form is Form.MEMORY and not site.word & TAG and not site.variable


class _Writer:
    def __init__(self, region: Region) -> None:
        self._region, self._runs = region, _runs(region)
        self._starts = {run[0].address for run in self._runs}
        self._top = str(ADDRESS)  # the highest address that the steps may use
        self._lines: list[str] = []
        self._numbers = count()

    def _let(self, expression: str) -> str:
        name = f"%v{next(self._numbers)}"
        self._lines.append(f"{name} = {expression}")
        return name

    def _state(self, field: str, n: int = 0) -> str:
        return self._let(f"getelementptr inbounds i8, ptr %m, i64 {offset_of(field) + 8 * n}")

    def _load(self, pointer: str) -> str:
        return self._let(f"load i64, ptr {pointer}")

    def _store(self, value: str, pointer: str) -> None:
        self._lines.append(f"store i64 {value}, ptr {pointer}")

    def _add(self, field: str, amount: str | int) -> None:
        pointer = self._state(field)
        self._store(self._let(f"add i64 {self._load(pointer)}, {amount}"), pointer)

    def _label(self) -> str:
        return f"b{next(self._numbers)}"

    def _require(self, condition: str, otherwise: str = "leave") -> None:
        label = self._label()
        self._lines += [f"br i1 {condition}, label %{label}, label %{otherwise}, {_LIKELY}", f"{label}:"]

    def _require_bits(self, value: str, mask: int, bits: int, otherwise: str = "leave") -> None:
        self._require(self._let(f"icmp eq i64 {self._let(f'and i64 {value}, {mask}')}, {bits}"), otherwise)

    def _switch(self, weights: Mapping[int, int]) -> None:
        cases = " ".join(f"i64 {address}, label %at{address:o}" for address in weights)
        profile = ", ".join(f"i32 {weight}" for weight in [0, *weights.values()])
        target = self._load("%ic")
        self._lines.append(
            f'switch i64 {target}, label %leave [{cases}], !prof !{{!"branch_weights", {profile}}}'
        )

    def _enter(self) -> None:
        """Check the modes that the steps take for granted. `page` is linear between two ends that agree."""
        for name in FRAME:
            self._lines.append(f"%{name} = getelementptr i64, ptr %frame, i64 {FRAME.index(name)}")
            self._store(self._load(self._state(name)), f"%{name}")
        self._store(self._let(f"and i64 {self._let('sub i64 %following, 1')}, {ADDRESS}"), "%ic")
        for mode in MODES_OFF:
            self._require_bits(self._load(self._state(mode)), -1, 0)
        self._require_bits(self._load(self._state("merged_tags")), ~MULTIPLE_TAGS, 0)
        self._find_top()
        first, last_block = self._runs[0][0], self._let(f"lshr i64 {self._top}, 8")
        for side, base in ((FETCH, first.fetch_base), (DATA, first.data_base)):
            start = self._state("page", side)
            for entry in (start, self._let(f"getelementptr inbounds i64, ptr {start}, i64 {last_block}")):
                self._require_bits(self._load(entry), -1, base)
        self._check_breakpoints()
        self._switch({site.address: 1 for site in self._region.values() if site.is_entry})

    def _find_top(self) -> None:
        """CTSS raises a program's bound as it grows. A bound that covers the fixed operands will do."""
        sites = self._region.values()
        if (seen := min(site.top for site in sites)) < ADDRESS:
            operands = [site.word & ADDRESS for site in sites if _has_fixed_operand(site)]
            least = max([*self._region, *(address for address in operands if address <= seen)]) | 0o377
            bound = self._let(f"or i64 {self._load(self._state('highest'))}, {0o377}")
            self._top = self._let(f"call i64 @llvm.umax.i64(i64 {bound}, i64 {least})")

    def _check_breakpoints(self) -> None:
        """A region that has one is left to the interpreter."""
        has_none = self._let(f"icmp eq i64 {self._load(self._state('breakpoint_count'))}, 0")
        self._lines += [f"br i1 {has_none}, label %entered, label %debugging, {_LIKELY}", "debugging:"]
        found = "0"
        for n, sites in groupby(self._region.values(), lambda site: site.place >> 6):
            mask = sum(1 << (site.place & 63) for site in sites)
            marked = self._let(f"and i64 {self._load(self._state('breakpoints', n))}, {mask}")
            found = self._let(f"or i64 {found}, {marked}")
        self._require_bits(found, -1, 0)
        self._lines += ["br label %entered", "entered:"]

    def _check_words(self, sites: list[Site]) -> None:
        """Four or two at a time. The last group may overlap the one before."""
        width = 4 if len(sites) >= 4 else 2 if len(sites) >= 2 else 1
        kind, difference = f"<{width} x i64>", "zeroinitializer"
        for start in sorted({min(n, len(sites) - width) for n in range(0, len(sites), width)}):
            expected = ", ".join(f"i64 {site.word}" for site in sites[start : start + width])
            found = self._let(f"load {kind}, ptr {self._state('core', sites[start].place)}, align 8")
            difference = self._let(
                f"or {kind} {difference}, {self._let(f'xor {kind} {found}, <{expected}>')}"
            )
        whole = self._let(f"bitcast {kind} {difference} to i{64 * width}")
        self._require(self._let(f"icmp eq i{64 * width} {whole}, 0"))

    def _check_variable_word(self, site: Site, pointer: str, otherwise: str = "leave") -> str:
        word = self._load(pointer)
        self._require_bits(word, ~site.variable, site.word, otherwise)
        return self._let(f"or i64 {self._let(f'and i64 {word}, {site.variable}')}, {site.word}")

    def _run(self, run: list[Site]) -> None:
        self._lines.append(f"at{run[0].address:o}:")
        self._store(str(run[0].address), "%ic")
        self._require(self._let(f"icmp sge i64 {self._load('%left')}, {len(run)}"))
        if fixed := [site for site in run if not site.variable]:
            self._check_words(fixed)
        for site in run:
            if site is not run[0]:
                self._lines.append(f"at{site.address:o}:")
                self._store(str(site.address), "%ic")
            word: str | int = site.word
            if site.variable:
                word = self._check_variable_word(site, self._state("core", site.place))
            self._step(site, word, run[-1].address - site.address)
            if site.instruction.perform is xec:
                self._execute(site)
            else:
                self._switch(dict(self._successors(site)))

    def _step(self, site: Site, word: str | int, ahead: int) -> None:
        given = word, site.address + 1 & ADDRESS, ahead, site.fetch_base, site.data_base, self._top
        arguments = ", ".join(f"i64 {n}" for n in given)
        self._require(self._let(f'call i1 @"{step_name(site.instruction)}"(ptr %m, ptr %frame, {arguments})'))

    def _execute(self, site: Site) -> None:
        """Take the word that an XEC has injected, if it was foreseen. An XEC is the last of its run."""
        self._add("translated", -1)  # as it does not count among `instructions`
        for executed in site.executed:
            following = self._label()
            self._step(executed, self._check_variable_word(executed, self._state("injected"), following), 0)
            self._store("0", self._state("injecting"))
            self._switch(dict(self._successors(site)))
            self._lines.append(f"{following}:")
        self._lines.append("br label %leave")

    def _successors(self, site: Site) -> Iterator[tuple[int, int]]:
        """With the paths that no sample took but the word suggests. LLVM drops any that cannot be taken."""
        for address in (site.word & ADDRESS, site.address + 1, site.address + 2, site.address + 3):
            if address in self._starts:
                yield address, 1
        for other, times in site.successors.items():
            if self._region.get(other.address) is other:
                yield other.address, times + 1

    def _leave(self) -> None:
        self._lines.append("leave:")
        done = self._let(f"sub i64 {self._load(self._state('left'))}, {self._load('%left')}")
        self._add("translated", done)
        for name in FRAME:
            self._store(self._load(f"%{name}"), self._state(name))
        arguments = f"ptr %m, i64 {done}, i64 {self._load('%ic')}, ptr %table"
        # On Apple silicon a direct jump reaches 128 MB, and LLVM makes no stub for one that must go further.
        resume = self._let("load volatile ptr, ptr @resume")
        self._lines.append(f"ret i1 {self._let(f'musttail call {CONVENTION} i1 {resume}({arguments})')}")

    def function(self) -> str:
        self._enter()
        for run in self._runs:
            self._run(run)
        self._leave()
        return "\n".join(
            [
                f"declare {CONVENTION} i1 @{RESUME}(ptr, i64, i64, ptr)",
                f"@resume = internal constant ptr @{RESUME}",
                f"define {CONVENTION} i1 @{NAME}(ptr %m, i64 %word, i64 %following, ptr %table) nounwind {{",
                f"%frame = alloca [{len(FRAME)} x i64]",
                *self._lines,
                "}",
            ]
        )


def write(region: Region) -> str:
    """A function called `NAME`, which the interpreter can jump to as to one of its own routines."""
    return _Writer(region).function()
