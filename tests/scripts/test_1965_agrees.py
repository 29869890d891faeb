"""`ctss script check` and the 1965 program agree on what fits, and on what is safe."""

import random
from bisect import bisect_left
from functools import cache, partial
from itertools import product

import pytest

from ctss import ScriptError
from ctss._scripts.script import parse_script
from tests.scripts.conftest import check_script

TOP = "(HELLO)(NONE ((0) (GO AHEAD)))"


def name(number):
    return "".join(chr(65 + number // 26**place % 26) for place in range(3)) + "Q"


def rule_file(size):
    return "".join(f"/.*\\b{name(n)}\\b(.+)/ => /why $1/\n" for n in range(size))


def one_keyword(size):
    return TOP + "(K " + "".join(f"((0 {name(n)} 0) (WHY 3))" for n in range(size)) + ")"


def mixed(seed, size):
    """Entries of every shape, to a total of `size` rules."""
    chance = random.Random(seed)
    words = ["A", "SIX'RS", "SEVENTH", "TWELVELETTER", "INCOMPREHENSIBLE"]
    text, new_entry = TOP + "(K", chance.choice([0.003, 0.05, 0.7])
    for n in range(size):
        if chance.random() < new_entry:
            text += f")({name(n)} " + chance.choice(["", "= SEVENTH", "DLIST(/TAG)", "DLIST(/A B) 7"])
        pattern = chance.choices([*words, "1", "(* A SEVENTH)"], k=chance.randint(1, 4))
        replies = [chance.choices([*words, "1", "A,", "A."], k=chance.randint(1, 6)) for _ in range(3)]
        text += f"((0 A {' '.join(pattern)} 0)"
        text += "".join(f"({' '.join(reply)})" for reply in replies[: chance.randint(1, 3)]) + ")"
    return text + ")"


FAMILIES = {"rule file": rule_file, "one keyword": one_keyword} | {
    f"seed {seed}": partial(mixed, seed) for seed in (1, 5)
}


@pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
def test_the_check_and_the_program_agree_to_the_rule(system, family):
    @cache
    def complaints(size):
        return {each.severity for each in check_script(family(size), "x") if "list cells" in each.message}

    silent = bisect_left(range(400), True, key=lambda size: bool(complaints(size)), lo=1) - 1
    fitting = bisect_left(range(400), True, key=lambda size: "error" in complaints(size), lo=silent) - 1
    with system.eliza(family(silent), version=1965) as eliza:
        for n in range(0, silent, 60):
            assert "EXHAUSTD" not in eliza.say(f"k a {name(n)} " + "long " * 70)
            assert eliza.notice is None
    system.eliza(family(fitting), version=1965).close()
    with pytest.raises(ScriptError, match="SPACE EXHAUSTD"):
        system.eliza(family(fitting + 1), version=1965)


def test_no_pattern_that_passes_the_check_crashes_the_program(system):
    def entry(number, terms):
        parts = " ".join(str(part + 1) for part in range(len(terms)))
        return f"({name(number)} = B (({' '.join(terms)}) (YES {parts})) ((0) (NO)))"

    def is_safe(terms):
        return not any("crash" in each.message for each in check_script(TOP + entry(0, terms), "x"))

    safe = [terms for length in range(1, 5) for terms in product("012A", repeat=length) if is_safe(terms)]
    assert ("1", "0", "A", "0") in safe and ("0", "1", "0") not in safe
    script = parse_script(TOP + "".join(entry(n, terms) for n, terms in enumerate(safe)), "x")
    with system.eliza(script.source, version=1965) as eliza:
        for n, line in product(range(len(safe)), ["{}", "{} a", "a {}", "c {} a a c c", "a a c {}"]):
            assert set(eliza.say(line.format(name(n))).split()) <= {"YES", "NO", "A", "B", "C"}, (
                safe[n],
                line,
            )
            assert eliza.notice is None, (safe[n], line)


def test_the_keyword_of_memory_may_be_longer_than_a_machine_word(system):
    script = parse_script(f"{TOP} (GARDENING ((0) (GO))) (MEMORY GARDENING {'(0 = BACK TO 1)' * 4})", "x")
    with system.eliza(script.source, version=1965) as eliza:
        assert [eliza.say(line) for line in ("gardening", "a", "b")][-1] == "BACK TO GARDENING"


@pytest.mark.parametrize("version", [1965, 1966])
def test_both_programs_take_a_pattern_of_60_terms(system, version):
    script = parse_script(f"{TOP} (K ((0 K {'1 ' * 57} 0) (LAST 59)))", "x")
    with system.eliza(script.source, version=version) as eliza:
        assert eliza.say("k " + "a " * 56 + "z") == "LAST Z"


@pytest.mark.parametrize(("family", "size"), [(rule_file, 68), (one_keyword, 263)])
def test_what_the_1965_program_cannot_load_is_left_to_the_other(family, size):
    script = parse_script(family(size), "x")
    [problem] = script.warnings(1965)
    assert (problem.severity, script.version, script.warnings(1966)) == ("error", 1966, [])


def test_the_size_limit_of_a_rule_file_names_the_first_rule_that_does_not_fit():
    [problem] = check_script(rule_file(500), "x")
    assert f"The {problem.line - 1} rules before it fit" in problem.message
    assert parse_script(rule_file(problem.line - 1), "x").warnings(1966) == []
    assert check_script(rule_file(problem.line), "x") == [problem]
