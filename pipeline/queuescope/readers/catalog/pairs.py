"""Key-value pairs, from any catalog format, to one typed row per record."""

import polars as pl

from queuescope.fields import CURRENT_NAMES, FIELDS, SYSTEMS, Field
from queuescope.readers import records
from queuescope.readers.base import Tables, merge, problems
from queuescope.readers.catalog import extras, jx

_SPELLINGS = pl.Enum(list(CURRENT_NAMES))
_INDEX = {field.name: index for index, field in enumerate(FIELDS)}
_FIELD_OF_SPELLING = pl.Series([_INDEX[name] for name in CURRENT_NAMES.values()], dtype=pl.UInt32)
_IS_INTEGER = pl.Series([field.type == "integer" for field in FIELDS])
_SERVICE_FIELDS = [name for name in records.SERVICES if name in _INDEX] + ["lastheardfrom"]


def from_text(pairs: pl.DataFrame) -> pl.DataFrame:
    """Complete rows of record, key and value. `quoted` marks a value that is known to be a string."""
    return pairs.select(
        "record", "key", number=pl.col("value").cast(pl.Int64, strict=False), quoted=False, value="value"
    )


def _field_of(keys: pl.Series) -> pl.Series:
    return _FIELD_OF_SPELLING.gather(keys.cast(_SPELLINGS, strict=False).to_physical())


def _name_fields(pairs: pl.DataFrame) -> pl.DataFrame:
    """Add `field`, the index in the registry, which is NULL for an unknown key."""
    pairs = pairs.with_columns(field=_field_of(pairs["key"]))
    unknown = pairs["key"].filter(pairs["field"].is_null()).unique()
    if not unknown.str.to_lowercase().is_in(list(CURRENT_NAMES)).any():
        return pairs
    # Where known keys have changed their case, the unknown ones have too.
    lower = pairs["key"].str.to_lowercase()
    pairs = pairs.with_columns(folded=_field_of(lower))
    recased = (pl.col("field").is_null() & pl.col("folded").is_not_null()).any().over("record")
    return pairs.with_columns(key=pl.when(recased).then(lower).otherwise("key"), field="folded").drop("folded")


def _mend_integers(pairs: pl.DataFrame) -> tuple[pl.DataFrame, pl.Series]:
    """Accept 1,234 and 12.0 in integer fields; also return which pairs hold something else."""
    odd = pairs["number"].is_null().arg_true()
    odd = odd.filter(_IS_INTEGER.gather(pairs["field"].gather(odd)))
    text = pairs["value"].gather(odd).str.strip_chars(' "')
    is_whole = text.str.contains(r"^-?(\d+|\d{1,3}([, \u00a0\u202f]\d{3})+)(\.0{0,2}|\.0{4,})?$")
    digits = pl.when(is_whole).then(text.str.replace_all(r"\..*|[^\d-]", "")).cast(pl.Int64, strict=False)
    numbers = pl.select(digits).to_series()
    if numbers.count():
        pairs = pairs.with_columns(pairs["number"].scatter(odd, numbers))
    return pairs, odd.filter(numbers.is_null() & (text != ""))


def _positions(updates: pl.DataFrame, pairs: pl.DataFrame) -> dict[Field, pl.Series]:
    """For each field and record, which pair is in force: its row, or 0 for none."""
    known = pairs.select("record", "field", place=pl.int_range(pl.len(), dtype=pl.UInt32)).drop_nulls("field")
    present = pl.repeat(False, len(FIELDS), eager=True).scatter(known["field"], True)
    used, height = present.arg_true(), len(updates)
    if not len(used):
        return {}
    # One long column holds every field in turn, so that a single fill serves them all.
    column = updates.select(pl.when("is_first").then(pl.lit(0, pl.UInt32))).to_series()
    cells = ((present.cum_sum() - 1) * height).gather(known["field"]) + known["record"]
    # Reversed, because the first of two equal keys wins.
    grid = pl.concat([column] * len(used), rechunk=True).scatter(cells.reverse(), known["place"].reverse())
    grid = grid.forward_fill()
    return {FIELDS[index]: grid.slice(n * height, height) for n, index in enumerate(used)}


def _columns(positions: pl.DataFrame, pairs: pl.DataFrame) -> pl.DataFrame:
    numbers, values = pairs["number"], pairs["value"]

    def column(places: pl.Series) -> pl.Series:
        type = FIELDS[_INDEX[places.name]].type
        if type == "integer":
            return numbers[places]
        if type == "json":
            changes = places.rle_id()
            texts = values.gather(places.filter(changes.ne_missing(changes.shift())))
            return jx.to_json(texts).gather(changes)
        texts = values[places]
        if (spelled := numbers[places]).count():
            texts = texts.fill_null(spelled.cast(pl.String))
        if type == "real":
            return texts.cast(pl.Float64, strict=False).replace([float("inf"), float("-inf")], None).fill_nan(None)
        if type == "boolean":
            return texts.str.head(1).is_in(["t", "T", "1"])
        return texts

    return pl.DataFrame({places.name: column(places) for places in positions})


def tabulate(updates: pl.DataFrame, pairs: pl.DataFrame, format: str | pl.Expr) -> Tables:
    """Turn pairs, whose `record` is a row of `updates` (doc, line), into stored tables.

    A history adds three columns. A row that is not `is_first` inherits from the row before it, except where a NULL
    value removes a field. A row that is not `is_sampled` only passes its fields on. `clock` is the time in seconds.
    """
    if updates.is_empty():
        return {}
    if "is_first" not in updates:
        updates = updates.with_columns(is_first=True, is_sampled=True, clock=pl.lit(None, pl.Int64))
    updates = updates.with_columns(format=pl.lit(format) if isinstance(format, str) else format)
    # Row 0 has no key and no value: it stands for every absent field.
    nothing = pairs.clear(1).with_columns(record=pl.lit(0, pl.UInt32))
    pairs, not_integers = _mend_integers(_name_fields(pl.concat([nothing, pairs], rechunk=True)))
    nowhere = pl.zeros(len(updates), pl.UInt32, eager=True)
    positions = pl.DataFrame({"type": nowhere} | {f.name: at for f, at in _positions(updates, pairs).items()})

    type = _columns(positions.select("type"), pairs)["type"].str.to_lowercase()
    is_manager, is_typed = type.is_in(list(SYSTEMS)).fill_null(False), type.is_not_null()
    updates = updates.with_columns(chain=pl.col("is_first").cum_sum())
    is_service = is_typed & ~is_manager

    def rows(wanted: pl.Series, columns: pl.DataFrame, loose: pl.DataFrame, name: str) -> pl.DataFrame:
        chosen = (wanted & updates["is_sampled"]).arg_true()
        rest = extras.as_json(updates["chain"], loose.drop_nulls("key"), chosen).alias(name)
        return updates[chosen].hstack(_columns(columns[chosen], pairs)).with_columns(rest, type.gather(chosen))

    def in_chains_with(wanted: pl.Series, some: pl.DataFrame) -> pl.DataFrame:
        is_in_chain = updates["chain"].is_in(updates["chain"].filter(wanted).unique().implode())
        return some.filter(is_in_chain.gather(some["record"])) if wanted.any() else some.clear()

    unknown = pairs.filter(pl.col("field").is_null())
    of_services = in_chains_with(is_service, pairs)
    is_column = pl.Series([field.name in _SERVICE_FIELDS for field in FIELDS]).gather(of_services["field"])
    service_columns = positions.select(pl.selectors.by_name(_SERVICE_FIELDS, require_all=False))
    untyped = updates.filter("is_sampled", ~is_typed)
    return merge(
        records.finish_managers(rows(is_manager, positions, in_chains_with(is_manager, unknown), "extra")),
        records.finish_services(
            rows(is_service, service_columns, of_services.filter(~is_column.fill_null(False)), "fields")
        ),
        problems(untyped, "record has no `type` field, so it may be incomplete"),
        _report_not_integers(updates, in_chains_with(is_manager, pairs[not_integers])),
    )


def _report_not_integers(updates: pl.DataFrame, pairs: pl.DataFrame) -> Tables:
    if pairs.is_empty():
        return {}
    rows = updates[pairs["record"]].select("doc", "line").hstack(pairs.select("key", "value"))
    return problems(rows, pl.format("{} is not a whole number: {}", "key", pl.col("value").str.head(40)))
