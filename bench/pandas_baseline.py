#!/usr/bin/env python3
"""The script a user would write instead: pipe-table snapshots into one Parquet file. Needs pandas and pyarrow.

pandas_baseline.py RAW OUT.parquet
"""

import sys
from pathlib import Path

import pandas as pd

records = []
for path in Path(sys.argv[1]).rglob("*.txt"):
    record: dict[str, int | str] = {}
    for line in path.read_text().splitlines():
        _, key, value, _ = (cell.strip() for cell in line.split("|"))
        try:
            record[key] = int(value)
        except ValueError:
            record[key] = value
    records.append(record)
pd.DataFrame(records).to_parquet(sys.argv[2])
