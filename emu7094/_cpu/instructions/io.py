"""Input and output. Tests read the channels' indicators; the rest is handed to the channels in Python."""

from ..flow import end_slice, hold_traps, privileged, skip_if, transfer_if, wait_if_looping
from ..memory import DATA, locate, read
from ..state import Cpu, Request
from ..table import Cycles, Form, channel_op, channel_sense_op, compiled, op, seldom, sense_op
from .compatibility import SELECT_TRAP, trap_for_704


@compiled
def _ask(m: Cpu, request: int, channel: int, address: int) -> None:
    m.request, m.request_channel, m.request_address = request, channel, address
    end_slice(m)


@seldom
def _select(m: Cpu, request: int, y: int) -> int:
    """The address is the channel, counted from 1, and then nine bits for the unit."""
    privileged(m)
    if m.select_trap:
        return trap_for_704(m, SELECT_TRAP)
    _ask(m, request, (y >> 9 & 0o17) - 1, y & 0o777)
    return m.ic


@op("+0762", Form.INDEXED, cycles=Cycles.estimated(2))
def rds(m: Cpu, y: int) -> int:
    """Read Select"""
    target = _select(m, Request.RDS.value, y)
    hold_traps(m)
    return target


@op("+0766", Form.INDEXED, cycles=Cycles.estimated(2))
def wrs(m: Cpu, y: int) -> int:
    """Write Select"""
    target = _select(m, Request.WRS.value, y)
    hold_traps(m)
    return target


@op("+0764", Form.INDEXED, cycles=Cycles.estimated(2))
def bsr(m: Cpu, y: int) -> int:
    """Backspace Record"""
    return _select(m, Request.BSR.value, y)


@op("-0764", Form.INDEXED, cycles=Cycles.estimated(2))
def bsf(m: Cpu, y: int) -> int:
    """Backspace File"""
    return _select(m, Request.BSF.value, y)


@op("+0770", Form.INDEXED, cycles=Cycles.estimated(2))
def wef(m: Cpu, y: int) -> int:
    """Write End of File"""
    return _select(m, Request.WEF.value, y)


@op("+0772", Form.INDEXED, cycles=Cycles.estimated(2))
def rew(m: Cpu, y: int) -> int:
    """Rewind"""
    return _select(m, Request.REW.value, y)


@op("-0772", Form.INDEXED, cycles=Cycles.estimated(2))
def run(m: Cpu, y: int) -> int:
    """Rewind and Unload"""
    return _select(m, Request.RUN.value, y)


@op("+0776", Form.INDEXED, cycles=Cycles.estimated(2))
def sdn(m: Cpu, y: int) -> int:
    """Set Density"""
    return _select(m, Request.SDN.value, y)


@channel_op("+0540 -0540 +0541 -0541 +0542 -0542 +0543 -0543", cycles=Cycles.estimated(3))
@seldom
def rch(m: Cpu, y: int, n: int) -> None:
    """Reset and Load Channel; on a 7909, Reset and Start Channel"""
    privileged(m)
    _ask(m, Request.RCH.value, n, locate(m, y, DATA))


@channel_op("+0544 -0544 +0545 -0545 +0546 -0546 +0547 -0547", cycles=Cycles.estimated(3))
@seldom
def lch(m: Cpu, y: int, n: int) -> None:
    """Load Channel; on a 7909, Start Channel"""
    privileged(m)
    _ask(m, Request.LCH.value, n, locate(m, y, DATA))


@channel_op("+0640 -0640 +0641 -0641 +0642 -0642 +0643 -0643", cycles=Cycles.estimated(2))
@seldom
def sch(m: Cpu, y: int, n: int) -> None:
    """Store Channel"""
    _ask(m, Request.SCH.value, n, locate(m, y, DATA))


@channel_op("+0644 -0644 +0645 -0645 +0646 -0646 +0647 -0647", cycles=Cycles.estimated(2))
@seldom
def scd(m: Cpu, y: int, n: int) -> None:
    """Store Channel Diagnostic"""
    _ask(m, Request.SCD.value, n, locate(m, y, DATA))


@channel_op("+0060 +0061 +0062 +0063 +0064 +0065 +0066 +0067", cycles=Cycles.inferred(1))
@seldom
def tco(m: Cpu, y: int, n: int) -> int:
    """Transfer on Channel in Operation"""
    privileged(m)
    return wait_if_looping(m, transfer_if(m, m.busy >> n & 1 != 0, y))


@channel_op("-0060 -0061 -0062 -0063 -0064 -0065 -0066 -0067", cycles=Cycles.inferred(1))
@seldom
def tcn(m: Cpu, y: int, n: int) -> int:
    """Transfer on Channel Not in Operation"""
    privileged(m)
    return wait_if_looping(m, transfer_if(m, m.busy >> n & 1 == 0, y))


@channel_op("+0030 -0030 +0031 -0031 +0032 -0032 +0033 -0033", cycles=Cycles.estimated(1))
@seldom
def tef(m: Cpu, y: int, n: int) -> int:
    """Transfer on End of File, unless that is enabled to trap"""
    privileged(m)
    indicator = m.end_of_file & ~m.enabled & 1 << n
    m.end_of_file ^= indicator
    return transfer_if(m, indicator != 0, y)


@channel_op("+0022 -0022 +0024 -0024 +0026 -0026 +0027 -0027", cycles=Cycles.estimated(1))
@seldom
def trc(m: Cpu, y: int, n: int) -> int:
    """Transfer on Redundancy Check, unless that is enabled to trap"""
    privileged(m)
    indicator = m.tape_check & ~(m.enabled >> 18) & 1 << n
    m.tape_check ^= indicator
    return transfer_if(m, indicator != 0, y)


@sense_op("+0760", 0o5, cycles=Cycles.estimated(2))
def iot(m: Cpu) -> int:
    """Input-Output Check Test"""
    privileged(m)
    check, m.io_check = m.io_check, 0
    return skip_if(m, check == 0)


@seldom
def _tape_test(m: Cpu, indicator: int) -> int:
    """XCOMC: in select trap mode the test is made first, and the trap saves the address it led to."""
    m.ic = skip_if(m, indicator == 0)
    return trap_for_704(m, SELECT_TRAP) if m.select_trap else m.ic


@channel_sense_op("+0760", 0o0, cycles=Cycles.estimated(2))
@seldom
def btt(m: Cpu, n: int) -> int:
    """Beginning of Tape Test"""
    privileged(m)
    indicator = m.beginning_of_tape & 1 << n
    m.beginning_of_tape ^= indicator
    return _tape_test(m, indicator)


@channel_sense_op("-0760", 0o0, cycles=Cycles.estimated(2))
@seldom
def ett(m: Cpu, n: int) -> int:
    """End of Tape Test"""
    privileged(m)
    indicator = m.end_of_tape & 1 << n
    m.end_of_tape ^= indicator
    return _tape_test(m, indicator)


@channel_sense_op("+0760", 0o350, cycles=Cycles.estimated(2))
def ric(m: Cpu, y: int) -> int:
    """Reset Channel (7909)"""
    return _select(m, Request.RESET.value, y)


@channel_sense_op("+0760", 0o352, cycles=Cycles.estimated(2))
def rdc(m: Cpu, y: int) -> int:
    """Reset Data Channel (7607)"""
    return _select(m, Request.RESET.value, y)


@channel_sense_op("+0760", 0o340, range(1, 3), cycles=Cycles.estimated(2))
def spu(m: Cpu, y: int) -> int:
    """Sense Punch"""
    return _select(m, Request.SENSE.value, y)


@channel_sense_op("+0760", 0o360, cycles=Cycles.estimated(2))
def spt(m: Cpu, y: int) -> int:
    """Sense Printer Test"""
    return _select(m, Request.SENSE.value, y)


@channel_sense_op("+0760", 0o360, range(1, 11), cycles=Cycles.estimated(2))
def spr(m: Cpu, y: int) -> int:
    """Sense Printer"""
    return _select(m, Request.SENSE.value, y)


@op("+0564", cycles=Cycles.estimated(2))
def enb(m: Cpu, y: int) -> None:
    """Enable traps from the channels and the timer"""
    privileged(m)
    m.enabled = read(m, y)
    m.inhibited = 0
    hold_traps(m)


@sense_op("+0760", 0o14, cycles=Cycles.estimated(2))
def rct(m: Cpu) -> None:
    """Restore Channel Traps"""
    privileged(m)
    m.inhibited = 0
    hold_traps(m)
