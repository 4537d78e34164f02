"""CCTools' dialect of JSON, split into key-value pairs a whole column at a time.

A JSON library would refuse the dialect, keep the last of two equal keys and fail a batch for one bad record.
"""

import json
import re

import polars as pl

MAX_NESTING = 16

_SLICE_BYTES = 8 << 20
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_BYTE_ESCAPES = r"(?:\\u(?:ffffff|00)[89a-f][0-9a-f])+"


def _object_pattern(depth: int) -> str:
    inner = f"|{_object_pattern(depth - 1)}" if depth > 1 else ""
    return rf'\{{(?:[^{{}}"]|{_STRING}{inner})*\}}'


def _nested_pattern(depth: int) -> str:
    inner = f"|{_nested_pattern(depth - 1)}" if depth > 1 else ""
    return rf'[\[{{](?:[^\[\]{{}}"]|"[^"]*"{inner})*[\]}}]'


_COMPOUND_START = r':[ \t\n]*["\[{]'
_COMPOUND_VALUE = rf':[ \t\n]*(?:"[^"]*"|{_nested_pattern(MAX_NESTING - 1)})'


def find_objects(texts: pl.DataFrame) -> pl.DataFrame:
    """Split rows of doc, line, text into doc, line, lead (the text before an object) and text (NULL if none)."""
    pattern = _object_pattern(MAX_NESTING)
    text, lead = pl.col("text"), pl.col("lead")
    newlines = text.str.count_matches("\n", literal=True)
    return (
        texts.with_row_index("block")
        .with_columns(text.str.split(pattern, literal=False, inclusive=True))
        .explode("text")
        .with_columns(
            line=pl.col("line") + newlines.cum_sum().over("block") - newlines,
            lead=text,
            text=text.str.extract_all(pattern).list.first(),
        )
        .with_columns(lead=lead.str.strip_suffix(text.fill_null("")))
        .select("doc", pl.col("line") + lead.str.count_matches("\n", literal=True) * text.is_not_null(), lead, text)
    )


def _decode_byte_escapes(escapes: str) -> str:
    data = bytes.fromhex("".join(re.findall(r"(?:ffffff|00)(..)", escapes)))
    decoded = data.decode(errors="replace")
    # Where the bytes are not UTF-8, these were the ordinary escapes of Latin-1 letters.
    return data.decode("latin-1") if "\ufffd" in decoded else decoded


def repair(texts: pl.Series) -> pl.Series:
    """Make escapes standard JSON, and such that every remaining quote opens or closes a string."""
    if not texts.str.contains("\\", literal=True).any():
        return texts
    texts = texts.str.replace_many(["\\\\", '\\"', "\\'"], ["\\u005c", "\\u0022", "'"])
    escapes = sorted(texts.str.extract_all(_BYTE_ESCAPES).explode().drop_nulls().unique(), key=len, reverse=True)
    if not escapes:
        return texts
    return texts.str.replace_many(escapes, [_decode_byte_escapes(each) for each in escapes], leftmost=True)


def to_json(nested: pl.Series) -> pl.Series:
    """Lists and objects as text that any JSON parser takes."""
    if not any(nested.str.contains(sign, literal=True).any() for sign in ("\\", "nan", "inf")):
        return nested
    return repair(nested).str.replace_all(r'":\s*-?(?:nan|inf)\b', '":null')


def _unescape(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"', strict=False)).encode(errors="replace").decode()
    except ValueError:
        # Catalogs before 5.4 escape nothing, so the backslash is the user's.
        return text


def _unescape_repaired(strings: pl.Series) -> pl.Series:
    escaped = strings.filter(strings.str.contains("\\", literal=True)).unique()
    return strings.replace(escaped, [_unescape(text) for text in escaped]) if len(escaped) else strings


def unescape(strings: pl.Series) -> pl.Series:
    """What the insides of JSON strings stand for."""
    return _unescape_repaired(repair(strings))


def _stretches(texts: pl.Series) -> pl.DataFrame:
    """Cut each text after every string, list or object value: record, flat (the pairs before it) and value."""
    text, value = pl.col("text"), pl.col("value")
    flat = text.cast(pl.Binary).bin.head(text.str.len_bytes() - value.str.len_bytes().fill_null(0))
    return (
        texts.to_frame("text")
        .select(text.str.split(_COMPOUND_VALUE, literal=False, inclusive=True))
        .with_row_index("record")
        .explode("text")
        .with_columns(value=text.str.slice(text.str.find(_COMPOUND_START) + 1))
        .select("record", value.str.strip_chars_start(), flat=flat.cast(pl.String))
    )


def _is_sound(stretches: pl.DataFrame, quotes: pl.Series) -> pl.Series:
    """Whether each stretch joins its neighbours as the stretches of a whole object do."""
    record, flat, value = pl.col("record"), pl.col("flat"), pl.col("value")
    is_first, is_last = record.ne_missing(record.shift()), record.ne_missing(record.shift(-1))
    opens_well = is_first | flat.str.contains(r"^\s*(?:,|\}$)")
    is_closed = (value.str.head(1) + value.str.tail(1)).is_in(["[]", "{}", '""'])
    ends_well = pl.when(is_last).then(value.is_null() & flat.str.ends_with("}")).otherwise(is_closed & (quotes > 0))
    return stretches.select(opens_well & ends_well & (quotes % 2 == 0)).to_series().fill_null(False)


def _split_slice(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    repaired = repair(texts)
    stretches = _stretches(repaired)
    parts = stretches["flat"].str.split('"')
    quotes = parts.list.len() - 1
    is_sound = _is_sound(stretches, quotes)
    counts = quotes // 2 * is_sound
    # Between the quotes, keys now alternate with what follows them, which is mostly an integer: `:123,`.
    tokens = pl.select(pl.lit(parts).list.slice(1, pl.lit(counts * 2)).explode()).to_series()
    keys, afters = tokens.gather_every(2), tokens.gather_every(2, 1)
    numbers = afters.str.slice(1).str.head(-1).cast(pl.Int64, strict=False)
    records = stretches["record"].repeat_by(counts).explode()

    has_value = is_sound & stretches["value"].is_not_null()
    compounds, compounds_at = stretches["value"].filter(has_value), counts.cum_sum().filter(has_value) - 1
    is_string = compounds.str.starts_with('"')
    strings = _unescape_repaired(compounds.filter(is_string).str.slice(1).str.head(-1))
    scalars_at = numbers.is_null().scatter(compounds_at, False).arg_true()
    scalars = afters[scalars_at]
    is_scalar = scalars.str.contains(r"^\s*:\s*[-+.0-9A-Za-z]+\s*[,}]\s*$")
    scalars = scalars.str.strip_chars(":,} \t\n")

    at = pl.concat([compounds_at.filter(is_string), compounds_at.filter(~is_string), scalars_at])
    values = pl.concat([strings, compounds.filter(~is_string), scalars.set(scalars == "null", None)], rechunk=True)
    places = pl.Series(dtype=pl.UInt32).clear(len(keys)).scatter(at, pl.arange(len(at), eager=True))
    pairs = pl.DataFrame(
        {
            "record": records,
            "key": keys if repaired is texts else _unescape_repaired(keys),
            "number": numbers.scatter(at, values.cast(pl.Int64, strict=False)),
            "quoted": (places < len(strings)).fill_null(False),
            "value": values[places] if len(values) else values.clear(len(keys)),
        }
    )
    broken = pl.concat([stretches["record"].filter(~is_sound), records[scalars_at.filter(~is_scalar)]])
    is_whole = pl.repeat(True, len(texts), eager=True).scatter(broken, False)
    return pairs.filter(is_whole.gather(records)) if len(broken) else pairs, is_whole


def split_pairs(texts: pl.Series, records: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The top-level pairs of one object per text, in the shape of `pairs.from_text`, and which texts are whole.

    Anything before an object's first quote is passed over. A plain integer has a `number` and no `value`.
    """
    # Tokens take several times the memory of their text.
    sizes = (texts.str.len_bytes().cast(pl.Int64).cum_sum() // _SLICE_BYTES).rle().struct["len"].to_list() or [0]
    found, whole, start = [], [], 0
    for size in sizes:
        pairs, is_whole = _split_slice(texts.slice(start, size))
        found.append(pairs.with_columns(record=records.slice(start, size)[pairs["record"]]))
        whole.append(is_whole)
        start += size
    return pl.concat(found), pl.concat(whole)
