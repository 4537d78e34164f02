"""Models made from the settings and the field registry, in place of a file."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping

from queuescope.config import Settings
from queuescope.fields import FIELDS
from queuescope.models.model import Model
from queuescope.models.parsing import Outline
from queuescope.models.thresholds import load_thresholds
from queuescope.quoting import quote_text


def given_models(settings: Settings) -> Iterator[Model]:
    thresholds = load_thresholds(settings.thresholds)
    yield from _threshold_models(thresholds)
    for kind in ("counter", "gauge"):  # For use in `columns(...)`.
        yield _macro(f"{kind}_fields", "", str([f.name for f in FIELDS if f.kind == kind and f.type != "json"]))
    yield _macro("year_start_month", "", str(settings.year_start_month))

    paths = [(os.path.abspath(named.path), named.owner, named.project) for named in settings.named_paths]
    columns = dict.fromkeys(("path", "owner", "project"), "varchar")
    yield Model("named_paths", "table", _rows(columns, paths), is_internal=True)

    clusters = [(*cluster, settings.policy) for cluster in settings.clusters]
    columns = dict.fromkeys(("nodes", "node_memory_mb", "node_vcores"), "bigint") | {"policy": "varchar"}
    yield Model("replay_clusters", "table", _rows(columns, clusters), is_internal=True)


def _threshold_models(thresholds: Mapping[str, float]) -> Iterator[Model]:
    texts = {name: str(value) for name, value in sorted(thresholds.items())}  # JSON has no number for infinity.
    # An unknown name fails in the cast. With error() or a subquery, no alias that uses a threshold could be reused.
    found = f"json_extract_string({quote_text(json.dumps(texts))}, '/' || wanted)"
    yield _macro("threshold", "wanted", f"coalesce({found}, 'There is no threshold named ' || wanted)::double")
    comments = {"name": "Its name in queuescope.toml.", "value": "The site's own value, else the default."}
    yield Model(
        "thresholds",
        "table",
        _rows({"name": "varchar", "value": "double"}, texts.items()),
        Outline(column_comments=comments),
        description="The numbers that the rules judge by. One row per threshold.",
    )


def _macro(name: str, parameters: str, body: str) -> Model:
    return Model(name, "macro", f"create macro {name}({parameters}) as {body}")


def _rows(columns: Mapping[str, str], rows: Iterable[Iterable[object]]) -> str:
    objects = json.dumps([dict(zip(columns, row, strict=True)) for row in rows])
    return f"select unnest(from_json({quote_text(objects)}, {quote_text(json.dumps([columns]))}), recursive := true)"
