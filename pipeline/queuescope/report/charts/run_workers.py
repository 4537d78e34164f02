"""Workers over time: a band for each worker, which holds its attempts, transfers and libraries."""

from typing import Any

import altair as alt

from queuescope.report.charts.common import COLOURS, chart, tip
from queuescope.report.charts.shapes import LABEL_WIDTH, PERIOD, TIME_WINDOW, time_axis

_STACKED = {
    "succeeded": "Succeeded",
    "failed": "Failed",
    "lost": "Lost or returned",
    "cancelled": "Cancelled",
    "unfinished": "Unfinished",
    "staging": "Staging",
    "retrieval": "Awaiting retrieval",
    "idle": "Unused",
}
_STATES = _STACKED | {"transfer": "Transfer", "library": "Library"}
_TOP, _BAND = -0.46, 0.92  # In workers, around a worker's number.
_STRIP = 0.2  # The part of a band that a transfer or library covers.

_WORKER = [tip("worker_number", "Worker"), tip("host_label", "Host")]
_HOST = alt.LookupData(alt.NamedData("pool"), key="worker_number", fields=["host_label"])
_CHOSEN = alt.selection_point(name="chosen", fields=["series"], bind="legend")


def _bands(rows: alt.Chart, begin: str, end: str, tips: list[alt.Tooltip], **mark: Any) -> alt.Chart:
    """Rows with a `state`, and a `top` and `bottom` in workers."""
    few = "length(data('pool')) <= 24 && data('pool')[datum.value - 1]"
    labels = alt.Axis(
        title="Worker",
        labelExpr=f"{few} ? data('pool')[datum.value - 1].host_label + ' · ' + datum.value : datum.value",
        tickCount=alt.ExprRef("length(data('pool')) <= 24 ? height / 14 : 8"),
        tickMinStep=1,
        grid=False,
        minExtent=LABEL_WIDTH,
    )
    colours = alt.Scale(domain=list(_STATES.values()), range=[COLOURS[label] for label in _STATES.values()])
    marks: alt.Chart = (
        rows.transform_calculate(series=f"{_STATES}[datum.state]")
        .mark_rect(clip=True, aria=False, **mark)
        .encode(
            x=time_axis(begin, clamp=True),
            x2=end,
            y=alt.Y("top:Q", scale=alt.Scale(reverse=True, zero=False, nice=False), axis=labels),
            y2="bottom",
            color=alt.Color("series:N", scale=colours, title=None, legend=alt.Legend(symbolOpacity=1)),
            opacity=alt.when(_CHOSEN).then(alt.value(1)).otherwise(alt.value(0.08)),
            tooltip=tips,
        )
    )
    return marks


def _pool() -> alt.Chart:
    rows = chart("pool").transform_calculate(top=f"datum.worker_number + {_TOP}", bottom=f"datum.top + {_BAND}")
    tips = [tip("cores", "Cores", "number"), tip("attempts", "Attempts", "count"), tip("reason", "Left as", "words")]
    stay = [tip("connected_at", "From", "instant"), tip("until_at", "To", "instant")]
    return _bands(rows, "connected_at", "until_at", [*_WORKER, *tips, *stay])


def _attempts() -> alt.Chart:
    """Up to three marks each. A long one ends early to be seen apart, and trouble is never too small to see."""
    started, finished = "+datum.step_at + 1000 * datum.staging_s", "datum.step_end_at - 1000 * datum.retrieval_s"
    edges = f"[+datum.step_at, {started}, {finished}, +datum.step_end_at]"
    pixel = "(time_window ? span(time_window) / width : 0)"
    rows = (
        chart("attempts")
        .transform_lookup("worker_number", from_=_HOST)
        .transform_calculate(edges=edges, stage="[0, 1, 2]", outcome="datum.state")
        .transform_flatten(["stage"])
        .transform_calculate(begin="datum.edges[datum.stage]", length="datum.edges[datum.stage + 1] - datum.begin")
        .transform_filter(f"datum.stage == 1 || (datum.length > {pixel} / 4 && !datum.waited_its_turn)")
        .transform_calculate(
            state="['staging', datum.outcome, 'retrieval'][datum.stage]",
            least="datum.state == 'failed' || datum.state == 'lost' ? 1.5 : 0.25",  # Pixels, each way.
            gap=f"datum.length > 4 * {pixel} ? 0.6 * {pixel} : 0",
            end=f"datum.begin + max(datum.length - datum.gap, {pixel} * datum.least)",
            top=f"datum.worker_number + {_TOP} + {_BAND} * (datum.lane - 1) / datum.lanes",
            row_pixels="height / length(data('pool'))",
            lane_height=f"{_BAND} / datum.lanes * (datum.row_pixels > 5 * datum.lanes ? 0.88 : 1)",
            bottom="datum.top + max(datum.lane_height, datum.least / datum.row_pixels)",
        )
    )
    task = [
        tip("task_id", "Task"),
        tip("category", "Category"),
        tip("outcome", "Outcome"),
        tip("exit_code", "Exit code"),
    ]
    stages = {"staging_s": "Staging", "run_s": "Running", "retrieval_s": "Awaiting retrieval"}
    times = [tip(column, label, "duration") for column, label in stages.items()]
    return _bands(rows, "begin", "end", [*task, *times, *_WORKER, *PERIOD])


def _loads() -> alt.Chart:
    height = f"{_BAND} * (datum.last_worker - datum.first_worker + 1)"
    rows = (
        chart("loads")
        .transform_fold([f"{state}_share" for state in _STACKED], as_=["column", "share"])
        .transform_filter("datum.share > 0")
        .transform_stack(stack="share", groupby=["step_at", "first_worker"], as_=["low", "high"])
        .transform_calculate(
            state="replace(datum.column, '_share', '')",
            top=f"datum.first_worker + {_TOP} + {height} * (1 - datum.high)",
            bottom=f"datum.first_worker + {_TOP} + {height} * (1 - datum.low)",
            workers="datum.first_worker + (datum.last_worker > datum.first_worker ? ' to ' + datum.last_worker : '')",
        )
    )
    tips = [tip("workers", "Workers"), tip("series", "State"), tip("share", "Share of their cores", "percent")]
    return _bands(rows, "step_at", "step_end_at", [*tips, *PERIOD], x2Offset=0.5)


def _deliveries(states: list[str], top: float, height: float, **mark: Any) -> alt.Chart:
    """Transfers, the stages of libraries, and marks of failure. `top` and `height` are shares of a worker's band."""
    rows = (
        chart("deliveries")
        .transform_filter(alt.FieldOneOfPredicate(field="state", oneOf=states))
        .transform_lookup("worker_number", from_=_HOST)
        .transform_calculate(
            top=f"datum.worker_number + {_TOP + top * _BAND:.3f}",
            bottom=f"datum.top + {height * _BAND:.3f}",
            what="datum.task_id ? 'Task ' + datum.task_id + ' failed' : "
            "{staging: 'A library, yet to start', library: 'A library', failed: 'A library exited'}[datum.state]"
            " || datum.file",
            duration_s="(datum.step_end_at - datum.step_at) / 1000",
        )
    )
    tips = [tip("what", "Of"), tip("bytes", "Size", "bytes"), tip("duration_s", "Time", "duration")]
    return _bands(rows, "step_at", "step_end_at", [*tips, *_WORKER, *PERIOD], **mark)


CHARTS: dict[str, alt.TopLevelMixin] = {
    "workers_over_time": alt.LayerChart(
        layer=[
            _pool().add_params(_CHOSEN),
            _deliveries(["staging"], 0, 1),
            _attempts(),
            _loads(),
            _deliveries(["transfer"], 0, _STRIP),
            _deliveries(["library"], 1 - _STRIP, _STRIP),
            _deliveries(["failed"], 0, 1, xOffset=-2, yOffset=-1, y2Offset=1),
        ],
        params=[TIME_WINDOW],
        height=360,
        usermeta={"datasets": ["attempts", "loads"], "states": list(_STATES), "hasManyMarks": True},
    )
}
