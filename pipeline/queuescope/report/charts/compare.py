"""Charts of several runs side by side. Each run has a short `name`, and its `place` with the best first."""

import altair as alt

from queuescope.report.charts.common import (
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PINK,
    RED,
    SKY,
    axis,
    chart,
    folded,
    tip,
    toggled,
)
from queuescope.report.charts.shapes import round_axis

_PARTS = {
    "startup_s": ("Start-up", ORANGE),
    "staging_part_s": ("Staging", SKY),
    "task_part_s": ("Task time", GREEN),
    "failure_part_s": ("Failures", RED),
    "idle_part_s": ("Idle cores", GREY),
    "tail_s": ("Tail", PINK),
}
_NAME_WIDTH = 220  # Pixels.


def _accounts() -> alt.Chart:
    labels, colours = zip(*_PARTS.values(), strict=True)
    marks = (
        folded("accounts", dict(zip(_PARTS, labels, strict=True)))
        .mark_bar()
        .encode(
            x=alt.X("value:Q", axis=round_axis("x", "Time to the last result", "duration")),
            y=alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=_NAME_WIDTH)),
            color=alt.Color("series:N", scale=alt.Scale(domain=labels, range=colours), title=None),
            order="place:Q",
            tooltip=[tip("name", "Run"), *(tip(column, label, "duration") for column, (label, _) in _PARTS.items())],
        )
    )
    return toggled(marks, "series").properties(height=alt.Step(20))


def _over_elapsed(column: str, title: str, is_level: bool = True) -> alt.LayerChart:
    """A line for each run. Of more runs than there are colours, the first four and the last three have their own."""
    is_named = f"datum.runs <= {len(PALETTE)} || datum.place <= 4 || datum.place > datum.runs - 3"
    rows = (
        chart("elapsed")
        .transform_joinaggregate(runs="max(place)")
        .transform_calculate(
            run=f"{is_named} ? datum.name : 'The others'", order=f"{is_named} ? datum.place : datum.runs + 1"
        )
        .encode(
            x=alt.X("elapsed_s:Q", axis=round_axis("x", "Elapsed time", "duration"), scale=alt.Scale(nice=False)),
            y=alt.Y(f"{column}:Q", axis=axis(title, minExtent=40)),
            color=alt.Color(
                "run:N",
                sort=alt.EncodingSortField("order", op="min"),
                scale=alt.Scale(range=PALETTE),
                legend=alt.Legend(
                    title=None, labelLimit=_NAME_WIDTH, columns=alt.ExprRef("max(1, floor(width / 190))")
                ),
            ),
        )
    )
    is_other = alt.when("datum.run == 'The others'")
    # A level is the mean over the step that ends at its point.
    lines = rows.mark_line(interpolate="step-before" if is_level else "linear").encode(
        detail="name:N",
        strokeWidth=is_other.then(alt.value(0.7)).otherwise(alt.value(2)),
        strokeOpacity=is_other.then(alt.value(0.45)).otherwise(alt.value(1)),
    )
    targets = rows.mark_circle(size=90, opacity=0, aria=False).encode(
        tooltip=[tip("name", "Run"), tip("elapsed_s", "Elapsed", "duration"), tip(column, title, "number")]
    )
    return alt.LayerChart(layer=[toggled(lines, "run"), targets], height=220)


def _boxes() -> alt.LayerChart:
    quantiles = {"min": "Shortest", "p25": "Lower quartile", "median": "Median", "p75": "Upper quartile"}
    quantiles |= {"p95": "95th percentile", "max": "Longest"}
    rows = (
        chart("boxes")
        .transform_calculate(row="(datum.category || '(unknown)') + ': ' + datum.name")
        .transform_calculate(low="max(datum.min_run_s, 0.001)", box_low="max(datum.p25_run_s, 0.001)")
        .encode(
            y=alt.Y("row:N", sort=None, title=None, axis=alt.Axis(labelLimit=_NAME_WIDTH)),
            tooltip=[
                tip("name", "Run"),
                tip("category", "Category"),
                tip("tasks", "Tasks", "count"),
                *(tip(f"{quantile}_run_s", label, "duration") for quantile, label in quantiles.items()),
            ],
        )
    )
    log = alt.Scale(type="log", nice=False, padding=12)
    x = alt.X("low:Q", scale=log, axis=_log_axis("Run time of a task (log scale)", "duration"))
    return alt.LayerChart(
        layer=[
            rows.mark_rule(color=GREY).encode(x=x, x2="max_run_s"),
            rows.mark_bar(color=SKY, size=10).encode(x="box_low:Q", x2="p75_run_s"),
            rows.mark_tick(color=BLUE, thickness=2.5, size=14, opacity=1).encode(x="median_run_s:Q"),
        ],
        height=alt.Step(20),
    )


def _scaling(column: str, spread: tuple[str, str], y_axis: alt.Axis, unit: str, is_log: bool = True) -> alt.LayerChart:
    series = ["Measured", "Model", "Ideal"]
    log = alt.Scale(type="log", nice=False, padding=16)
    doublings = [2**power for power in range(21)]
    rows = chart("curves").encode(
        x=alt.X(
            "pool_size:Q", scale=log, axis=axis("Room for tasks at once (log scale)", "count", 30, values=doublings)
        ),
        y=alt.Y(f"{column}:Q", scale=log if is_log else alt.Scale(zero=True), axis=y_axis),
        color=alt.Color("series:N", scale=alt.Scale(domain=series, range=[BLUE, ORANGE, GREY]), title=None),
    )
    dashes = alt.StrokeDash("series:N", scale=alt.Scale(domain=series, range=[[1, 0], [6, 3], [2, 3]]), title=None)
    measured = rows.transform_filter("datum.series === 'Measured'").encode(color=alt.value(BLUE))
    tips = [tip("name", "Work"), tip("pool_size", "Room for", "count"), tip(column, str(y_axis["title"]), unit)]
    names = (
        measured.transform_joinaggregate(works="distinct(work)")
        .transform_joinaggregate(top="max(pool_size)", groupby=["work"])
        .transform_calculate(caption="datum.works > 1 && datum.pool_size == datum.top ? datum.name : ''")
        .mark_text(align="right", dy=-11)
        .encode(text="caption:N")
    )
    layers = [
        rows.mark_line().encode(detail="work:N", strokeDash=dashes),
        measured.mark_rule(strokeWidth=2).encode(y=f"{spread[0]}:Q", y2=spread[1]),
        measured.mark_circle(size=55, opacity=1).encode(tooltip=tips),
        names,
    ]
    return alt.LayerChart(layer=layers, height=220)


def _log_axis(title: str, unit: str) -> alt.Axis:
    seconds = [0.001, 0.01, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 1800]
    marks = seconds + [3600 * hours for hours in (1, 2, 4, 8, 16, 24, 48, 120, 240, 720)]
    return axis(
        title,
        unit,
        40,
        values=marks if unit == "duration" else [2**power for power in range(-3, 21)],
        labelOverlap="greedy",
    )


CHARTS: dict[str, alt.TopLevelMixin] = {
    "compared_time": _accounts(),
    "compared_progress": _over_elapsed("tasks_succeeded", "Tasks succeeded", is_level=False),
    "compared_workers": _over_elapsed("workers_connected", "Workers connected"),
    "compared_running": _over_elapsed("tasks_running", "Tasks running"),
    "compared_throughput": _over_elapsed("successes_per_minute", "Successes per minute"),
    "compared_run_times": _boxes(),
    "compared_makespan": _scaling(
        "makespan_s", ("least_s", "greatest_s"), _log_axis("Makespan (log scale)", "duration"), "duration"
    ),
    "compared_speedup": _scaling(
        "speedup", ("least_speedup", "greatest_speedup"), _log_axis("Speed-up (log scale)", "number"), "number"
    ),
    "compared_efficiency": _scaling(
        "efficiency", ("least_efficiency", "greatest_efficiency"), axis("Efficiency", "percent"), "percent", False
    ),
}

# The rows that each chart draws, by its name in the library.
DATASETS = {
    "time": "accounts",
    **dict.fromkeys(("progress", "workers", "running", "throughput"), "elapsed"),
    "run_times": "boxes",
    **dict.fromkeys(("makespan", "speedup", "efficiency"), "curves"),
}
