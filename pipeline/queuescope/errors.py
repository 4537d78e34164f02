"""The one kind of failure that is the user's to fix, and how a command's end is told to a script."""

from enum import IntEnum


class ExitCode(IntEnum):
    OK = 0
    ERROR = 1
    USAGE = 2  # Chosen by argparse.
    INPUT_SKIPPED = 3
    STALE = 4
    BUSY = 5
    PATH_VANISHED = 6
    INTERRUPTED = 130


class UserError(Exception):
    """Its message is one clear line, and is shown in place of a traceback."""

    exit_code = ExitCode.ERROR


def file_and_cause(error: OSError) -> str:
    cause = error.strerror or str(error)
    return f"{error.filename}: {cause}" if error.filename else cause


def first_line(error: BaseException) -> str:
    return str(error).partition("\n")[0]
