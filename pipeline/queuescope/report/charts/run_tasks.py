"""Charts of a run's tasks, hosts and files, which only a transactions log can give."""

import altair as alt

from queuescope.report.charts.common import (
    BLUE,
    COLOURS,
    GREY,
    WITHOUT_NUMBER,
    axis,
    chart,
    colour,
    folded,
    log_time_axis,
    tip,
)

_RIDGE = 0.62  # The part of a category's row that its tallest class fills. Its name stands above.
_ROWS = alt.Step(24)
_ROOM_FOR_FIGURES = alt.Scale(range=[0, alt.ExprRef("max(width - 110, width / 2)")])


def _run_times() -> alt.LayerChart:
    """A histogram for each category, on one scale. A class of one task stays tall enough to see."""
    rows = chart("run_times").transform_calculate(
        series="datum.state == 'failed' ? 'Failed' : 'Succeeded'", name="datum.category || '(unknown)'"
    )
    y = alt.Scale(reverse=True, nice=False, domainMin=0)
    x = alt.Scale(type="log", nice=False)
    classes = (
        rows.transform_joinaggregate(in_class="sum(attempts)", groupby=["place", "from_s"])
        .transform_joinaggregate(tallest="max(in_class)", groupby=["place"])
        .transform_calculate(size=f"{_RIDGE} * max(datum.attempts / datum.tallest, 0.07)")
        .transform_stack(stack="size", groupby=["place", "from_s"], sort=[alt.SortField("state")], as_=["low", "high"])
        .transform_calculate(foot="datum.place - datum.low", head="datum.place - datum.high")
        .mark_rect(x2Offset=-1, aria=False)
        .encode(
            x=alt.X("from_s:Q", scale=x, axis=log_time_axis("Run time")),
            x2="to_s",
            y=alt.Y("foot:Q", scale=y, axis=None),
            y2="head",
            color=colour("series", ["Succeeded", "Failed"]),
            tooltip=[
                tip("name", "Category"),
                tip("series", "Outcome"),
                tip("attempts", "Attempts", "count"),
                tip("from_s", "From", "duration"),
                tip("to_s", "To", "duration"),
            ],
        )
    )
    categories = rows.transform_aggregate(
        attempts="sum(attempts)", groupby=["place", "name", "shortest_s", "longest_s"]
    ).encode(x="shortest_s:Q")
    floors = categories.mark_rule(color=GREY, opacity=0.5).encode(x2="longest_s", y=alt.Y("place:Q", axis=None))
    names = (
        categories.transform_calculate(
            head="datum.place - 0.8", text="datum.name + ' (' + format(datum.attempts, ',') + ')'"
        )
        .mark_text(align="left", limit=alt.ExprRef("width"))
        .encode(y=alt.Y("head:Q", axis=None), text="text:N")
    )
    return alt.LayerChart(layer=[classes, floors, names], height=240, usermeta={"states": ["succeeded", "failed"]})


def _ranked(rows: alt.Chart, name: str, value: str, x_axis: alt.Axis, figure: str) -> tuple[alt.Chart, alt.Chart]:
    """A bar for each `place`, named by the expression `name`, and beside it the text of the expression `figure`."""
    labels = alt.Axis(labelLimit=170, labelExpr=WITHOUT_NUMBER)
    placed = rows.transform_calculate(name=name, row="datum.place + ' ' + datum.name", figure=figure).encode(
        x=alt.X(field=value, type="quantitative", axis=x_axis, scale=_ROOM_FOR_FIGURES),
        y=alt.Y("row:N", sort=None, title=None, axis=labels),
    )
    return placed.mark_bar(color=BLUE), placed.mark_text(align="left", dx=4).encode(text="figure:N")


def _failures_by_cause() -> alt.LayerChart:
    rows = chart("failure_causes").transform_calculate(series="datum.state == 'lost' ? 'Lost or returned' : 'Failed'")
    name = "datum.cause + (datum.category ? ' in ' + datum.category : '')"
    figure = "format(datum.attempts, ',') + ' on ' + datum.hosts + (datum.hosts == 1 ? ' host' : ' hosts')"
    bars, figures = _ranked(rows, name, "attempts", axis("Attempts", "count", 4, tickMinStep=1), figure)
    tips = [tip("name", "Cause"), tip("attempts", "Attempts", "count"), tip("host_label", "Most on")]
    coloured = bars.encode(color=colour("series", ["Failed", "Lost or returned"]).legend(None), tooltip=tips)
    return alt.LayerChart(layer=[coloured, figures], height=_ROWS)


def _hosts() -> alt.LayerChart:
    series = {"attempts_failed": "Failed", "attempts_lost": "Lost or returned", "attempts_succeeded": "Succeeded"}
    rows = folded("hosts", series, order="position")
    bars, _ = _ranked(rows, "datum.host_label", "value", axis("Attempts", "count", 4, tickMinStep=1), "''")
    tips = [tip("name", "Host"), *(tip(column, label, "count") for column, label in series.items())]
    stacked = bars.encode(color=colour("series", list(series.values())), order="position:Q", tooltip=tips)
    return alt.LayerChart(layer=[stacked], height=_ROWS)


def _host_speeds() -> alt.LayerChart:
    rows = chart("hosts").transform_filter("isValid(datum.slowdown)")
    x_axis = axis("Run time, in times its category's usual", "number", 4)
    bars, figures = _ranked(rows, "datum.host_label", "slowdown", x_axis, "format(datum.slowdown, '.2~r') + '×'")
    tips = [tip("name", "Host"), tip("median_run_s", "Median run time", "duration")]
    return alt.LayerChart(layer=[bars.encode(tooltip=tips), figures], height=_ROWS)


def _resources() -> alt.LayerChart:
    rows = chart("resources").transform_calculate(share="datum.used / datum.allocated", whole="1")
    unit = "(datum.resource == 'cores' ? '' : ' MB')"
    figure = f"format(datum.used, ',.3~r') + ' of ' + format(datum.allocated, ',.5~r') + {unit}"
    name = "(datum.category || '(unknown)') + ': ' + datum.resource"
    x_axis = axis("Most used, as a share of what was allocated", "percent", 4)
    bars, figures = _ranked(rows, name, "share", x_axis, figure)
    tips = [
        tip("name", "Of"),
        *(tip(column, column.capitalize(), "number") for column in ("requested", "allocated", "used")),
    ]
    allocated = bars.mark_bar(color=COLOURS["Unused"]).encode(x="whole:Q", tooltip=tips)
    beside = figures.transform_calculate(end="max(datum.share, 1)").encode(x="end:Q")
    return alt.LayerChart(layer=[bars.encode(tooltip=tips), allocated, beside], height=_ROWS)


def _files() -> alt.LayerChart:
    rows = chart("files").transform_calculate(series="datum.kind == 'input' ? 'Sent' : 'Received'")
    figure = "format(datum.transfers, ',') + (datum.transfers == 1 ? ' time' : ' times')"
    bars, figures = _ranked(rows, "datum.file", "bytes", axis("Bytes moved", "bytes", 3), figure)
    tips = [tip("name", "File"), tip("bytes", "Moved", "bytes"), tip("workers", "Workers", "count")]
    coloured = bars.encode(color=colour("series", ["Sent", "Received"]), tooltip=tips)
    return alt.LayerChart(layer=[coloured, figures], height=_ROWS)


CHARTS: dict[str, alt.TopLevelMixin] = {
    "run_times": _run_times(),
    "failures_by_cause": _failures_by_cause(),
    "hosts": _hosts(),
    "host_speeds": _host_speeds(),
    "resources": _resources(),
    "files": _files(),
}
