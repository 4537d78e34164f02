"""TaskVine's workflow.json, which names the run whose performance log lies beside it."""

import polars as pl

from queuescope.readers.base import Batch, Format, Tables
from queuescope.readers.catalog import escapes

_KEYS = {"project": "managerName", "owner": "userId"}


def recognise(head: str) -> bool:
    return '"@graph"' in head and ('"managerInfo"' in head or '"TaskVine"' in head)


def read(batch: Batch) -> Tables:
    texts = batch.texts()
    names = {
        column: escapes.unescape(texts["text"].str.extract(rf'"{key}"\s*:\s*"((?:[^"\\]|\\.)+)"'))
        for column, key in _KEYS.items()
    }
    return {"run_names": texts.select("doc", **names)}


FORMAT = Format("workflow", recognise, read, tables={"run_names": dict.fromkeys(_KEYS, pl.String())})
