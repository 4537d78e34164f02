"""Pairs that have no column of their own, kept as one JSON object per record.

There may be any number of such keys, so they cannot have a row each in a grid. The pairs in force are listed instead,
and only where they change: a large value that stays the same all day is held once.

    record  is_first  pairs        version  object
    0       y         a=1 b=2      0        {"a":1,"b":2}
    1       n                      0
    2       n         a=NULL c=3   1        {"b":2,"c":3}
"""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from queuescope.compiled import kernel
from queuescope.readers.catalog import escapes
from queuescope.readers.catalog.pairs import Pairs
from queuescope.readers.catalog.spans import Flags, Ints
from queuescope.readers.catalog.values import Indexes

_SCALAR = r"^(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?|true|false)$"
_NONE = -1

_Ints = NDArray[np.int64]


def _quote(texts: pl.Series) -> pl.Series:
    return texts.to_frame("s").to_struct().struct.json_encode().str.slice(len('{"s":')).str.head(-1)


def _json_values(pairs: pl.DataFrame) -> pl.Series:
    """Text that is not known to be a string stands as it is where it is valid JSON."""
    values = pairs["value"]
    at = (pairs["quoted"] | ~values.str.contains(_SCALAR)).arg_true()
    if at.is_empty():
        return values
    texts = values.gather(at)
    nested = pl.when(~pairs["quoted"].gather(at) & texts.str.contains(r"^[\[{]")).then(escapes.to_json(texts))
    is_json = nested.str.json_path_match("$").is_not_null()
    return values.scatter(at, pl.select(pl.when(is_json).then(nested).otherwise(_quote(texts))).to_series())


def as_json(pairs: Pairs, chosen: Indexes, is_first: Flags, is_wanted: Flags) -> pl.Series:
    """The object that the `chosen` pairs have built up at each wanted record, keys sorted; NULL where it is empty."""
    if not len(chosen):
        return pl.Series(dtype=pl.String).clear(int(is_wanted.sum()))
    chosen = chosen[np.argsort(pairs.records.take(chosen), kind="stable")]
    names, ranks = np.unique(np.array(pairs.keys.spellings, object), return_inverse=True)
    keys, is_removal = ranks.take(pairs.keys.codes.take(chosen)), pairs.values.are_null(chosen)
    version_of_wanted, versions, listed = _in_force(keys, pairs.records.take(chosen), is_removal, is_first, is_wanted)
    keys, values = keys.take(listed), pairs.values.texts(chosen.take(listed))
    texts = (_quote(pl.Series(names.tolist())) + ":").gather(keys) + _json_values(values)
    members = pl.DataFrame({"version": versions, "rank": keys, "text": texts})
    objects = (
        members.sort(pl.col("version") * len(names) + pl.col("rank"))
        .group_by(pl.col("version").set_sorted(), maintain_order=True)
        .agg("text")
        .select(pl.format("{{{}}}", pl.col("text").list.join(",")))
    )
    return objects.to_series().gather(pl.Series(version_of_wanted).replace(_NONE, None))


def _in_force(
    keys: _Ints, records: Ints, is_removal: Flags, is_first: Flags, is_wanted: Flags
) -> tuple[_Ints, _Ints, _Ints]:
    """The version of each wanted record; and for each pair in force in a version, that version and the pair's row."""
    versions = np.empty(len(is_first), np.int64)
    count = len(keys)  # A guess. If there are more, the second round has room for them.
    while True:
        found = np.empty((2, count), np.int64)
        pair_of_key, chain_keys = np.full((2, keys.max() + 1), _NONE)
        count = _list_in_force(keys, records, is_removal, is_first, is_wanted, versions, pair_of_key, chain_keys, found)
        if count <= found.shape[1]:
            return versions[is_wanted], found[0, :count], found[1, :count]


@kernel
def _list_in_force(
    keys: _Ints,
    records: Ints,
    is_removal: Flags,
    is_first: Flags,
    is_wanted: Flags,
    version_of_record: _Ints,
    pair_of_key: _Ints,
    chain_keys: _Ints,
    found: _Ints,
) -> int:
    """Put the version and the number of each pair in force in `found`, as far as there is room; return how many.

    A wanted record with no pairs gets the version _NONE.
    """
    pair = key_count = count = versions = 0
    version, has_changed = _NONE, False
    for record in range(len(is_first)):
        if is_first[record]:
            for key in chain_keys[:key_count]:
                pair_of_key[key] = _NONE
            key_count, has_changed = 0, True
        first_pair = pair
        while pair < len(keys) and records[pair] == record:
            if pair_of_key[keys[pair]] == _NONE:
                chain_keys[key_count] = keys[pair]
                key_count += 1
            if pair_of_key[keys[pair]] < first_pair:  # The first of two equal keys wins.
                pair_of_key[keys[pair]] = pair
            pair, has_changed = pair + 1, True
        if is_wanted[record] and has_changed:
            version, has_changed = _NONE, False
            for key in chain_keys[:key_count]:
                if not is_removal[pair_of_key[key]]:
                    version = versions
                    if count < found.shape[1]:
                        found[0, count], found[1, count] = version, pair_of_key[key]
                    count += 1
            versions += version != _NONE
        version_of_record[record] = version
    return count
