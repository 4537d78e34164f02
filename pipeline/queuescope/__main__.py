"""The program: the command line in a process of its own."""

import gc
import sys


def run() -> int:
    gc.set_threshold(1_000_000)  # Imports and query results make many objects and little garbage.
    try:
        from queuescope.cli import main

        return main()
    except KeyboardInterrupt:  # Before the command has begun.
        sys.stderr.write("queuescope: Interrupted.\n")
        return 130
    finally:
        gc.freeze()  # Spares a last collection of memory that is about to be given back.


if __name__ == "__main__":
    sys.exit(run())
