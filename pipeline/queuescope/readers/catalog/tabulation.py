"""From pairs to one typed row per record.

Keys that the registry knows become columns (grid.py), and the others one JSON object (extras.py).
"""

import numpy as np
import polars as pl

from queuescope.fields import SYSTEMS, TYPES
from queuescope.readers import records
from queuescope.readers.base import Tables, merge, problems
from queuescope.readers.catalog import extras, grid
from queuescope.readers.catalog.keys import field_of
from queuescope.readers.catalog.pairs import Pairs
from queuescope.readers.catalog.spans import Flags

_SERVICE_FIELDS = [name for name in records.SERVICES if name in TYPES] + ["lastheardfrom"]


def tabulate(updates: pl.DataFrame, pairs: Pairs, format: str | pl.Expr) -> Tables:
    """Turn pairs, whose records are the rows of `updates` (doc, line), into stored tables.

    A history adds three columns. A row that is not `is_first` inherits from the row before it, and rows so joined
    are a chain. A row that is not `is_sampled` only passes its fields on. `clock` is the time in seconds.
    """
    if updates.is_empty():
        return {}
    if "is_first" not in updates:
        updates = updates.with_columns(is_first=True, is_sampled=True, clock=pl.lit(None, pl.Int64))
    is_first, is_sampled = (updates[name].to_numpy(writable=True) for name in ("is_first", "is_sampled"))
    pairs = pairs.with_case_restored()
    not_numbers = pairs.mend_numbers()

    types = grid.keys_in_force(pairs, "type", is_first).respelled(str.lower)
    is_manager, is_untyped = types.where(SYSTEMS.__contains__), types.where(grid.ABSENT.__eq__)
    updates = updates.select("doc", "line", "clock", format=pl.lit(format) if isinstance(format, str) else format)

    def rows(is_wanted: Flags, fields: list[str], others: str) -> pl.DataFrame:
        """The wanted updates, with a column for each of `fields` and their other pairs as JSON in one more."""
        is_shown = is_wanted & is_sampled
        if not is_shown.any():
            return pl.DataFrame()
        loose = pairs.where(lambda key: field_of(key) not in fields)
        loose = loose[_shares_a_chain(is_first, is_wanted).take(pairs.records.take(loose))]
        columns = grid.columns(pairs, [name for name in fields if name != "type"], is_first, is_shown)
        type = pl.Series("type", types.spellings).gather(types.codes[is_shown])
        objects = extras.as_json(pairs, loose, is_first, is_shown).alias(others)
        return updates.filter(pl.Series(is_shown)).hstack([type, *columns, objects])

    untyped = updates.filter(pl.Series(is_untyped & is_sampled))
    return merge(
        records.finish_managers(rows(is_manager, list(TYPES), "extra")),
        records.finish_services(rows(~is_manager & ~is_untyped, _SERVICE_FIELDS, "fields")),
        problems(untyped, "record has no `type` field, so it may be incomplete"),
        _report_not_numbers(updates, _shares_a_chain(is_first, is_manager), not_numbers),
    )


def _shares_a_chain(is_first: Flags, is_wanted: Flags) -> Flags:
    """Which updates a wanted one may inherit from."""
    chains = is_first.cumsum()
    is_wanted_chain = np.zeros(chains[-1] + 1, np.bool_)
    is_wanted_chain[chains[is_wanted]] = True
    return is_wanted_chain.take(chains)


def _report_not_numbers(updates: pl.DataFrame, is_of_a_manager: Flags, pairs: pl.DataFrame) -> Tables:
    if pairs.is_empty():
        return {}
    pairs = pairs.filter(pl.Series(is_of_a_manager).gather(pairs["record"]))
    rows = updates[pairs["record"]].select("doc", "line").hstack(pairs.select("key", "value"))
    return problems(rows, pl.format("{} is not a whole number: {}", "key", pl.col("value").str.head(40)))
