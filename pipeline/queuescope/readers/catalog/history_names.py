r"""Names that break a history's lines: a catalog writes a sender's `uuid`, `name` and field names with no escapes.

A sender whose uuid is "x\ny" gets two lines for each event, and they look like damage:

    M 10.0.0.1:9123:host:x
    y {"tasks_done":7}

But the record's JSON has the same words, properly escaped. That proves which text is the sender's, so it is respelled.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from urllib.parse import quote

from queuescope.readers.catalog.escapes import unescaped
from queuescope.readers.catalog.spans import SOFT_BREAK

Pieces = list[tuple[int, str]]  # Each with the number of its document.

_INSIDE = r'(?:[^"\\\r\n]|\\.)*+'
_ODD = rf'[^"\\ {{}}\r\n]*+(?:[ {{}}]|\\.){_INSIDE}'
_ODD_PART_OF_KEY = re.compile(rf'"(?:uuid|name)": ?"{_ODD}"')
_PART_OF_KEY = re.compile(rf'"(address|port|name|uuid)": ?(?:"({_INSIDE})"|(-?\d+))')
_ODD_FIELD = re.compile(rf'[{{,] ?"({_ODD})":')
_WITH_OBJECT = re.compile(r"[CM] (\S+) \{")
_LINE_BREAK = re.compile(r"\r\n?")


def may_forge_lines(pieces: Pieces) -> bool:
    """A line break in a name can leave lines that are all well formed."""
    return any("\\" in text and ("\\n" in text or "\\r" in text) for _, text in pieces)


def respelled(pieces: Pieces) -> Pieces:
    """The logs with each such name as a single word, and every later line at its old number."""
    pieces = _replaced(pieces, "[CMURD] ", dict(_keys(_lines_with(_ODD_PART_OF_KEY, pieces))), r"[ \r\n]")
    return _replaced(pieces, "R ", dict(_removals(_lines_with(_ODD_FIELD, pieces))), r"[\r\n]")


def _keys(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for line in lines:
        parts = {name: _as_logged(text or number) for name, text, number in reversed(_PART_OF_KEY.findall(line))}
        if "address" in parts:
            sender = f"{parts['address']}:{parts.get('port', 0)}:"
            rest = ":".join(parts[name] for name in ("name", "uuid") if name in parts)
            yield sender + rest, sender + quote(rest)
            yield sender + rest.replace("\n", " "), sender + quote(rest)  # As it comes from a checkpoint.


def _removals(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    for event in filter(None, map(_WITH_OBJECT.match, lines)):
        for name in _ODD_FIELD.findall(event.string):
            word = re.sub("[ {}]", lambda odd: f"\\u{ord(odd[0]):04x}", name)
            yield f"{event[1]} {_as_logged(name)}", f"{event[1]} {word}"


def _as_logged(inside_of_string: str) -> str:
    return _LINE_BREAK.sub("\n", unescaped(inside_of_string))


def _lines_with(pattern: re.Pattern[str], pieces: Pieces) -> Iterator[str]:
    for text in filter(pattern.search, (text for _, text in pieces)):
        yield from filter(pattern.search, text.replace(SOFT_BREAK, "\n").split("\n"))


def _replaced(pieces: Pieces, letter: str, spellings: Mapping[str, str], end: str) -> Pieces:
    if not spellings:
        return pieces
    longest_first = "|".join(map(re.escape, sorted(spellings, key=len, reverse=True)))
    event = re.compile(rf"(?<![^\r\n])({letter})({longest_first})(?={end}|\Z)")

    def respell(old: re.Match[str]) -> str:
        return "\n" * old[2].count("\n") + old[1] + spellings[old[2]]

    return [(doc, event.sub(respell, text)) for doc, text in pieces]
