"""The replay of every trace, as a table."""

import polars as pl

from queuescope.replay.hadoop.plan import CannotReplay, Cluster, check
from queuescope.replay.hadoop.replay import SCHEDULE, replay

_FILE = ["path", "member"]
_REFUSAL = pl.Schema({"error": pl.String, "line": pl.Int64})


def placements(clusters: pl.DataFrame, jobs: pl.DataFrame, tasks: pl.DataFrame) -> pl.DataFrame:
    """For each of `clusters`, the schedule of its file's trace, or one row that says why there is none."""
    jobs_of, tasks_of = (rows.partition_by(_FILE, as_dict=True, include_key=False) for rows in (jobs, tasks))
    made = [pl.DataFrame(schema=SCHEDULE | _REFUSAL)]
    for row in clusters.iter_slices(1):
        file, given = row[_FILE].row(0), row.row(0, named=True)
        trace = jobs_of[file].sort("job_number"), tasks_of.get(file, tasks.clear().drop(_FILE))
        cluster = Cluster(given["nodes"], given["node_memory_mb"], given["node_vcores"])
        try:
            check(*trace, cluster)
            result = replay(*trace, cluster, given["policy"])
        except CannotReplay as error:
            result = pl.DataFrame([(str(error), error.line)], _REFUSAL, orient="row")
        made.append(row.select("part", *_FILE, "nodes").join(result, how="cross"))
    return pl.concat(made, how="diagonal")
