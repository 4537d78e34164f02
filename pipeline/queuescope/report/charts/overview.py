"""Charts of all runs together."""

import altair as alt

from queuescope.report.charts.common import (
    BLUE,
    GREY,
    ORANGE,
    PINK,
    chart,
    colour,
    folded,
    log_time_axis,
    tip,
    toggled,
)
from queuescope.report.charts.shapes import levels, round_axis

_VERDICTS = ["Critical", "Warning", "Note", "No finding"]
_PHASES = {"startup_s": "Start-up", "work_s": "Work", "tail_s": "Tail", "wrapup_s": "Wrap-up"}


def _polling_against_execute() -> alt.Chart:
    log = alt.Scale(type="log", nice=False, padding=16)
    shapes = alt.Scale(domain=_VERDICTS, range=["triangle-up", "diamond", "square", "circle"])
    marks = (
        chart("polling")
        .transform_calculate(
            outcome="readable(datum.worst_severity || 'no finding', 'words')",
            link="'runs/' + datum.run_id + '.html'",
        )
        .mark_point(filled=True, opacity=0.75, size=55, aria=False)
        .encode(
            x=alt.X("execute_s:Q", scale=log, axis=log_time_axis("Execute time")),
            y=alt.Y("polling_s:Q", scale=log, axis=log_time_axis("Polling time")),
            color=colour("outcome", _VERDICTS),
            shape=alt.Shape("outcome:N", scale=shapes, title=None),
            href="link:N",
            tooltip=[
                tip("label", "Run"),
                tip("owner", "Owner"),
                tip("execute_s", "Execute time", "duration"),
                tip("polling_s", "Polling time", "duration"),
                tip("polling_per_execute", "Polling / execute", "number"),
                tip("runs", "Runs at this spot", "count"),
            ],
        )
    )
    return toggled(marks, "outcome").properties(height=300)


def _experiment_times() -> alt.Chart:
    colours = alt.Scale(domain=list(_PHASES.values()), range=[ORANGE, BLUE, PINK, GREY])
    marks = (
        folded("experiments", _PHASES)
        .mark_bar()
        .encode(
            x=alt.X("value:Q", axis=round_axis("x", "Time", "duration")),
            y=alt.Y(
                "label:N",
                sort=alt.EncodingSortField("position", op="min"),
                title=None,
                axis=alt.Axis(labelLimit=alt.ExprRef("min(260, 100 + width / 4)")),
            ),
            color=alt.Color("series:N", scale=colours, title=None),
            order="place:Q",
            tooltip=[tip("label", "Run"), *(tip(column, phase, "duration") for column, phase in _PHASES.items())],
        )
    )
    return toggled(marks, "series").properties(height=alt.Step(20))


CHARTS: dict[str, alt.TopLevelMixin] = {
    "fleet_cores": levels(
        "fleet", {"cores_total": "Connected", "cores_inuse": "Allocated"}, "Cores", peaks={"peak_cores": "Allocated"}
    ),
    "fleet_tasks": levels(
        "fleet", {"tasks_waiting": "Waiting", "tasks_running": "Running"}, "Tasks", peaks={"peak_waiting": "Waiting"}
    ),
    "experiment_times": _experiment_times(),
    "polling_against_execute": _polling_against_execute(),
}
