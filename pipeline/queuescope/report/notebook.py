"""A run's charts as plain Altair objects, which hold their data and need none of the site's scripts."""

import copy
import functools
from collections.abc import Iterator
from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

from queuescope.errors import UserError
from queuescope.report.charts import run, run_tasks, run_workers
from queuescope.report.pages import pages
from queuescope.report.site import open_site

Spec = dict[str, Any]

# What Vega itself has in place of each unit of scripts/1-readable.js, and the unit that a title must then name.
_FORMATS = {
    "count": (",.0f", ""),
    "number": (",.4~r", ""),
    "percent": (".1~%", ""),
    "duration": (",.4~r", " (s)"),
    "hours": (",.4~r", " (h)"),
    "bytes": (".3~s", ""),
    "memory": (",.0f", " (MB)"),
}


def run_chart_names(con: DuckDBPyConnection, run_id: str) -> list[str]:
    """The charts for which this run has data."""
    return list(_filled_specs(con, run_id))


def run_chart(con: DuckDBPyConnection, name: str, run_id: str) -> alt.TopLevelMixin:
    specs = _filled_specs(con, run_id)
    if name not in specs:
        raise UserError(f"This run has no chart {name!r}. It has: {', '.join(specs)}.")
    return standard_chart(specs[name])


def standard_chart(spec: Spec) -> alt.TopLevelMixin:
    """The chart of a spec that holds its `datasets`, with Vega's own formats in place of the site's."""
    drawing = copy.deepcopy({name: part for name, part in spec.items() if name not in ("datasets", "usermeta")})
    for part in _parts(drawing):
        if part.get("formatType") == "readable":
            del part["formatType"]
            _use_standard_format(part, part.pop("format"))
        if "roundTicks" in str(part.get("values")):
            del part["values"]
    kinds = {"layer": alt.LayerChart, "vconcat": alt.VConcatChart, "hconcat": alt.HConcatChart}
    kind: Any = next((kind for key, kind in kinds.items() if key in drawing), alt.Chart)
    chart: alt.TopLevelMixin = kind.from_dict({"width": 560} | drawing)
    chart.datasets = spec["datasets"]
    return chart


def _use_standard_format(part: Spec, unit: str) -> None:
    if unit == "instant":
        part.update(type="temporal", timeUnit="utcyearmonthdatehoursminutesseconds", format="%Y-%m-%d %X")
    elif unit in _FORMATS:
        part["format"], suffix = _FORMATS[unit]
        if "field" in part:
            part["type"] = "quantitative"
        if part.get("title"):
            part["title"] += suffix


def _filled_specs(con: DuckDBPyConnection, run_id: str) -> dict[str, Spec]:
    with open_site(con, secret="") as site:
        rows_of = functools.cache(site.context(pages()["run"], [run_id])["chart_rows"])
    filled = {}
    for name, spec in _run_specs().items():
        sources = [part["data"]["name"] for part in _parts(spec) if "data" in part]
        rows = [row for source in spec.get("usermeta", {}).get("datasets", sources[:1]) for row in rows_of(source)]
        series = [column for part in _parts(spec) for column in part.get("fold", [])]
        if any(any(row.get(column, True) for column in series or [""]) for row in rows):
            filled[name] = spec | {"datasets": {source: rows_of(source) for source in sources}}
    return filled


@functools.cache
def _run_specs() -> dict[str, Spec]:
    charts = run_workers.CHARTS | run_tasks.CHARTS | run.CHARTS
    return {name: chart.to_dict(validate=False) for name, chart in charts.items()}


def _parts(spec: Any) -> Iterator[Spec]:
    """Every object in a spec, outermost first."""
    if isinstance(spec, dict):
        yield spec
    if isinstance(spec, dict | list):
        for inner in list(spec.values() if isinstance(spec, dict) else spec):
            yield from _parts(inner)
