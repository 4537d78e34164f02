"""What a SQL file says about itself: the names it reads, and the comments that describe it.

DuckDB cannot tell us: its parser drops comments, and binding needs the tables that are yet to be ordered.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_TOKEN = re.compile(
    r"""--[^\n]* | /\*.*?\*/ | '(?:[^']|'')*' | \$\$.*?\$\$ | "(?:[^"]|"")*" | \w+ | \S | \n""",
    re.DOTALL | re.VERBOSE,
)
_CLAUSES = {"select", "from", "where", "group", "having", "qualify", "window", "order", "limit", "with", "values"}
_BEFORE_A_TABLE = {"from", "join", "pivot", "unpivot", "summarize"}


@dataclass
class Outline:
    """The result of one pass over a statement's tokens. Names are in lower case."""

    tables: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)
    column_comments: dict[str, str] = field(default_factory=dict)


@dataclass
class _Level:
    """One depth of brackets."""

    clause: str = ""
    defines: str = ""  # The common table expression whose body this is.
    local_tables: set[str] = field(default_factory=set)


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
    start, has_code = 0, False
    for token in _TOKEN.finditer(sql):
        if token[0] == ";":
            if has_code:
                yield sql[start : token.start()]
            start, has_code = token.end(), False
        elif not token[0].startswith(("--", "/*", "\n")):
            has_code = True
    if has_code:
        yield sql[start:]


def outline(sql: str) -> Outline:
    found = Outline()
    levels = [_Level()]
    seen = ["", ""]  # The tokens so far, comments aside.
    ends_line = ""  # The last name on this line, if at most a comma follows it.
    pending_cte = ""
    for token in _TOKEN.findall(sql):
        level = levels[-1]
        if token.startswith(("--", "/*", "\n")):
            if token.startswith("--") and ends_line and level.clause == "select":
                found.column_comments[ends_line] = token.removeprefix("--").strip()
            ends_line = ""
            continue
        word = token.lower()
        is_name = word[0] in '"_' or word[0].isalpha()
        name = word[1:-1].replace('""', '"') if word[0] == '"' else word
        ends_line = name if is_name else ends_line if word == "," else ""
        if word in "([{":
            found.calls.add(seen[-1])
            is_body = level.clause == "with" and seen[-1] in {"as", "materialized"}
            levels.append(_Level(defines=pending_cte if is_body else ""))
        elif word in ")]}" and len(levels) > 1:
            levels.pop()
            levels[-1].local_tables.add(level.defines)
        elif word in _CLAUSES:
            if seen[-1] != "distinct":  # `is distinct from` opens no clause.
                level.clause = word
        elif is_name and level.clause == "with" and seen[-1] in {"with", "recursive", ","}:
            pending_cte = name
        elif is_name and _expects_table(seen, level) and not any(name in outer.local_tables for outer in levels):
            found.tables.add(name)
        seen.append(word)
    return found


def _expects_table(seen: list[str], level: _Level) -> bool:
    if seen[-2:] == ["main", "."]:
        return level.clause == "from"
    if seen[-1] == ",":
        return level.clause == "from"
    return seen[-1] in _BEFORE_A_TABLE and seen[-2] != "distinct"
