"""What may be published. Every text column is declared public or masked as some kind, here or in its query."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from queuescope.errors import UserError
from queuescope.quoting import quote_name, quote_text
from queuescope.report.pages import Page, pages
from queuescope.resources import SQL_DIR

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation
    from duckdb.sqltypes import DuckDBPyType

WITHHELD = "Withheld, since it may hold names."

# The columns that any query may select without declaring them, by kind.
_COLUMNS = {
    "public": "system state archive_state quiet_state severity worst_severity format status outcome chart",
    "id": "run_id trace_id",
    "owner": "owner",
    "project": "project",
    "label": "label",
    "host": "host host_label",
    "category": "category",
    "file": "path trace file",
    "member": "member",
    "user": "user",
    "queue": "queue",
    "job": "job_id job_name",
    "version": "version",
    "rule": "rule rules top_rule",
    "prose": "title evidence advice verdict saving",
    "message": "message",
    "port": "port",
}
_KINDS = {column: kind for kind, columns in _COLUMNS.items() for column in columns.split()}
_PSEUDONYMS = {kind: kind for kind in "owner project host category file user queue job".split()}
_PSEUDONYMS |= {"member": "file", "label": "run"}
_MARKS = {"category": ("“", "”"), "file": ("«", "»"), "host": ("‹", "›")}  # Around a name in prose.
_PIECES = "(?s)" + "".join(f"{start}[^{end}]*{end}|" for start, end in _MARKS.values()) + "[^“«‹]+|."
_NO_TEXT = re.compile(r"boolean|u?(tiny|small|big|huge)?int(eger)?|float|double|decimal|date|time.*|interval|null")

_BYTE = r"(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)"
_IPV4 = rf"(^|\D)(?:{_BYTE}\.){{3}}{_BYTE}(\D|$)"
_IPV6 = r"(?i)(^|[^0-9a-z])(?:(?:[0-9a-f]{1,4}:){5,7}[0-9a-f]{1,4}|[0-9a-f:]+::[0-9a-f:]*|::[0-9a-f]+)([^0-9a-z]|$)"
_ABSOLUTE_PATH = r"""(^|[\s'"(=])/[^/'"\s]([^'"]*/)?"""
_RELEASE = r"^(\d{1,2}(?:\.\d{1,3}){1,2}(?: (?:FINAL|DEVELOPMENT|RC\d?)\b)?)(?:[^.\d]|$)"

_RAW_FOLDERS = "select root from (select unnest(raw) as root from builds) anti join stored_files on root = path"
# A log's project is named after its file. Each project has a page, so those that would look alike get a number.
_PROJECTS_WITH_ADDRESSES = """
    select project, bare || ' ' || row_number() over (partition by bare order by first_at, project)
    from (select project, {} as bare, min(started_at) as first_at from run_totals group by project)
    where bare != project
"""
_USERS_TEXT = """
    with theirs as (select run_id, [title, evidence, advice] as texts, rank from findings where rule not in ({}))
    select unnest(texts) as text from theirs
    union select verdict from runs semi join (from theirs where rank = 1) using (run_id)
"""


def declarations(sql: str) -> dict[str, str]:
    """The kinds that a query gives its columns: `-- public: a, b`, `-- masked: c as owner`, `-- links: d to owner`."""
    kinds = {}
    for line, entries in re.findall(r"^-- (public|masked|links): (.*)$", sql, re.M):
        for entry in entries.split(","):
            column, *words = entry.split()
            kinds[column] = "public" if line == "public" else " ".join(words).removeprefix("as ")
    return kinds


def _without_addresses(value: str) -> str:
    # Twice, because one character between two addresses can end the first or start the second, but not both.
    for address in (_IPV4, _IPV4, _IPV6):
        value = f"regexp_replace({value}, '{address}', '\\1[address]\\2', 'g')"
    return value


class Mask:
    """Writes the SQL that shows a column. With no secret, only addresses and absolute paths are hidden."""

    def __init__(self, con: "DuckDBPyConnection", secret: str) -> None:
        self._con, self._secret = con, secret
        self._raw_folders = sorted((root for (root,) in con.execute(_RAW_FOLDERS).fetchall()), key=len)
        self._our_rules = ", ".join(quote_text(file.stem) for file in sorted((SQL_DIR / "rules").rglob("*.sql")))
        found = con.execute(_USERS_TEXT.format(self._our_rules)).fetchall() if secret else []
        renamed = (
            [] if secret else con.execute(_PROJECTS_WITH_ADDRESSES.format(_without_addresses("project"))).fetchall()
        )
        self._renamed_projects = ", ".join(f"{quote_text(project)}: {quote_text(shown)}" for project, shown in renamed)
        self._users_text = ", ".join(quote_text(text) for (text,) in found if text)

    def query(self, sql: str, params: Any = None) -> "DuckDBPyRelation":
        """The rows of any query, as they may be published."""
        rows = self._con.sql(sql, params=params)
        shown = self.columns(dict(zip(rows.columns, rows.types, strict=True)), declarations(sql), "a query")
        return rows.project(", ".join(f"{value} as {quote_name(name)}" for name, value in shown.items()))

    def columns(self, types: Mapping[str, "DuckDBPyType"], declared: Mapping[str, str], where: str) -> dict[str, str]:
        """The SQL for each column. Text that nobody declared is an error."""
        kinds = {**_KINDS, **declared}

        def show(name: str, value: str, type: "DuckDBPyType", depth: int) -> str:
            kind = kinds.get(name)
            if kind == "public" or (kind != "port" and _NO_TEXT.fullmatch(type.id)):
                return value
            if type.id in ("list", "array"):
                item = f"item_{depth}"
                return f"list_transform({value}, lambda {item}: {show(name, item, type.children[0][1], depth + 1)})"  # type: ignore[arg-type]
            if type.id == "struct":
                fields = (
                    f"{quote_text(field)}: {show(field, f'({value})[{quote_text(field)}]', inner, depth)}"  # type: ignore[arg-type]
                    for field, inner in type.children
                )
                return f"case when {value} is not null then {{{', '.join(fields)}}} end"
            if kind is None:
                raise UserError(
                    f"The column {name} of {where} may hold names. Declare it in the query's header, with"
                    f" `-- public: {name}` or `-- masked: {name} as KIND` ({', '.join(list(_COLUMNS)[1:])})."
                )
            return self.value(kind, value)

        return {name: show(name, quote_name(name), type, 0) for name, type in types.items()}

    def value(self, kind: str, value: str) -> str:
        """The SQL that shows a value of this kind."""
        if page := pages().get(kind.removeprefix("to ")) if kind.startswith("to ") else None:
            name = self.key(page, value)
            before, after = map(quote_text, page.pattern.split("{}"))
            return f"{before} || {f'left(sha256({name}), 16)' if page.is_keyed_by_name else name} || {after}"
        if kind not in _COLUMNS:
            raise UserError(f"A query declares a column as {kind!r}, which is no kind of name and no page.")
        return self._anonymous(kind, value) if self._secret else self._discreet(kind, value)

    def key(self, page: Page, value: str) -> str:
        """The SQL that shows a key of this kind of page."""
        return self.value(_KINDS.get(page.key or page.chosen_by or "", "public"), value)

    def _discreet(self, kind: str, value: str) -> str:
        if kind == "member":
            value = f"case when starts_with({value}, '/') then parse_filename({value}) else {value} end"
        elif kind == "file":
            inside = "".join(re.escape(folder.rstrip("/")) + "/|" for folder in self._raw_folders)
            value = f"regexp_replace({value}, {quote_text(f'(?s)^({inside}/.*/)')}, '')"
        elif kind == "message":
            value = f"regexp_replace({value}, {quote_text(_ABSOLUTE_PATH)}, '\\1…/', 'g')"
        elif kind == "prose":
            value = f"regexp_replace({value}, '«/[^»]*/', '«', 'g')"
        elif kind == "project" and self._renamed_projects:
            return f"coalesce(map {{{self._renamed_projects}}}[{value}], {value})"
        elif kind not in ("host", "label", "version"):  # A host with no name in DNS goes by its address.
            return value
        return _without_addresses(value)

    def _anonymous(self, kind: str, value: str) -> str:
        match kind:
            case "id":  # A plain hash of an address or a path, which a guess could confirm.
                return self._keyed_hash("id", value, 12)
            case "version":
                release = f"nullif(regexp_extract({value}, '{_RELEASE}', 1), '')"
                return f"coalesce({release}, {self._pseudonym(kind, value)})"
            case "rule":
                return f"if({value} in ({self._our_rules}), {value}, {self._pseudonym(kind, value)})"
            case "prose":
                return self._anonymous_prose(value)
            case "message":  # May quote any part of the input.
                return f"case when {value} is not null then '{WITHHELD}' end"
            case "port":
                return "null::integer"
        return self._pseudonym(_PSEUDONYMS[kind], value) if kind in _PSEUDONYMS else value

    def _anonymous_prose(self, value: str) -> str:
        names = " ".join(
            f"when '{start}' then '{start}' || {self._pseudonym(kind, 'piece[2:-2]')} || '{end}'"
            for kind, (start, end) in _MARKS.items()
        )
        pieces = f"regexp_extract_all({value}, '{_PIECES}')"
        shown = f"array_to_string(list_transform({pieces}, lambda piece: case piece[1] {names} else piece end), '')"
        return f"if({value} in ({self._users_text}), '{WITHHELD}', {shown})" if self._users_text else shown

    def _pseudonym(self, kind: str, value: str) -> str:
        return f"'{kind}-' || {self._keyed_hash(kind, value, 10)}"

    def _keyed_hash(self, kind: str, value: str, digits: int) -> str:
        return f"left(sha256('{self._secret}' || sha256('{kind}:' || {value})), {digits})"
