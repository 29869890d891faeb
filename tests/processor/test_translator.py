"""When translations are made, how they are kept, and how they get on with threads, forks and exits.

Each test has processes of its own, since a process never forgets a translation.
"""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from emu7094._cpu import host, native
from emu7094._cpu.sampling import ADDRESS_SHIFT
from emu7094._cpu.translation.background import Background

PRELUDE = """
import multiprocessing, threading
from emu7094 import Machine, assemble
from emu7094._cpu import native
from emu7094._cpu.translation import machine_code

def looping(words=3, operand="ONE"):
    program = assemble("\\n".join([
        "       ORG 64", "GO     NOP", *[f"       ACL {operand}"] * words, "       TRA GO",
        "ONE    DEC 1", "TWO    DEC 2", "       END GO",
    ]))
    machine = Machine()
    for address, word in program.words.items():
        machine.core[address] = word
    machine.start(program.start)
    return machine

def share(machine, instructions):
    before = machine._cpu.translated
    machine.run(instructions)
    return (machine._cpu.translated - before) / instructions
"""


@pytest.fixture
def cache(tmp_path):
    native.copy_core(tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def python(cache):
    def run(code, setting="auto"):
        result = subprocess.run(
            [sys.executable, "-c", PRELUDE + textwrap.dedent(code)],
            env=os.environ | {"EMU7094_CACHE": str(cache), "EMU7094_TRANSLATE": setting},
            cwd=Path(__file__).parents[2],
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout.split()

    return run


WARM_UP = "assert share(looping(), 10_000_000) > 0.4"
IS_WARM = "machine = looping(); print(share(machine, 2_000_000) > 0.5, machine.ac)"


def test_a_small_loop_is_translated_for_every_machine_and_for_later_processes(python):
    assert python(IS_WARM) == ["False", "1200000"]
    assert python(f"{WARM_UP}; print(share(looping().fork(), 1000))") == ["1.0"]
    assert python(IS_WARM) == ["True", "1200000"]
    assert python(IS_WARM, "never") == ["False", "1200000"]


def test_a_large_loop_is_translated_in_the_background(python):
    code = """
        machine, background = looping(300), native._load().background
        while not background._process and machine.instructions < 28_000_000:
            machine.run(10_000)  # at most one sample, so that the background cannot finish unseen
        print(machine._cpu.translated)
        background.wait()
        print(share(machine, 5_000_000) > 0.8)
    """
    assert python(code) == ["0", "True"]


def test_a_loop_is_sampled_all_over_whatever_its_length(python):
    """It takes 100,000 instructions to go round, which is the mean time from one sample to the next."""
    code = """
        from emu7094._cpu.translation import translator
        starts = []
        translator.Translator._consider = lambda _, __, cpu, share: starts.append(cpu.instructions % 100_000)
        looping().run(4_000_000)
        print(len({start // 10_000 for start in starts}))
    """
    assert int(*python(code)) >= 9


def test_programs_that_differ_only_in_addresses_each_get_their_own(python):
    code = f"""
        {WARM_UP}
        other = looping(operand="TWO")
        print(share(other, 20_000_000) > 0.5, other.ac, share(looping(), 20_000_000) > 0.5)
    """
    assert python(code) == ["True", "24000000", "True"]


def test_damaged_and_foreign_files_are_ignored(python, cache):
    python(WARM_UP)
    [file] = cache.glob("made/*/1*")
    good = file.read_bytes()
    file.with_name(f"x{file.name}").write_bytes(good)
    file.with_name(file.name.replace("_", "0_")).write_bytes(good)
    file.with_name(file.name.replace("_", "1_")).mkdir()
    file.write_bytes(good[:-200] + bytes(200))
    assert python(IS_WARM) == ["False", "1200000"]
    python(WARM_UP)
    assert python(IS_WARM) == ["True", "1200000"]


def test_a_translation_that_cannot_be_linked_ends_only_one_start(python):
    spoil = """
        library = native._load().library
        [translation] = library._known.values()
        translation._replace(code=b"\\x7fELF" + bytes(99)).write(library.cache)
    """
    python(WARM_UP + textwrap.dedent(spoil))
    with pytest.raises(AssertionError, match=r"assert \(-\d"):
        python(IS_WARM)
    look = """
        from emu7094._cpu import code_cache
        code_cache._LONGEST_LOAD = 0
        native._compile = lambda: exit(print(code_cache.CodeCache().keys_if_changed()))
        looping().run(1)
    """
    assert python(look) == ["[]"]


def test_it_translates_with_nowhere_to_keep_translations(python):
    python(f"import tempfile; tempfile.NamedTemporaryFile = lambda **_: open('/'); {WARM_UP}")
    assert python(IS_WARM) == ["False", "1200000"]


def test_the_background_gives_up_a_program_only_for_another(tmp_path, monkeypatch):
    started = []

    def start_module(*arguments, **options):
        started.append(subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE))
        return started[-1]

    monkeypatch.setattr(host, "start_module", start_module)
    background = Background(tmp_path / "core-1.bin")
    low, high = ([[address << ADDRESS_SHIFT] * 300] for address in (0o100, 0o20000))
    assert [background.offer(samples) for samples in (low, low, high)] == [True, False, True]
    assert [process.poll() is None for process in started] == [False, True]
    for process in started:
        process.communicate(b"\n")


#: A thread translates without end, and the main thread goes on once it has begun.
BUSY = """
    def translate_for_ever():
        for words in range(4, 100_000):
            looping(words % 50 + 4, f"{words}").run(6_000_000)

    translate, begun = machine_code.translate, threading.Event()
    machine_code.translate = lambda *arguments: begun.set() or translate(*arguments)
    threading.Thread(target=translate_for_ever, daemon=True).start()
    begun.wait()
"""


def test_a_process_may_end_while_a_thread_translates(python):
    python(BUSY)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_a_process_may_fork_while_a_thread_translates(python):
    code = f"""{BUSY}
    def work():
        print(share(looping(), 20_000_000) > 0.3)

    child = multiprocessing.get_context("fork").Process(target=work)
    child.start()
    child.join()
    """
    assert python("import warnings; warnings.simplefilter('ignore')" + textwrap.dedent(code)) == ["True"]


def test_a_long_run_lets_other_threads_in(python):
    """Python would never take its lock away within the switch interval, so the run must give it up."""
    code = """
        import sys
        sys.setswitchinterval(1000)
        machine, may_look, seen = looping(), threading.Event(), []
        threading.Thread(target=lambda: may_look.wait() and seen.append(1)).start()
        machine.run(0)
        native._load()._consider = lambda *_: None
        may_look.set()
        for _ in range(2000):
            if seen:
                break
            machine.run(1_000_000)
        print(seen)
    """
    assert python(code) == ["[1]"]


def test_a_breakpoint_keeps_only_its_own_region_interpreted(python):
    code = """
        machine = looping()
        machine.set_breakpoints([0o177])
        print(share(machine, 10_000_000) > 0.4)
        machine.set_breakpoints([0o102])
        for _ in range(3):
            print(machine.run(1000).name, oct(machine.ic))
        machine.set_breakpoints([])
        machine.set_watchpoints([0o177])
        print(share(machine, 1000))
    """
    assert python(code) == ["True", *["BREAKPOINT", "0o102"] * 3, "0.0"]
