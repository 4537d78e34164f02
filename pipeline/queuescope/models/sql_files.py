"""A folder of SQL files as models. Parsing them all takes longer than a small build, so the result is cached."""

import dataclasses
import json
import re
from pathlib import Path
from typing import Any

import duckdb

from queuescope import threads
from queuescope.cache import cached_file
from queuescope.digests import digest, source_files
from queuescope.errors import UserError
from queuescope.models import parsing
from queuescope.models.model import Kind, Model
from queuescope.models.parsing import Outline

RULE_PREFIX = "stg_rule_"

_QUERY_FOLDERS = {"examples", "report"}  # These read the finished warehouse and create nothing.
_INTERNAL_PREFIXES = ("stg_", "int_", "changed_")
_DECLARATION = re.compile(r"(materialized|incremental|requires):\s*(\w+(?:\s*,\s*\w+)*)", re.IGNORECASE)
_MACRO = re.compile(r'^\s*create\s+(?:or\s+replace\s+)?(?:macro|function)\s+"?(\w+)"?', re.IGNORECASE | re.MULTILINE)

Statement = tuple[str, Outline]


def read_folder(folder: Path, *, is_ours: bool) -> list[Model]:
    top_folders = {name: name.partition("/")[0] for name in source_files(folder, (".sql",))}
    files = [(folder / name, top) for name, top in top_folders.items() if top not in _QUERY_FOLDERS]
    parsed = parse_all([_text_of(path) for path, _ in files], use_cache=is_ours)
    return [
        model
        for (path, top_folder), statements in zip(files, parsed, strict=True)
        for model in _models_in(path, top_folder, statements, is_ours)
    ]


def parse_all(texts: list[str], *, use_cache: bool) -> list[list[Statement]]:
    def parse() -> str:
        with duckdb.connect(config={**threads.duckdb_options(1)}) as con:
            found = [[(sql, vars(parsing.outline(con, sql))) for sql in parsing.statements(text)] for text in texts]
        return json.dumps(found)

    version = digest(Path(parsing.__file__).read_bytes(), duckdb.__version__, *texts)
    file = cached_file("outlines", version, lambda draft: draft.write_text(parse())) if use_cache else None
    found: list[list[tuple[str, dict[str, Any]]]] = json.loads(file.read_text() if file else parse())
    return [[(sql, Outline(**outline)) for sql, outline in statements] for statements in found]


def _text_of(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{path} cannot be read as UTF-8 text: {error}") from None


def _models_in(path: Path, top_folder: str, statements: list[Statement], is_ours: bool) -> list[Model]:
    if top_folder == "macros":
        return [_model(_macro_name(path, each[0]), "macro", path, each, is_ours) for each in statements]
    if len(statements) != 1:
        raise UserError(f"{path} holds {len(statements)} statements; a model is exactly one select.")
    if top_folder == "audits":
        return [_model(f"audit {path.stem}", "audit", path, statements[0], is_ours)]
    if top_folder == "rules":
        rule = _model(RULE_PREFIX + path.stem, "table", path, statements[0], is_ours)
        return [dataclasses.replace(rule, is_internal=True)]
    return [_model(path.stem, "table", path, statements[0], is_ours)]


def _macro_name(path: Path, sql: str) -> str:
    if not (match := _MACRO.search(sql)):
        raise UserError(f"{path}: a file in macros/ holds only `create macro` statements.")
    return match[1]


def _model(name: str, kind: Kind, path: Path, statement: Statement, is_ours: bool) -> Model:
    sql, outline = statement
    lines = {line: _DECLARATION.fullmatch(line) for line in parsing.header(sql) if line}
    declared = {match[1].lower(): match[2].lower() for match in lines.values() if match}
    if kind == "table" and declared.get("materialized") in ("view", "once"):
        kind = "view"
    key = declared.get("incremental") or _implied_key(outline)
    if key not in (None, "run_id", "part"):
        raise UserError(f"{path}: a model is incremental by run_id or by part, not by {key}.")
    return Model(
        name.lower(),
        kind,
        sql,
        outline,
        path,
        description=" ".join(line for line, match in lines.items() if not match),
        is_internal=is_ours and kind != "macro" and name.startswith(_INTERNAL_PREFIXES),
        is_ours=is_ours,
        incremental=key if kind in ("table", "audit") else None,
        requires=tuple(re.findall(r"\w+", declared.get("requires", ""))),
        is_computed_once=declared.get("materialized") == "once",
    )


def _implied_key(outline: Outline) -> str | None:
    """A model that reads what changed and declares nothing can only mean the key of what it reads."""
    if "changed_part_records" in outline.table_names:
        return "part"
    return "run_id" if outline.table_names & {"changed_runs", "changed_records", "changed_snapshots"} else None
