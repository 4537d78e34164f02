"""Hadoop traces as formats: each is read whole, on its own."""

from functools import partial

import polars as pl

from queuescope.readers.base import Batch, Format, Tables, merge
from queuescope.readers.hadoop import formats


def _is(name: str, head: str) -> bool:
    return formats.recognise(head) == name


def _read(name: str, batch: Batch) -> Tables:
    return merge(
        *(
            {table: rows.with_columns(doc=pl.lit(doc, pl.UInt32))}
            for doc, text in batch.pieces
            for table, rows in formats.read(name, text).items()
        )
    )


FORMATS = (
    *(
        Format(name, partial(_is, name), partial(_read, name), tables=formats.SCHEMAS, counted=("trace_jobs",))
        for name in ("sls", "rumen", "synth")
    ),
    Format("topology", partial(_is, "topology")),
)
