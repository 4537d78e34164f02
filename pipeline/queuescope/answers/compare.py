"""Runs side by side: which finished sooner, where the difference lies, and how the work scales."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from duckdb import DuckDBPyConnection

from queuescope.answers import compare_tables, compare_words
from queuescope.answers.explain import name_hosts
from queuescope.answers.finding import Chosen, Target, chosen_runs
from queuescope.answers.layout import Answer, Row, from_json
from queuescope.config import Settings
from queuescope.errors import UserError
from queuescope.report import write_page
from queuescope.resources import SQL_DIR

if TYPE_CHECKING:
    import altair as alt

# What the text and the page read of each run.
_TABLES = ("runs", "run_profiles", "run_progress", "findings", "hosts", "task_categories", "run_scaling", "what_if")
_MACROS = ("compare_runs", "compare_scaling")
_MOST_ON_A_PAGE = 200
_MOST_BOXES = 60

_PROGRESS = "from run_progress where list_contains($ids, run_id) order by run_id, since_start_s"
_CURVES = "from compare_curves($ids)"


class Comparison(Answer):
    """Some runs side by side, best first."""

    def __init__(self, runs: list[Row], scaling: list[Row], drawn: dict[str, list[Row]], skipped: Sequence[str]):
        super().__init__(runs, compare_tables.blocks(runs, scaling), skipped)
        self.answer = " ".join(compare_words.answer(runs))
        """Which run finished sooner, by how much, and where the difference lies."""
        self.scaling = scaling
        """One dictionary for each pool size, where the same work ran on several."""
        self._drawn = drawn

    def charts(self) -> list[str]:
        """The names that `chart` takes."""
        from queuescope.report.charts.compare import DATASETS

        datasets = self._datasets("start")
        return [name for name, dataset in DATASETS.items() if datasets[dataset]]

    def chart(self, name: str, since: Literal["start", "dispatch"] = "start") -> "alt.TopLevelMixin":
        """An Altair chart that holds its data. Elapsed time counts from each run's start, or its first dispatch."""
        from queuescope.report.charts.compare import CHARTS, DATASETS
        from queuescope.report.notebook import standard_chart

        if name not in self.charts():
            raise UserError(f"This comparison has no chart {name!r}. It has: {', '.join(self.charts())}.")
        if since not in ("start", "dispatch"):
            raise UserError(f"`since` is 'start' or 'dispatch', not {since!r}.")
        datasets = {DATASETS[name]: self._datasets(since)[DATASETS[name]]}
        return standard_chart(CHARTS[f"compared_{name}"].to_dict(validate=False) | {"datasets": datasets})

    def _datasets(self, since: str) -> dict[str, list[Row]]:
        who = {run["run_id"]: {"name": run["name"], "place": run["place"]} for run in self.runs}
        categories = compare_tables.longest_categories(self.runs)[: max(1, _MOST_BOXES // len(self.runs))]
        columns = [column for column, _, _ in compare_words.PARTS]
        return {
            "accounts": [who[run["run_id"]] | {column: run[column] for column in columns} for run in self.runs],
            "elapsed": [
                who[step["run_id"]] | step | {"elapsed_s": step[f"since_{since}_s"]}
                for step in self._drawn["progress"]
                if (step[f"since_{since}_s"] or 0) >= 0
            ],
            "boxes": [
                who[run["run_id"]] | box
                for category in categories
                for run in self.runs
                for box in run["categories"]
                if box["category"] == category and box["median_run_s"]
            ],
            "curves": [who[point["base_run_id"]] | point for point in self._drawn["curves"]],
        }


@contextlib.contextmanager
def runs_to_compare(
    targets: Sequence[Target], settings: Settings, *, with_page: bool, con: DuckDBPyConnection | None = None
) -> Iterator[Chosen]:
    """A page quotes the definitions of its terms, which only a whole warehouse has."""
    only = () if with_page else (*_TABLES, *_MACROS, "compare_curves")
    with chosen_runs(targets, settings, only, con=con, joined=_TABLES) as chosen:
        if len(chosen.run_ids) < 2:
            raise UserError("That is just one run. Name at least two, or a folder of them; `explain` tells of one.")
        yield chosen


def compare(chosen: Chosen) -> Comparison:
    def rows(query: str) -> list[Row]:
        return chosen.con.sql(query, params={"ids": chosen.run_ids}).to_dicts()

    query = (SQL_DIR / "report" / "compare.sql").read_text(encoding="utf-8")
    runs = [from_json(row["run"]) for row in rows(query)]
    for run, name in zip(runs, _short_names(runs), strict=True):
        name_hosts(run, run["finding_details"])
        run["name"] = name
    drawn = {"progress": rows(_PROGRESS), "curves": rows(_CURVES)}
    return Comparison(runs, rows("from compare_scaling($ids)"), drawn, chosen.skipped)


def write_comparison(chosen: Chosen, settings: Settings, output: Path) -> bool:
    """Write the page as one file, and say whether it is anonymized."""
    if len(chosen.run_ids) > _MOST_ON_A_PAGE:
        raise UserError(f"A page compares at most {_MOST_ON_A_PAGE} runs, and these are {len(chosen.run_ids):,}.")
    return write_page(chosen.con, settings, output, "compare", chosen.run_ids)


def _short_names(runs: Sequence[Row]) -> list[str]:
    """The labels without the project that they all share, unless that would leave a bare date or number."""
    labels = [run["label"] for run in runs]
    rests = [label.removeprefix(f"{runs[0]['project']} ") for label in labels]
    is_telling = all(
        rest != label and not re.match(r"\d{4}-|#", rest) for rest, label in zip(rests, labels, strict=True)
    )
    return rests if is_telling else labels
