"""The command line. Each command is a module with `add_arguments` and `run`, imported only when it is chosen."""

import argparse
import importlib
import io
import os
import sys
import warnings

from queuescope import __version__
from queuescope.errors import ExitCode, UserError, file_and_cause

COMMANDS = {
    "build": "ingest, then report",
    "ingest": "read raw files into the warehouse",
    "report": "write the site from the warehouse",
    "sql": "query the warehouse",
    "explain": "one run's figures and findings",
    "compare": "runs side by side: which was faster, why, and how it scales",
    "digest": "whom to contact and what changed, ready to mail",
    "replay": "place a Hadoop trace on a cluster of a stated size",
    "fetch": "save a catalog's data into the archive",
    "status": "what is loaded, how fresh it is, gaps and problems",
    "nightly": "fetch if a catalog is configured, then build",
}


def main(argv: list[str] | None = None) -> int:
    """With no `argv` it is the program itself, and may set up its process."""
    args = parse(sys.argv[1:] if argv is None else argv)
    from queuescope import threads
    from queuescope.cli.config import load_settings
    from queuescope.cli.terminal import say

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A name may not fit the locale's encoding.
    try:
        settings = load_settings(args)
        if argv is None:  # The libraries read these once, when they are imported.
            os.environ.update(threads.environment(settings.jobs))
            threads.keep_freed_memory()
        with warnings.catch_warnings():  # Opening a warehouse may migrate it, and then has things to tell.
            warnings.filterwarnings("always", category=UserWarning, module="queuescope")
            warnings.showwarning = lambda message, *where: say(str(message))
            code: int = args.run(args, settings)
        sys.stdout.flush()
        return code
    except UserError as error:
        say(f"queuescope: {error}")
        return error.exit_code
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return ExitCode.OK
    except OSError as error:
        say(f"queuescope: {file_and_cause(error)}")
        return ExitCode.ERROR
    except (KeyboardInterrupt, RuntimeError) as error:
        if isinstance(error, RuntimeError) and str(error) != "Query interrupted":  # DuckDB's word for Ctrl-C.
            raise
        say("queuescope: Interrupted.")
        return ExitCode.INTERRUPTED


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="queuescope",
        description="Turn an archive of scheduler records into a warehouse to query and a report to act on.",
        epilog="`queuescope COMMAND --help` lists the options of a command.",
    )
    parser.add_argument("--version", action="version", version=f"queuescope {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, allow_abbrev=False)
        if argv[:1] == [name]:
            module = importlib.import_module(f"{__name__}.{name}")
            command.description = module.__doc__
            module.add_arguments(command)
            command.add_argument("--config", metavar="FILE", help="settings file (default: queuescope.toml, if any)")
            command.set_defaults(run=module.run)
    return parser.parse_args(argv or ["--help"])
