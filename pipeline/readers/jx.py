"""CCTools' dialect of JSON, split into key-value pairs a whole column at a time.

A JSON library would refuse the dialect, keep the last of two equal keys and fail a batch for one bad record.
"""

import json
import re

import polars as pl

MAX_NESTING = 16

_BLANK = " \t\n"
_STRING = r'"(?:[^"\\\n]|\\.)*"'
_BYTE_ESCAPES = r"(?:\\u(?:ffffff|00)[89a-f][0-9a-f])+"


def _object_pattern(depth: int) -> str:
    inner = f"|{_object_pattern(depth - 1)}" if depth > 1 else ""
    return rf'\{{(?:[^{{}}"]|{_STRING}{inner})*\}}'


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


def _tokens(texts: pl.Series) -> pl.DataFrame:
    """Each string, and what stands between it and the next; for most keys that is an integer."""
    parts = texts.str.split('"')
    count = parts.list.len()
    # An odd quote would shift every later record, so that record gives no tokens.
    count = count // 2 * (count % 2)
    flat = parts.to_frame("part").select(pl.col("part").list.slice(1, pl.lit(count * 2)).explode())["part"].rechunk()
    after = flat.gather_every(2, 1)
    value = after.str.strip_chars(":, \n")
    return pl.DataFrame(
        {
            "record": pl.select(pl.int_range(len(texts), dtype=pl.UInt32).repeat_by(count).explode()).to_series(),
            "key": flat.gather_every(2),
            "after": after,
            "value": value,
            "number": value.cast(pl.Int64, strict=False),
        }
    )


def _structure(tokens: pl.DataFrame) -> pl.DataFrame:
    """The few tokens that are not followed by an integer, with the nesting depth before and after each."""
    after = pl.col("after")
    opens, closes = (sum(after.str.count_matches(c, literal=True).cast(pl.Int32) for c in two) for two in ("[{", "]}"))
    step, first = pl.col("step"), pl.col("record").ne_missing(pl.col("record").shift())
    before = step.cum_sum() - step
    return (
        tokens.with_row_index("token")
        .filter(pl.col("number").is_null())
        .with_columns(opens=opens, closes=closes)
        .with_columns(step=pl.col("opens") - pl.col("closes"))
        .with_columns(outer=before - pl.when(first).then(before).forward_fill() + 1)
        .with_columns(inner=pl.col("outer") + step)
    )


def _nested_texts(texts: pl.Series, tokens: pl.DataFrame, spans: pl.DataFrame) -> pl.Series:
    """Cut each list or object, from `token` to `end`, out of its record's text."""
    after_size = tokens["after"].str.len_bytes().cast(pl.Int64)
    ends = (tokens["key"].str.len_bytes() + after_size + 2).cum_sum()
    start = ends.gather(spans["token"]) - after_size.gather(spans["token"])
    record_end = ends.gather(tokens["record"].search_sorted(spans["record"], side="right") - 1)
    cut = pl.DataFrame(
        {
            "text": texts.gather(spans["record"]).cast(pl.Binary),
            "offset": start - record_end,
            "size": ends.gather(spans["end"]) - start,
            "is_last": spans["is_last"],
        }
    ).select(pl.col("text").bin.slice(pl.col("offset"), pl.col("size")).cast(pl.String), "is_last")
    text = pl.col("text").str.strip_chars(":," + _BLANK)
    return cut.select(pl.when("is_last").then(text.str.strip_suffix("}").str.strip_chars()).otherwise(text)).to_series()


def split_pairs(texts: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
    """The top-level pairs of one object per text, in the shape of `pairs.from_text`, and which texts are whole.

    Anything before an object's first quote is passed over.
    """
    texts = repair(texts)
    tokens = _tokens(texts)
    marks = _structure(tokens)
    record, token, after, outer, inner = map(pl.col, ("record", "token", "after", "outer", "inner"))

    last_tokens = tokens["record"].search_sorted(marks["record"], side="right") - 1
    is_last = token == last_tokens
    bad = marks.filter(((inner <= 0) != is_last) | (inner < 0) | (inner > MAX_NESTING))["record"]
    whole = texts.str.contains(r'^[^"]*\{\s*\}\s*$').scatter(marks.filter(is_last)["record"], True).scatter(bad, False)

    keys = (
        marks.with_columns(
            end=pl.when(inner <= 1).then(token).backward_fill(),
            is_last=pl.when(inner <= 1).then(inner == 0).backward_fill(),
            quoted=pl.col("value").str.strip_chars() == "",
        )
        .filter(outer == 1, after.str.strip_chars_start().str.starts_with(":"), pl.lit(whole).gather(record))
        .with_columns(nested=pl.col("opens") > 0)
    )
    strings, nested = keys.filter("quoted"), keys.filter("nested")
    scalars = keys.filter(~pl.col("quoted"), ~pl.col("nested"))
    values = pl.concat(
        [
            _unescape_repaired(tokens["key"].gather(strings["token"] + 1)),
            scalars["value"].str.strip_chars("}" + _BLANK).replace("null", None),
            _nested_texts(texts, tokens, nested),
        ]
    )
    replaced = pl.concat([strings["token"], scalars["token"], nested["token"]])

    # A token is at the depth that the last mark before it left; a record's last mark leaves the next record at 1.
    steps = marks.select(pl.when(is_last).then(1).otherwise(inner) - outer).to_series()
    depth = pl.zeros(len(tokens) + 1, pl.Int32, eager=True).scatter(marks["token"] + 1, steps).cum_sum().head(-1)
    keep = (depth == 0).scatter(marks["token"], False).scatter(replaced, True)
    if not whole.all():
        keep &= whole.gather(tokens["record"])
    place = pl.int_range(len(tokens), dtype=pl.UInt32, eager=True)
    place.scatter(replaced, pl.int_range(len(tokens), len(tokens) + len(values), dtype=pl.UInt32, eager=True))
    pairs = tokens.select(
        "record",
        "key",
        number=tokens["number"].scatter(replaced, values.cast(pl.Int64, strict=False)),
        quoted=pl.repeat(False, len(tokens), eager=True).scatter(strings["token"], True),
        place=place,
    ).filter(keep)
    return pairs.select(pl.exclude("place"), value=pl.concat([tokens["value"], values]).gather(pairs["place"])), whole
