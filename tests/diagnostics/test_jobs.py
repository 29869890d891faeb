"""IBSYS and LISP 1.5, where the user has supplied their tapes."""

import math


def test_ibsys_compiles_and_runs_fortran(emu7094, outside, tmp_path):
    (tmp_path / "stop").write_text("$STOP\n")
    tapes = [outside("ASYS1.BIN"), "--tape", f"A2={outside('ASYS8.BIN')}"]
    inputs = ["--input", f"A3={outside('primes.job')}", "--input", f"A3={tmp_path / 'stop'}"]
    result = emu7094("job", *tapes, *inputs, "--list", "A4", "--limit", 50_000_000, "--json")
    listing = result["listings"]["A4"]
    answers = listing[listing.index("\fLIST OF PRIME NUMBERS") :]
    primes = [n for n in range(2, 1001) if all(n % factor for factor in range(2, n))]
    assert [int(line) for line in answers if line.strip().isdigit()] == primes
    assert result["stop"] == "halt"
    assert "END OF JOBS" in result["printed"]


def test_lisp_works_out_a_factorial(emu7094, outside):
    options = ["--drive", "A4", "--input", f"A1={outside('fact.lsp')}", "--list", "A3", "--switch", 3]
    result = emu7094("job", outside("LISPTAPE.BIN"), *options, "--limit", 50_000_000, "--json")
    assert str(math.factorial(10)) in result["listings"]["A3"]
    assert f" {math.factorial(10)}" in result["printed"]
    assert result["printed"][-1].endswith("END OF LISP RUN")
