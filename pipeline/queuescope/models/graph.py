"""The SQL files as a graph: models, macros and audits, each with the names that it reads."""

import graphlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from queuescope.errors import UserError
from queuescope.models import sql_text
from queuescope.quoting import quote_name, quote_text
from queuescope.resources import SQL_DIR

Kind = Literal["table", "view", "macro", "audit"]

_QUERY_FOLDERS = {"examples", "report"}  # These read the finished warehouse and create nothing.
_RULE_PREFIX = "stg_rule_"
_VIEW_MARK = "materialized: view"
_MACRO = re.compile(r'^\s*create\s+(?:or\s+replace\s+)?(?:macro|function)\s+"?(\w+)"?', re.IGNORECASE | re.MULTILINE)


@dataclass(frozen=True)
class Model:
    name: str
    kind: Kind
    path: Path
    sql: str
    description: str
    outline: sql_text.Outline

    @property
    def is_public(self) -> bool:
        return self.kind != "audit" and not self.name.startswith(("stg_", "int_", "changed_"))


@dataclass(frozen=True)
class Graph:
    models: dict[str, Model]  # Each after everything that it reads.
    reads: dict[str, set[str]]  # Models, macros and given tables that a model names.

    def upstream_of(self, names: Iterable[str]) -> "Graph":
        """Just these models, and what they need."""
        needed = set(names)
        for name in reversed(self.models):
            if name in needed:
                needed |= self.reads[name]
        return Graph({name: model for name, model in self.models.items() if name in needed}, self.reads)


def load_graph(user_folder: Path | None = None, given: Iterable[str] = ()) -> Graph:
    """Read our SQL and the user's. `given` are the tables and macros that exist before any model runs."""
    if user_folder and not user_folder.is_dir():
        raise UserError(f"The models folder {user_folder} does not exist.")
    taken = {*given, "builds", "build_parts", "build_state"}
    folders = dict.fromkeys(folder.resolve() for folder in (SQL_DIR, user_folder) if folder)
    found = [model for folder in folders for model in _read_folder(folder)]
    models: dict[str, Model] = {}
    for model in [*_rule_results(found), *found]:
        if model.name in models or model.name in taken:
            holder = models[model.name].path if model.name in models else "a built-in table"
            raise UserError(f"{model.path}: the name {model.name} is already used by {holder}. Rename it.")
        models[model.name] = model

    macros = {name for name, model in models.items() if model.kind == "macro"}
    tables, callables = (models.keys() - macros).union(given), macros.union(given)
    reads = {
        name: (model.outline.tables & tables | model.outline.calls & callables) - {name}
        for name, model in models.items()
    }
    try:
        order = list(graphlib.TopologicalSorter({name: sorted(reads[name]) for name in models}).static_order())
    except graphlib.CycleError as error:
        raise UserError(f"These models read each other in a circle: {' -> '.join(error.args[1])}") from None
    return Graph({name: models[name] for name in order if name in models}, reads)


def _read_folder(folder: Path) -> Iterator[Model]:
    for path in sorted(folder.rglob("*.[sS][qQ][lL]")):
        steps = path.relative_to(folder).parts
        if steps[0] in _QUERY_FOLDERS or any(step.startswith(".") for step in steps) or path.is_dir():
            continue
        try:
            statements = list(sql_text.statements(path.read_text(encoding="utf-8-sig")))
        except (OSError, UnicodeDecodeError) as error:
            raise UserError(f"{path} cannot be read as UTF-8 text: {error}") from None
        if steps[0] == "macros":
            yield from (_macro(path, sql) for sql in statements)
        elif len(statements) != 1:
            raise UserError(f"{path} holds {len(statements)} statements; a model is exactly one select.")
        elif steps[0] == "audits":
            yield _model(f"audit {path.stem}", "audit", path, statements[0])
        else:
            is_view = _VIEW_MARK in sql_text.header(statements[0])
            name = _RULE_PREFIX + path.stem if steps[0] == "rules" else path.stem
            yield _model(name, "view" if is_view else "table", path, statements[0])


def _rule_results(models: list[Model]) -> Iterator[Model]:
    """The view over all rules, so that adding a file to rules/ is all it takes to add one."""
    rules = [model for model in models if model.name == _RULE_PREFIX + model.path.stem.lower()]
    selects = [f"select {quote_text(rule.path.stem)} as rule, * from {quote_name(rule.name)}" for rule in rules]
    if selects:
        yield _model("stg_rule_results", "view", rules[-1].path.parent, " union all by name ".join(selects))


def _macro(path: Path, sql: str) -> Model:
    match = _MACRO.search(sql)
    if not match:
        raise UserError(f"{path}: a file in macros/ holds only `create macro` statements.")
    return _model(match[1], "macro", path, sql)


def _model(name: str, kind: Kind, path: Path, sql: str) -> Model:
    description = " ".join(line for line in sql_text.header(sql) if line and line != _VIEW_MARK)
    return Model(name.lower(), kind, path, sql, description, sql_text.outline(sql))
