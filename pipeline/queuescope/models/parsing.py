"""What a SQL file says about itself, by DuckDB's own parser: the names it reads, and the comments that describe it.

DuckDB counts places in bytes, so the text is handled as bytes here.
"""

import bisect
import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import Any

import duckdb

from queuescope.quoting import quote_text

_LAST_NAME = re.compile(rb'(?:"((?:[^"]|"")+)"|([^\W\d]\w*))[ \t]*,?[ \t]*$')


@dataclass
class Outline:
    """Names are in lower case."""

    tables: list[tuple[str, int]] = field(default_factory=list)  # Each with its place, or -1 if that is not known.
    calls: list[str] = field(default_factory=list)
    column_comments: dict[str, str] = field(default_factory=dict)

    @property
    def table_names(self) -> set[str]:
        return {name for name, _ in self.tables}


def header(sql: str) -> list[str]:
    """The comment lines above the first statement."""
    lines = []
    for line in sql.strip().splitlines():
        if not line.startswith("--"):
            break
        lines.append(line.removeprefix("--").strip())
    return lines


def statements(sql: str) -> Iterator[str]:
    """Each statement with the comments above it, and without its semicolon."""
    text, start, has_code = sql.encode(), 0, False
    for place, kind in duckdb.tokenize(sql):
        if text.startswith(b";", place):
            if has_code:
                yield text[start:place].decode()
            start, has_code = place + 1, False
        elif kind != duckdb.token_type.comment:
            has_code = True
    if has_code:
        yield text[start:].decode()


def outline(con: duckdb.DuckDBPyConnection, sql: str) -> Outline:
    """Of a select or a `create macro`."""
    tokens = _tokens(sql)
    query = f"select json_serialize_sql({quote_text(_as_select(sql, tokens))}, skip_empty := true, skip_null := true)"
    [(tree,)] = con.execute(query).fetchall()
    found, is_selected = Outline(), {-1: False}
    if (parsed := json.loads(tree))["error"]:
        # DuckDB gives no tree for a pivot that finds its own columns. Any name in it may then be a table or a macro.
        names = [text.strip().strip(b'"').decode().lower() for _, kind, text in tokens if kind in _NAME_TOKENS]
        found.tables, found.calls, is_selected = [(name, -1) for name in names], names, {-1: True}
    else:
        _walk(parsed["statements"], found, is_selected, local_tables=frozenset(), in_select_list=False)
    found.calls = sorted(set(found.calls))
    found.column_comments = _column_comments(sql.encode(), tokens, is_selected)
    return found


def with_schema(sql: str, outline: Outline, schema: str, tables: Collection[str]) -> str:
    """The statement with `schema` put before each of these tables."""
    text = sql.encode()
    for place in sorted({place for name, place in outline.tables if name in tables and place >= 0}, reverse=True):
        text = text[:place] + f"{schema}.".encode() + text[place:]
    return text.decode()


Token = tuple[int, duckdb.token_type, bytes]  # Place, kind, and the text up to the next token.
_NAME_TOKENS = (duckdb.token_type.identifier, duckdb.token_type.keyword)


def _tokens(sql: str) -> list[Token]:
    text, starts = sql.encode(), duckdb.tokenize(sql)
    ends = [place for place, _ in starts[1:]] + [len(text)]
    return [(place, kind, text[place:end]) for (place, kind), end in zip(starts, ends, strict=False)]


def _as_select(sql: str, tokens: list[Token]) -> str:
    """The parser describes only selects, so a macro's heading is blanked out, which leaves every place as it was."""
    code = [(place, text.strip().lower()) for place, kind, text in tokens if kind != duckdb.token_type.comment]
    words = [word for _, word in code]
    if words[0] != b"create" or b"as" not in words[:-2]:
        return sql
    body = words.index(b"as") + 1
    is_table = words[body] == b"table"
    start = code[body + is_table][0]
    return ("" if is_table else "select").ljust(start) + sql.encode()[start:].decode()


def _walk(
    node: Any, found: Outline, is_selected: dict[int, bool], local_tables: frozenset[str], in_select_list: bool
) -> None:
    if isinstance(node, list):
        for item in node:
            _walk(item, found, is_selected, local_tables, in_select_list)
    if not isinstance(node, dict):
        return
    # A common table expression hides a table from those after it and from the body, and from itself if recursive.
    local_tables |= {node.get("cte_name", "").lower()}
    for cte in node.get("cte_map", {}).get("map", ()):
        _walk(cte["value"], found, is_selected, local_tables, in_select_list)
        local_tables |= {cte["key"].lower()}
    place = node.get("query_location", -1)
    is_selected.setdefault(place, in_select_list)
    if node.get("type") == "BASE_TABLE":
        name, is_qualified = node["table_name"].lower(), "schema_name" in node
        if is_qualified or name not in local_tables:
            found.tables.append((name, -1 if is_qualified else place))
    if "function_name" in node:
        found.calls.append(node["function_name"].lower())
    for key, child in node.items():
        if key != "cte_map" and isinstance(child, dict | list):
            _walk(child, found, is_selected, local_tables, in_select_list or key == "select_list")


def _column_comments(sql: bytes, tokens: list[Token], is_selected: dict[int, bool]) -> dict[str, str]:
    """A comment describes the name that it follows on its line, if that name ends an item of a select list."""
    places, comments = sorted(is_selected), {}
    for place, _, text in tokens:
        if not text.startswith(b"--") or not is_selected[places[bisect.bisect(places, place) - 1]]:
            continue
        if last := _LAST_NAME.search(sql, sql.rfind(b"\n", 0, place) + 1, place):
            name = last[2] or last[1].replace(b'""', b'"')
            comments[name.decode().lower()] = text[2:].partition(b"\n")[0].decode().strip()
    return comments
