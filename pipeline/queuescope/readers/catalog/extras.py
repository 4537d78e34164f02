"""Pairs that have no column of their own, kept as one JSON object per record."""

import polars as pl

from queuescope.readers.catalog import jx

_SCALAR = r"^(?:-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]{1,2})?|true|false)$"


def _quote(text: pl.Expr) -> pl.Expr:
    return pl.struct(s=text).struct.json_encode().str.slice(5).str.head(-1)


def members(pairs: pl.DataFrame) -> pl.Series:
    """Each pair as `"key":value`, or NULL for a removal."""
    keys = pairs["key"].unique().to_frame().with_columns(label=_quote(pl.col("key")) + ":")
    is_text = pairs["quoted"] | ~pairs["value"].str.contains(_SCALAR)
    value = pairs["value"].fill_null(pairs["number"].cast(pl.String))
    others = pairs.with_row_index().filter(is_text)
    if len(others):
        nested = pl.when(~pl.col("quoted"), pl.col("value").str.contains(r"^[\[{]")).then(jx.to_json(others["value"]))
        is_json = nested.str.json_path_match("$").is_not_null()
        encoded = pl.when(is_json).then(nested).when(pl.col("value").is_not_null()).then(_quote(pl.col("value")))
        value = value.scatter(others["index"], others.select(encoded).to_series())
    return pairs["key"].replace_strict(keys["key"], keys["label"], return_dtype=pl.String) + value


def as_json(chains: pl.Series, pairs: pl.DataFrame, wanted: pl.Series) -> pl.Series:
    """The object that `pairs` have built up at each `wanted` record, keys sorted; NULL where it is empty.

    `chains` numbers the records; a pair stays in force in its chain until the next one with its key.
    """
    if pairs.is_empty() or wanted.is_empty():
        return pl.repeat(None, len(wanted), dtype=pl.String, eager=True)
    # An object is written only where it changes, so a large constant value is held once.
    changes = chains.ne_missing(chains.shift()).scatter(pairs["record"], True)
    version = changes.cum_sum() - 1
    chain = chains.gather(pairs["record"])
    key, since = pl.col("key"), pl.col("since")
    spans = (
        pl.DataFrame(
            {
                "key": pairs["key"].cast(pl.Enum(pairs["key"].unique().sort())).to_physical(),
                "since": version.gather(pairs["record"]),
                "until": version.gather(chains.search_sorted(chain, side="right") - 1) + 1,
                "member": members(pairs),
            }
        )
        .sort(key.cast(pl.UInt64) * 2**32 + since, maintain_order=True)
        .filter(key.ne_missing(key.shift()) | since.ne_missing(since.shift()))
        .with_columns(until=pl.min_horizontal("until", pl.when(key == key.shift(-1)).then(since.shift(-1))))
        .drop_nulls("member")
    )
    objects = (
        spans.select("member", version=pl.int_ranges("since", "until", dtype=pl.UInt32))
        .explode("version")
        .sort("version", maintain_order=True)
        .group_by("version", maintain_order=True)
        .agg("member")
        .with_columns(pl.format("{{{}}}", pl.col("member").list.join(",")))
    )
    places = version.clear(int(changes.sum()))
    places.scatter(objects["version"], pl.int_range(len(objects), dtype=pl.UInt32, eager=True))
    return objects["member"].gather(places.gather(version.gather(wanted)))
