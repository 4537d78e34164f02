"""Every chart, drawn once with named data. A page's script supplies its own rows, width and theme."""

from typing import Any

from queuescope.report.charts import overview, quality, run, trace, usage


def specs() -> dict[str, dict[str, Any]]:
    charts = overview.CHARTS | run.CHARTS | usage.CHARTS | quality.CHARTS | trace.CHARTS
    return {name: chart.to_dict() for name, chart in charts.items()}
