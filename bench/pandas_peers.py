"""The scripts a user would write instead, for the formats that pandas_baseline.py does not read: RAW to Parquet.

Records become a frame one folder at a time, since a million of them as dictionaries would fill the memory.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

Records = list[dict[str, Any]]


def json_records(text: str) -> Records:
    records: Records = json.loads(text)
    return records


def text_records(text: str) -> Records:
    records = []
    for block in text.strip().split("\n\n"):
        record: dict[str, int | str] = {}
        for line in block.splitlines():
            key, _, value = line.partition(" ")
            try:
                record[key] = int(value)
            except ValueError:
                record[key] = value
        records.append(record)
    return records


def read_polls(raw: Path, parse: Callable[[str], Records]) -> Iterator[pd.DataFrame]:
    for folder in raw.iterdir():
        yield pd.DataFrame([record for path in folder.iterdir() for record in parse(path.read_text())])


def read_logs(raw: Path) -> Iterator[pd.DataFrame]:
    for path in raw.iterdir():
        with path.open() as log:
            names = log.readline().split()[1:]
            yield pd.read_csv(log, sep=" ", names=names).assign(run=path.stem)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("format", choices=["json", "text", "perf"])
    parser.add_argument("raw", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    parse = json_records if args.format == "json" else text_records
    frames = read_logs(args.raw) if args.format == "perf" else read_polls(args.raw, parse)
    pd.concat(frames, ignore_index=True).to_parquet(args.output)


if __name__ == "__main__":
    main()
