"""From samples of what the interpreter ran to regions: the words that are to be translated together."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from .. import instructions as instructions  # fills the table
from ..addressing import INDIRECT
from ..sampling import ADDRESS_SHIFT, CORES_SHIFT, EXECUTED, TOP_SHIFT, UNTRANSLATED, Sample
from ..state import ADDRESS, CORE_B, DECREMENT, TAG, WORD
from ..table import BY_ADDRESS, BY_CODE, Form, Instruction
from .frame import step_name

_LARGEST = 1000  # words in a region; LLVM's time grows faster than a function's size
_MOST_EXECUTED = 4  # operations, for one XEC
#: The bits that can change and leave the instruction what it is, where those are not 12-35.
_OPERANDS = {Form.PREFIX: 0o77777_777777, Form.CONVERT: 0o377_777777, Form.SENSE: 0o77_000000}
_FIELD_STORES = {
    **dict.fromkeys(["STA", "SXA", "SCA", "STL"], ADDRESS),
    **dict.fromkeys(["STD", "SXD", "SCD"], DECREMENT),
}


@dataclass(eq=False)
class Site:
    """An instruction at an address. Another operation at that address, or other cores, make another site."""

    address: int
    cores: int
    word: int
    instruction: Instruction
    top: int  # the highest address that protection allowed
    variable: int = 0  # the bits that the program changes, which are read each time
    runs: int = 0
    successors: Counter["Site"] = field(default_factory=Counter)
    is_entry: bool = False  # it was reached other than from the word before
    executed: list["Site"] = field(default_factory=list)  # by this XEC, with the commonest first

    @property
    def place(self) -> int:
        return self.fetch_base + self.address

    @property
    def fetch_base(self) -> int:
        return CORE_B * (self.cores & 1)

    @property
    def data_base(self) -> int:
        return CORE_B * (self.cores >> 1)


Region = dict[int, Site]  # by address, in order


def _decode(word: int) -> Instruction | None:
    if (code := word >> 24) in BY_ADDRESS:
        return None if word & TAG else BY_ADDRESS[code].get(word & ADDRESS)
    return BY_CODE.get(code)


def _sites(samples: Iterable[Sample], steps: Container[str]) -> list[Site]:
    pairs: Counter[tuple[int, int]] = Counter()
    for sample in samples:
        pairs.update(pairwise(sample))
    sites: dict[tuple[int, int, Instruction, int], Site] = {}
    site_of: dict[int, Site] = {}
    for entry in {entry for pair in pairs for entry in pair} - {UNTRANSLATED}:
        word, address, cores = entry & WORD, entry >> ADDRESS_SHIFT & ADDRESS, entry >> CORES_SHIFT & 3
        instruction, top = _decode(word), entry >> TOP_SHIFT << 8 & ADDRESS | 0o377
        if instruction and step_name(instruction) in steps and address <= top:
            new = Site(address, cores, word, instruction, top)
            site = site_of[entry] = sites.setdefault((address, cores, instruction, entry & EXECUTED), new)
            site.variable |= _fields(site.word ^ word)
            site.top = min(site.top, top)
    for (first, second), count in pairs.items():
        source, target = site_of.get(first), site_of.get(second)
        if source:
            source.runs += count
        if target:  # after an XEC the interpreter may have to come back
            target.is_entry |= not source or source.address + 1 != target.address or bool(first & EXECUTED)
        if source and target and source.cores == target.cores:
            source.successors[target] += count
    executed = {site for entry, site in site_of.items() if entry & EXECUTED}
    in_core = [site for site in sites.values() if site not in executed]
    for site in in_core:
        _adopt(site, [other for other, _ in site.successors.most_common() if other in executed])
    return in_core


def _adopt(site: Site, executed: list[Site]) -> None:
    """What an XEC executes is part of it. A table or a calling sequence has many addresses."""
    for other in executed:
        del site.successors[other]
        if site.instruction.mnemonic == "XEC" and len(site.executed) < _MOST_EXECUTED:
            _vary(other, ADDRESS)
            site.executed.append(other)
            site.successors += other.successors


def _vary(site: Site, bits: int) -> None:
    site.variable = (site.variable | bits) & _OPERANDS.get(site.instruction.form, 0o77_777777)
    site.word &= ~site.variable


def _fields(bits: int) -> int:
    """A field of which one bit has changed is apt to change in any."""
    return bits | sum(field for field in (ADDRESS, DECREMENT) if bits & field)


def _foresee_stores(sites: list[Site]) -> None:
    """A sample may have seen only one value of a field that the program is plainly going to store into."""
    stored: dict[int, int] = defaultdict(int)
    for site in sites:
        if site.instruction.form is Form.REGISTER or not site.word & (TAG | INDIRECT):
            stored[site.data_base + (site.word & ADDRESS)] |= _FIELD_STORES.get(site.instruction.mnemonic, 0)
    for site in sites:
        _vary(site, stored[site.place])


def _join(sites: list[Site]) -> list[Region]:
    """Along the busiest paths first."""
    region_of = {site: {site.address: site} for site in sites}
    paths = [(count, site, other) for site in sites for other, count in site.successors.items()]
    for _, site, other in sorted(paths, key=lambda path: (-path[0], path[1].address, path[2].address)):
        small, large = sorted((region_of[site], region_of.get(other, {})), key=len)
        if len(small) + len(large) <= _LARGEST and large.keys().isdisjoint(small):
            large |= small
            region_of |= dict.fromkeys(small.values(), large)
    distinct = {id(region): region for region in region_of.values()}
    return [dict(sorted(region.items())) for region in distinct.values()]


def _runs(region: Region) -> int:
    return sum(site.runs for site in region.values())


def plan(
    samples: Iterable[Sample],
    steps: Container[str],
    *,
    least_runs: int = 1,
    least_region_runs: int = 1,
    most_words: int = 2 * CORE_B,
) -> Iterator[Region]:
    """The busiest regions first. The runs are those in the samples, of a word and of a whole region."""
    sites = _sites(samples, steps)
    _foresee_stores(sites)
    for region in sorted(_join([site for site in sites if site.runs >= least_runs]), key=_runs, reverse=True):
        most_words -= len(region)
        if most_words < 0 or _runs(region) < least_region_runs:
            return
        yield region
