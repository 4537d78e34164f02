"""The few shapes in which figures are drawn. Each takes column names and their legend labels."""

from typing import Any

import altair as alt

from queuescope.report.charts.common import axis, chart, colour, folded, tip, toggled

Series = dict[str, str]

LABEL_WIDTH = 52  # Pixels: enough for any label, so that the time axes of a page line up.
TIME_WINDOW = alt.param(name="time_window", value=None).param  # The page's script sets it in all its charts at once.
PERIOD = [tip("step_at", "From", "instant"), tip("step_end_at", "To", "instant")]


def levels(
    dataset: str, series: Series, title: str, unit: str = "number", peaks: Series | None = None
) -> alt.LayerChart:
    """Values that hold from step_at to step_end_at, with dotted `peaks`. NULLs break a line, so gaps show."""
    everything = series | (peaks or {})
    is_whole = f"datum.series == 'Connected' && datum.place < {len(series)}"  # Broad, to show behind an equal part.
    dashes = alt.when(f"datum.place >= {len(series)}").then(alt.value([2, 3])).otherwise(alt.value([1, 0]))
    marks = (
        folded(dataset, everything)
        .transform_calculate(edge="[datum.step_at, datum.step_end_at]")
        .transform_flatten(["edge"])
        .mark_line(clip=True, strokeJoin="round")
        .encode(strokeWidth=alt.when(is_whole).then(alt.value(4)).otherwise(alt.value(1.5)))
        .encode(strokeOpacity=alt.when(is_whole).then(alt.value(0.5)).otherwise(alt.value(1)))
        .encode(x=time_axis("edge", clamp=True), y=_height(title, unit), detail="column:N", strokeDash=dashes)
    )
    tips = series | {column: f"{label}, peak" for column, label in (peaks or {}).items()}
    peak_of = {column: peak for peak, label in (peaks or {}).items() for column in series if series[column] == label}
    return _over_time(dataset, marks, series, tips, unit).properties(usermeta={"peaks": peak_of})


def totals(dataset: str, series: Series, title: str, unit: str = "number") -> alt.LayerChart:
    """Counters as they stood at step_end_at."""
    dot = alt.OverlayMarkDef(size=8, clip=True, aria=False)  # A value between two gaps has no line.
    marks = (
        folded(dataset, series)
        .mark_line(clip=True, strokeWidth=1.5, point=dot)
        .encode(x=time_axis("step_end_at"), y=_height(title, unit))
    )
    return _over_time(dataset, marks, series, series, unit).properties(usermeta={"joinsSteps": True})


def shares(dataset: str, series: Series, title: str) -> alt.LayerChart:
    """Parts of a whole, stacked for each step."""
    marks = (
        folded(dataset, series)
        .transform_filter("isValid(datum.value)")
        .transform_filter({"param": "chosen"})
        .transform_stack(stack="value", groupby=["step_at"], sort=[alt.SortField("place")], as_=["low", "high"])
        .mark_rect(clip=True, aria=False)
        .encode(x=time_axis("step_at"), x2="step_end_at", y2="high")
        .encode(y=alt.Y("low:Q", axis=axis(title, "percent", minExtent=LABEL_WIDTH), scale=alt.Scale(nice=False)))
    )
    return _over_time(dataset, marks, series, series, "percent")


def time_axis(column: str, clamp: bool = False) -> alt.X:
    """`clamp` ends a level line at the edge. Dashes that run on for miles beyond it are slow to draw."""
    ticks = alt.Axis(
        title="Time (UTC)", format="tick", formatType="readable", tickCount=alt.ExprRef("max(width / 90, 4)")
    )
    scale = alt.Scale(type="utc", domainRaw=alt.ExprRef("time_window"), clamp=clamp or alt.Undefined)
    return alt.X(field=column, type="temporal", scale=scale, axis=ticks)


def _height(title: str, unit: str) -> alt.Y:
    room = alt.Scale(zero=True, nice=False, padding=4)  # So that a line along the top or bottom is not clipped.
    return alt.Y("value:Q", scale=room, axis=round_axis("y", title, unit, minExtent=LABEL_WIDTH))


def round_axis(scale: str, title: str, unit: str, **options: Any) -> alt.Axis:
    if unit in ("duration", "memory"):
        options["values"] = alt.ExprRef(f"roundTicks(domain('{scale}'), '{unit}')")
    elif unit != "percent":
        options["tickMinStep"] = 1
    return axis(title, unit, **options)


def _over_time(dataset: str, marks: alt.Chart, series: Series, tips: Series, unit: str) -> alt.LayerChart:
    hover = alt.selection_point(name="hover", fields=["step_at"], on="pointermove", clear="pointerout", empty=False)
    pointer = (
        chart(dataset)
        .mark_rect(color="gray", clip=True, aria=False)
        .encode(
            x=time_axis("step_at"),
            x2="step_end_at",
            opacity=alt.when(hover).then(alt.value(0.25)).otherwise(alt.value(0)),
            tooltip=[*PERIOD, *(tip(column, label, unit) for column, label in tips.items())],
        )
        .add_params(hover)
    )
    coloured = marks.encode(color=colour("series", list(series.values())))
    return alt.LayerChart(layer=[toggled(coloured, "series"), pointer], params=[TIME_WINDOW], height=160)


def bars(dataset: str, series: Series, title: str, unit: str = "number") -> alt.LayerChart:
    """One labelled bar for each column of a single row."""
    labels = list(series.values())
    rows = (
        folded(dataset, series)
        .transform_filter("isValid(datum.value)")
        .encode(x=alt.X("value:Q", axis=round_axis("x", title, unit)), y=alt.Y("series:N", sort=labels, title=None))
    )
    marks = rows.mark_bar().encode(
        color=colour("series", labels).legend(None), tooltip=[tip("series", "Of"), tip("value", title, unit)]
    )
    figures = rows.mark_text(align="left", dx=4).encode(text=alt.Text("value:Q", format=unit, formatType="readable"))
    return alt.LayerChart(layer=[marks, figures], height=alt.Step(24))


def stacked_rows(dataset: str, label: str, series: Series, title: str, unit: str = "number") -> alt.Chart:
    """One stacked bar for each row, longest first."""
    y = alt.Y(field=label, type="nominal", sort="-x", title=None, axis=alt.Axis(labelLimit=130))
    marks = _stack(dataset, series, unit, tip(label, label.capitalize())).encode(
        x=alt.X("value:Q", axis=axis(title, unit, tickCount=4)), y=y
    )
    return marks.transform_calculate(**{label: f"datum.{label} || '(unknown)'"}).properties(height=alt.Step(22))


def stacked_months(dataset: str, series: Series, title: str, unit: str = "number") -> alt.Chart:
    """One stacked column for each month."""
    marks = _stack(dataset, series, unit, tip("month", "Month", "month"))
    labels = axis("Month (UTC)", "month", labelAngle=0, labelOverlap=True, ticks=False, labelPadding=6)
    months = alt.X(field="month", type="ordinal", axis=labels)
    return marks.encode(x=months, y=alt.Y("value:Q", axis=axis(title, unit))).properties(height=190)


def _stack(dataset: str, series: Series, unit: str, heading: alt.Tooltip) -> alt.Chart:
    marks = (
        folded(dataset, series)
        .mark_bar()
        .encode(
            color=colour("series", list(series.values())),
            order="place:Q",
            tooltip=[heading, *(tip(column, label, unit) for column, label in series.items())],
        )
    )
    return toggled(marks, "series")
