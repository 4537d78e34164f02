"""Every chart, drawn once with named data. A page's script supplies its own rows, width and theme."""

import importlib
import pkgutil

import altair as alt


def all_charts() -> dict[str, alt.TopLevelMixin]:
    """The CHARTS of every module in this folder, by name."""
    charts: dict[str, alt.TopLevelMixin] = {}
    for module in pkgutil.iter_modules(__path__):
        found = getattr(importlib.import_module(f"{__name__}.{module.name}"), "CHARTS", {})
        if taken := charts.keys() & found.keys():
            raise ValueError(f"charts/{module.name}.py uses the name of another chart: {', '.join(taken)}")
        charts |= found
    return charts
