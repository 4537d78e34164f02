"""Run a read-only query on the warehouse. With no query, read standard input, or prompt on a terminal."""

import argparse
import sys
from pathlib import Path

from queuescope.cli import options
from queuescope.config import Settings
from queuescope.errors import ExitCode, UserError

_FORMAT_OF_SUFFIX = {".txt": "table", ".csv": "csv", ".json": "json", ".parquet": "parquet"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("query", nargs="?", metavar="QUERY", help="DuckDB SQL")
    source.add_argument("--file", type=options.path, metavar="FILE", help="read the query from a file")
    parser.add_argument(
        "--format", choices=list(_FORMAT_OF_SUFFIX.values()), help="default: table, or by the ending of --output"
    )
    parser.add_argument("--output", type=options.path, metavar="FILE", help="write the result here")
    options.add_warehouse(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from queuescope.answers.query import open_session
    from queuescope.cli.results import run_query

    format = _chosen_format(args.format, args.output)
    with open_session(settings) as con:
        if args.query is None and args.file is None and args.output is None and sys.stdin.isatty():
            from queuescope.cli.prompt import converse

            converse(con, format)
        else:
            run_query(con, _query_text(args), format, args.output)
    return ExitCode.OK


def _chosen_format(format: str | None, output: Path | None) -> str:
    if output is None:
        if format == "parquet":
            raise UserError("Parquet goes to a file: add --output FILE.")
        return format or "table"
    format = format or _FORMAT_OF_SUFFIX.get(output.suffix.lower())
    if format is None:
        raise UserError(f"Give --format, or end the name {output} with one of {', '.join(_FORMAT_OF_SUFFIX)}.")
    return format


def _query_text(args: argparse.Namespace) -> str:
    if args.query is not None:
        data = args.query.encode(errors="surrogateescape")
    else:
        data = args.file.read_bytes() if args.file else sys.stdin.buffer.read()
    try:
        text: str = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except UnicodeDecodeError:
        raise UserError(f"{args.file or 'The query'} is not UTF-8 text.") from None
    if not text.strip():
        raise UserError('There is no query. Try: queuescope sql "show tables"')
    return text
