"""All models as a graph, each with the names that it reads."""

import functools
import graphlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import duckdb

from queuescope import replay
from queuescope.config import Settings
from queuescope.digests import digest, digest_sources
from queuescope.errors import UserError
from queuescope.models.given import given_models
from queuescope.models.model import Model
from queuescope.models.parsing import Outline
from queuescope.models.sql_files import RULE_PREFIX, parse_all, read_folder
from queuescope.models.stored import StoredTable, stored_models
from queuescope.quoting import quote_name, quote_text
from queuescope.resources import SQL_DIR


@dataclass(frozen=True)
class Graph:
    models: dict[str, Model]  # Each after everything that it reads.
    reads: dict[str, set[str]]

    def upstream_of(self, names: Iterable[str]) -> "Graph":
        """Just these models, and what they need."""
        needed = set(names)
        for name in reversed(self.models):
            if name in needed:
                needed |= self.reads[name]
        return Graph({name: model for name, model in self.models.items() if name in needed}, self.reads)

    @functools.cached_property
    def recipes(self) -> dict[str, str]:
        """A digest of each model and everything upstream of it. When it changes, every row is made again."""
        engine = f"{duckdb.__version__} {digest_sources(Path(__file__).parent)}"
        recipes: dict[str, str] = {}
        for name, model in self.models.items():
            upstream = (recipes[read] for read in sorted(self.reads[name]))
            recipes[name] = digest(engine, model.sql, model.description, model.outline.column_comments, *upstream)
        return recipes


def load_graph(settings: Settings, stored: Iterable[StoredTable] = ()) -> Graph:
    """Our models and the user's."""
    found = [*stored_models(stored), *given_models(settings), *_python_models(), *read_folder(SQL_DIR, is_ours=True)]
    if settings.models and not settings.models.is_dir():
        raise UserError(f"The models folder {settings.models} does not exist.")
    if settings.models and settings.models.resolve() != SQL_DIR.resolve():
        found += read_folder(settings.models.resolve(), is_ours=False)
    models = _by_name([_rule_results(found), *found])

    macros = {name for name, model in models.items() if model.kind == "macro"}
    tables = models.keys() - macros
    reads = {
        name: ({*model.outline.table_names, *model.requires} & tables | macros & {*model.outline.calls}) - {name}
        for name, model in models.items()
    }
    for name, model in models.items():
        if model.incremental == "run_id":
            reads[name].add("changed_runs")
    try:
        order = graphlib.TopologicalSorter({name: sorted(reads[name]) for name in models}).static_order()
        return Graph({name: models[name] for name in order}, reads)
    except graphlib.CycleError as error:
        circle = error.args[1]
        hint = " A rule cannot read what is made from findings: use run_totals, not runs." * ("findings" in circle)
        raise UserError(f"These models read each other in a circle: {' -> '.join(circle)}.{hint}") from None


def _by_name(found: list[Model]) -> dict[str, Model]:
    models: dict[str, Model] = {}
    for model in found:
        if model.name in models or model.name in ("builds", "build_parts"):
            raise UserError(_name_is_taken(model, models.get(model.name)))
        models[model.name] = model
    return models


def _name_is_taken(model: Model, holder: Model | None) -> str:
    name = model.name if model.kind == "macro" or not model.path else model.path.stem
    owner = holder.path if holder and holder.path and not holder.is_ours else "queuescope"
    change = (
        f"the macro, to my_{name} for example" if model.kind == "macro" else f"the file, to my_{name}.sql for example"
    )
    return (
        f"{model.path}: the name {name} is already used by {owner}. "
        f"Rename {change}, and use the new name in your other models and queries."
    )


def _rule_results(models: list[Model]) -> Model:
    """The view over all rules, so that adding a file to rules/ is all it takes to add one."""
    rules = {m.name: m.path.stem for m in models if m.path and m.name == RULE_PREFIX + m.path.stem.lower()}
    selects = [f"select {quote_text(rule)} as rule, * from {quote_name(name)}" for name, rule in rules.items()]
    outline = Outline([(name, -1) for name in rules])
    return Model("stg_rule_results", "view", " union all by name ".join(selects), outline, is_internal=True)


def _python_models() -> Iterator[Model]:
    code = digest_sources(Path(replay.__file__).parent)
    parsed = parse_all([";".join(f"{sql}\n" for sql in each.inputs.values()) for each in replay.MODELS], use_cache=True)
    for each, statements in zip(replay.MODELS, parsed, strict=True):
        tables = [(name, -1) for _, outline in statements for name in outline.table_names]
        calls = [name for _, outline in statements for name in outline.calls]
        yield Model(
            each.name,
            "table",
            f"{code} {each}",  # Only a recipe.
            Outline(tables, calls),
            is_internal=True,
            incremental=each.incremental,
            requires=each.requires,
            python=each,
        )
