"""A run's charts as plain Altair objects, which hold their data and need none of the site's scripts."""

import json
from collections.abc import Iterator
from typing import Any

import altair as alt
from duckdb import DuckDBPyConnection

from queuescope.errors import UserError
from queuescope.report.charts import all_charts
from queuescope.report.pages import pages
from queuescope.report.site import open_site

# What Vega itself has in place of each unit of scripts/1-readable.js, and the unit that a title must then name.
_FORMATS = {
    "count": (",.0f", ""),
    "number": (",.4~r", ""),
    "percent": (".1~%", ""),
    "duration": (",.4~r", " (s)"),
    "hours": (",.4~r", " (h)"),
    "bytes": (".3~s", ""),
    "memory": (",.0f", " (MB)"),
    "instant": ("%Y-%m-%d %H:%M:%S", ""),
}


def run_chart_names(con: DuckDBPyConnection, run_id: str) -> list[str]:
    """The charts for which this run has data."""
    return list(_specs(con, run_id))


def run_chart(con: DuckDBPyConnection, name: str, run_id: str) -> alt.TopLevelMixin:
    specs = _specs(con, run_id)
    if name not in specs:
        raise UserError(f"This run has no chart {name!r}. It has: {', '.join(specs)}.")
    return standard_chart(specs[name])


def standard_chart(spec: dict[str, Any]) -> alt.TopLevelMixin:
    """The chart of a spec that holds its `datasets`, with Vega's own formats in place of the site's."""
    for part in _parts(spec):
        if part.get("formatType") == "readable":
            del part["formatType"]
            unit = part.pop("format")
            if unit in _FORMATS:
                part["format"], suffix = _FORMATS[unit]
                if "field" in part:
                    part.update(
                        {"type": "temporal", "formatType": "utc"} if unit == "instant" else {"type": "quantitative"}
                    )
                if part.get("title"):
                    part["title"] += suffix
        if "roundTicks" in str(part.get("values")):
            del part["values"]
    chart: alt.TopLevelMixin = alt.Chart.from_dict({"width": 560} | spec, validate=False)
    return chart


def _specs(con: DuckDBPyConnection, run_id: str) -> dict[str, dict[str, Any]]:
    with open_site(con, secret="") as site:
        datasets = json.loads(site.context(pages()["run"], [run_id])["datasets"])
    rows = {name: [dict(zip(it["columns"], row, strict=True)) for row in it["rows"]] for name, it in datasets.items()}
    specs = {}
    for name, chart in all_charts().items():
        spec = chart.to_dict(validate=False)
        sources = [part["data"]["name"] for part in _parts(spec) if "data" in part]
        if name in _run_charts() and rows[sources[0]]:
            specs[name] = spec | {"datasets": {source: rows[source] for source in sources}}
    return specs


def _run_charts() -> dict[str, Any]:
    from queuescope.report.charts import run

    return run.CHARTS


def _parts(spec: Any) -> Iterator[dict[str, Any]]:
    """Every object in a spec, outermost first."""
    if isinstance(spec, dict):
        yield spec
    if isinstance(spec, dict | list):
        for inner in list(spec.values() if isinstance(spec, dict) else spec):
            yield from _parts(inner)
