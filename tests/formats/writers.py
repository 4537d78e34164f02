"""Records written in each catalog format, and read back through the dispatcher."""

import html
import io
import json
from pathlib import Path

import polars as pl

from queuescope.readers.dispatch import SCHEMAS, read_documents
from queuescope.sources.unpack import Document

ROOT = Path(__file__).parents[2]
PAGES = ROOT / "raw/samples/pages"
LEGACY = ROOT / "tests/data/legacy"
EXPORTS = ROOT / "tests/data/recording/exports"
PERF = ROOT / "tests/data/recording/perf"


def read(*contents):
    """The stored tables for texts, bytes or paths."""
    datas = [c.read_bytes() if isinstance(c, Path) else c.encode() if isinstance(c, str) else c for c in contents]
    batches = list(read_documents(Document(f"file{n}", None, io.BytesIO(data)) for n, data in enumerate(datas)))
    return {
        name: pl.concat([pl.DataFrame(schema=schema), *(batch[name] for batch in batches if name in batch)])
        for name, schema in SCHEMAS.items()
    }


def values(tables, table="records"):
    """Each row's known values, without where it came from, and with JSON text decoded."""
    nested = {"categories", "network_interfaces", "workers_blocked", "extra", "fields"}
    rows = tables[table].sort("path", "line", maintain_order=True).drop("path", "member", "line", "format").to_dicts()
    return [{k: json.loads(v) if k in nested else v for k, v in row.items() if v is not None} for row in rows]


def skipped(tables):
    return tables["problems"].filter(kind="skipped").sort("path", "line").select("line", "message").rows()


def strict(value):
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)


def jx(value):
    """CCTools' JSON: an escaped apostrophe, and one sign-extended escape for each byte above 127."""
    text = strict(value).replace("'", "\\'")
    return "".join(chr(byte) if byte < 128 else f"\\uffffff{byte:02x}" for byte in text.encode())


def raw(value):
    return value if isinstance(value, str) else jx(value)


def _blocks(records, row, before="", after="\n"):
    return "".join(before + "".join(row(*pair) + "\n" for pair in record.items()) + after for record in records)


def _cell(value):
    return raw(value).replace("|", "\\|")


def _old_classad(key, value):
    return f'{key} = "{jx(value)}"' if isinstance(value, list | dict) else f"{key} = {jx(value)}"


def _xml(value):
    if isinstance(value, dict):
        inside = "".join(f"<pair><key>{k}</key><value>{_xml(v)}</value></pair>" for k, v in value.items())
        return f"<object>\n{inside}</object>\n"
    if isinstance(value, list):
        return "<array>\n" + "".join(f"<item>{_xml(item)}</item>" for item in value) + "</array>\n"
    return raw(value)


def _served_row(key, value):
    return f"<tr bgcolor=#aaaaff>\n<td align=left><b>{key}</b>\n<td align=left>{raw(value)}"


def _saved_row(key, value):
    return f'<tr>\n<td align="left"><b>{key}</b>\n</td><td align="left">{html.escape(raw(value))}\n</td></tr>'


def _key(record):
    return f"{record['address']}:{record['port']}:host"


def _history(records, update):
    """Each record is created bare, and a second later is given its fields."""
    lines = []
    for record in records:
        bare = {key: record[key] for key in ("type", "address", "port", "starttime")}
        lines += [f"T {record['lastheardfrom'] - 1}", f"C {_key(record)} {jx(bare)}", "t 1", *update(record)]
    return "\n".join(lines) + "\n"


WRITERS = {
    "table": lambda records: _blocks(records, lambda k, v: f"| {k} | {_cell(v)} |"),
    "tabs": lambda records: _blocks(records, lambda k, v: f"{k}\t{_cell(v)}"),
    "text": lambda records: _blocks(records, lambda k, v: f"{k} {raw(v)}"),
    "old classads": lambda records: _blocks(records, _old_classad),
    "new classads": lambda records: _blocks(records, lambda k, v: f"{k}={jx(v)};", "[\n", "]\n"),
    "html": lambda records: _blocks(records, _served_row, "<table>\n<tr bgcolor=#aaaaff>\n", "</table>\n"),
    "saved html": lambda records: _blocks(records, _saved_row, "<table><tbody>", "</tbody></table>\n"),
    "xml": lambda records: f"<catalog>\n{''.join(map(_xml, records))}</catalog>\n",
    "old xml": lambda records: (
        "<catalog>\n"
        + _blocks(records, lambda k, v: f"<{k}>{raw(v)}</{k}>", "<item>\n", "</item>\n\n")
        + "</catalog>\n"
    ),
    "json": lambda records: "[\n" + ",\n".join(map(jx, records)) + "\n]\n",
    "json lines": lambda records: "".join(strict(record) + "\n" for record in records),
    "indented json": lambda records: json.dumps(records, indent=2),
    "deltadb json": lambda records: "".join(f"[ {r['lastheardfrom']},\n[\n{jx(r)}\n]\n]\n" for r in records),
    "checkpoint": lambda records: "{\n" + ",\n".join(f'"{_key(r)}":\n{jx(r)}' for r in records) + "\n}\n",
    "text checkpoint": lambda records: _blocks([{"key": _key(r)} | r for r in records], lambda k, v: f"{k} {raw(v)}"),
    "history": lambda records: _history(records, lambda r: [f"M {_key(r)} {jx(r)}"]),
    "old history": lambda records: _history(records, lambda r: [f"U {_key(r)} {k} {jx(v)}" for k, v in r.items()]),
}
