r"""Where CCTools' JSON departs from the standard: `\'`, one `\uffffffc3` for each byte above 127, and a bare `nan`."""

import json
import re
from collections.abc import Callable

import polars as pl

_ESCAPE = re.compile(r"""\\[\\"']|(?:\\u(?:ffffff|00)[89a-f][0-9a-f])+""")
_NOT_A_NUMBER = re.compile(r'":\s*-?(?:nan|inf)\b')
_RESPELLED = {"\\\\": "\\u005c", '\\"': "\\u0022", "\\'": "'"}


def _standard_escape(escape: re.Match[str]) -> str:
    if escape[0] in _RESPELLED:
        return _RESPELLED[escape[0]]
    data = bytes.fromhex("".join(re.findall(r"(?:ffffff|00)(..)", escape[0])))
    decoded = data.decode(errors="replace")
    # Where the bytes are not UTF-8, these were the ordinary escapes of Latin-1 letters.
    return data.decode("latin-1") if "\ufffd" in decoded else decoded


def _standard(text: str) -> str:
    return _ESCAPE.sub(_standard_escape, text)


def unescaped(text: str) -> str:
    """What the inside of a JSON string stands for."""
    if "\\" not in text:
        return text
    try:
        return str(json.loads(f'"{_standard(text)}"', strict=False)).encode(errors="replace").decode()
    except ValueError:
        # Catalogs before 5.4 escape nothing, so the backslash is the user's.
        return text


def _changed(texts: pl.Series, sign: str, change: Callable[[str], str]) -> pl.Series:
    """`change` is called once for each distinct text in which the pattern `sign` is found."""
    found = texts.filter(texts.str.contains(sign)).unique()
    return texts.replace(found, list(map(change, found))) if len(found) else texts


def unescape(strings: pl.Series) -> pl.Series:
    return _changed(strings, r"\\", unescaped)


def to_json(nested: pl.Series) -> pl.Series:
    """Lists and objects as text that any JSON parser takes."""
    return _changed(nested, r"\\|nan|inf", lambda text: _NOT_A_NUMBER.sub('":null', _standard(text)))
