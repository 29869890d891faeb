"""Compiles the core to its standard output: first the interpreter's object files, and then the steps."""

import gc
import marshal
import operator
import sys
from functools import partial
from itertools import islice
from typing import Any

from .core import WORKERS, compile_functions, in_parallel, link_interpreter, link_steps


def _send(result: Any) -> None:
    marshal.dump(result, sys.stdout.buffer)
    sys.stdout.flush()


def main() -> None:
    bitcode = compile_functions()
    shares = [partial(link_interpreter, bitcode, share, WORKERS) for share in range(WORKERS)]
    results = in_parallel(operator.call, [*shares, partial(link_steps, bitcode)])
    _send([*islice(results, WORKERS)])
    _send(*results)


gc.disable()  # numba makes many objects, and this process is soon over
main()
